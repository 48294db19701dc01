#include "render/resource_view.h"

#include "program/picture_passes.h"
#include "render/uniform_values.h"

namespace kiln {

ResourceView::ResourceView(Device& device, const Resource& resource)
    : pass_(viewingPass(resource, false)),
      program_{.parameters = {viewRangeFor(resource)}},
      shader_(std::make_shared<PassShader>(device, pass_, KernelOptions())) {
    program_.parameters.front().value = Numbers{0, 1};
}

Size ResourceView::lookAt(ProgramSource& source, Size picture) {
    constexpr int64_t longestSide = 8192;
    source_ = &source;
    const auto [width, height, depth] = source.resources().find(resourceName())->extent;
    const bool isPicture = height > 1 && depth == 1 && std::max(width, height) <= longestSide;
    return isPicture ? Size{static_cast<int>(width), static_cast<int>(height)} : picture;
}

void ResourceView::draw(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
                        const std::shared_ptr<Buffer>& colors) {
    const Extent pixels = {moment.size.width, moment.size.height, 1};
    queue.shade(shader_, bindPass(pass_, {program_, moment, source_->textures(), source_->resources(), pixels}), tile,
                colors);
}

}  // namespace kiln
