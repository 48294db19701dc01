#include "render/program_sound.h"

#include <algorithm>
#include <cstring>

#include "render/uniform_values.h"

namespace kiln {
namespace {

constexpr size_t blockSamples = size_t{256} * soundBlockWidth;

}  // namespace

ProgramSound::ProgramSound(Device& device, Program program, const KernelOptions& options, Moment moment,
                           std::function<double(double)> progressAt)
    : program_(std::move(program)),
      moment_(moment),
      progressAt_(std::move(progressAt)),
      textures_(program_, {&program_.sound->pass, 1}, options.math),
      shader_(std::make_shared<PassShader>(device, program_.sound->pass, options)),
      colors_(device.createBuffer(blockSamples * sizeof(Color), Memory::Device)),
      download_(device.createBuffer(colors_->size(), Memory::Download)),
      queue_(device) {
    textures_.advance(queue_, moment_);
}

bool ProgramSound::hasMovingParameter() const {
    return std::ranges::any_of(program_.parameters, [](const Parameter& parameter) {
        return std::holds_alternative<Expression>(parameter.value);
    });
}

void ProgramSound::read(double start, int64_t first, std::span<StereoSample> samples) {
    for (size_t done = 0; done < samples.size(); done += blockSamples) {
        readBlock(start, first + static_cast<int64_t>(done),
                  samples.subspan(done, std::min(blockSamples, samples.size() - done)));
    }
}

void ProgramSound::readBlock(double start, int64_t first, std::span<StereoSample> samples) {
    const int rows = divideRoundingUp(static_cast<int>(samples.size()), soundBlockWidth);
    // A parameter that follows the clock takes a new value for each row, which is about every 5 ms.
    const int rowsAtOnce = hasMovingParameter() ? 1 : rows;
    const ResourceStore noResources(Math::Strict);
    for (int row = 0; row < rows; row += rowsAtOnce) {
        Moment moment = moment_;
        moment.time = start + static_cast<double>(first + row * soundBlockWidth) / sampleRate();
        moment.progress = progressAt_(moment.time);
        const UniformContext context{program_, moment, textures_, noResources, {soundBlockWidth, rows, 1},
                                     0,        start,  first};
        queue_.shade(shader_, bindPass(program_.sound->pass, context),
                     {.begin = {0, row}, .end = {soundBlockWidth, row + rowsAtOnce}, .stride = soundBlockWidth},
                     colors_);
    }
    queue_.wait(queue_.submit(CopyBuffer{colors_, download_, samples.size() * sizeof(Color)}));
    const std::byte* colors = download_->bytes().data();
    for (size_t i = 0; i < samples.size(); ++i)
        std::memcpy(&samples[i], colors + i * sizeof(Color), sizeof(StereoSample));
}

}  // namespace kiln
