#include "render/program_source.h"

#include <future>
#include <set>

#include "core/interrupt.h"
#include "render/uniform_values.h"

namespace kiln {

ProgramSource::ProgramSource(Program program, Math math, Shaders shaders)
    : program_(std::move(program)),
      math_(math),
      textures_(program_, program_.passes, math),
      shaders_(std::move(shaders)) {}

ProgramSource::ProgramSource(Device& device, Program program, const KernelOptions& options)
    : ProgramSource(std::move(program), options.math, {}) {
    std::vector<std::future<std::shared_ptr<PixelShader>>> compiling;
    compiling.reserve(program_.passes.size());
    for (const Pass& pass : program_.passes) {
        compiling.push_back(std::async(std::launch::async, [&, stop = StopScope::current()] {
            const StopScope scope(stop);
            return std::make_shared<PixelShader>(device, pass, options);
        }));
    }
    for (auto& shader : compiling) shaders_.push_back(shader.get());
}

bool ProgramSource::hasHistory() const {
    return hasFeedback(program_);
}

bool hasFeedback(const Program& program) {
    std::set<std::string> drawn;
    for (const Pass& pass : program.passes) {
        for (const TextureUse& use : pass.textures) {
            if (use.from == TextureUse::From::Pass && !drawn.contains(use.source)) return true;
        }
        drawn.insert(pass.target);
    }
    return false;
}

void ProgramSource::advance(WorkQueue& queue, const Moment& moment) {
    textures_.advance(queue, program_, moment);
    for (size_t i = 0; i + 1 < program_.passes.size(); ++i) drawTarget(queue, moment, i);
}

void ProgramSource::drawTarget(WorkQueue& queue, const Moment& moment, size_t passIndex) {
    const Pass& pass = program_.passes[passIndex];
    ProgramTextures::Canvas& canvas = textures_.canvas(pass.target);
    const ImageLayout& layout = canvas.texture->layout();
    const Size size = {layout.width, layout.height};
    for (int face = 0; face < layout.depth; ++face) {
        const PixelTile tile{
            .end = {size.width, size.height},
            .firstIndex = face * size.width * size.height,
            .stride = size.width,
            .store = findNamed(program_.targets, pass.target)->isFloat ? PixelStore::AsIs : PixelStore::EightBits};
        queue.shade(shaders_[passIndex], bindPass(pass, {program_, moment, textures_, size, face}), tile,
                    canvas.colors);
    }
    canvas.texture->fillFrom(queue, canvas.colors);
}

void ProgramSource::draw(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
                         const std::shared_ptr<Buffer>& colors) {
    queue.shade(shaders_.back(), bindPass(program_.passes.back(), {program_, moment, textures_, moment.size}), tile,
                colors);
}

std::unique_ptr<FrameSource> ProgramSource::twin() const {
    return twinFor(program_);
}

std::unique_ptr<ProgramSource> ProgramSource::twinFor(Program program) const {
    return std::make_unique<ProgramSource>(ProgramSource(std::move(program), math_, shaders_));
}

}  // namespace kiln
