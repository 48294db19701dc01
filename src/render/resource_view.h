#pragma once

#include "render/program_source.h"

namespace kiln {

// A resource of a ProgramSource as a picture, in which each pixel holds an element's first four numbers as they are.
class ResourceView : public FrameSource {
public:
    ResourceView(Device& device, const Resource& resource);

    const std::string& resourceName() const { return pass_.buffers.front().resource; }
    // `source` has been advanced, and outlives the drawing. Returns the size that suits the resource best.
    Size lookAt(ProgramSource& source, Size picture);

    Alpha alpha() const override { return Alpha::Ignored; }
    bool hasHistory() const override { return false; }
    void advance(WorkQueue&, const Moment&) override {}
    void draw(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
              const std::shared_ptr<Buffer>& colors) override;
    std::unique_ptr<FrameSource> twin() const override { return std::make_unique<ResourceView>(*this); }

private:
    Pass pass_;
    Program program_;
    std::shared_ptr<const PassShader> shader_;
    ProgramSource* source_ = nullptr;
};

}  // namespace kiln
