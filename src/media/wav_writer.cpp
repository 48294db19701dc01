#include "media/wav_writer.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace kiln {
namespace {

constexpr int channels = 2;
constexpr int bytesPerValue = 3;

void appendLittleEndian(std::string& bytes, int64_t value, int count) {
    for (int i = 0; i < count; ++i) bytes += static_cast<char>(value >> (8 * i));
}

}  // namespace

WavWriter::WavWriter(const std::filesystem::path& path, int sampleRate, int64_t sampleCount) : file_(path) {
    constexpr int frameBytes = channels * bytesPerValue;
    constexpr int pcm = 1;
    const int64_t dataBytes = sampleCount * frameBytes;
    const bool isLong = dataBytes + 36 > UINT32_MAX;
    std::string header = isLong ? "RF64" : "RIFF";
    appendLittleEndian(header, isLong ? UINT32_MAX : dataBytes + 36, 4);
    header += "WAVE";
    if (isLong) {
        header += "ds64";
        appendLittleEndian(header, 28, 4);
        for (const int64_t size : {dataBytes + 72, dataBytes, sampleCount}) appendLittleEndian(header, size, 8);
        appendLittleEndian(header, 0, 4);
    }
    header += "fmt ";
    appendLittleEndian(header, 16, 4);
    appendLittleEndian(header, pcm, 2);
    appendLittleEndian(header, channels, 2);
    appendLittleEndian(header, sampleRate, 4);
    appendLittleEndian(header, sampleRate * frameBytes, 4);
    appendLittleEndian(header, frameBytes, 2);
    appendLittleEndian(header, bytesPerValue * 8, 2);
    header += "data";
    appendLittleEndian(header, isLong ? UINT32_MAX : dataBytes, 4);
    file_.write(header);
}

void WavWriter::write(std::span<const StereoSample> samples) {
    constexpr long fullScale = 1 << 23;
    std::string bytes;
    bytes.reserve(samples.size() * channels * bytesPerValue);
    for (const StereoSample& sample : samples) {
        for (const float value : {sample.left, sample.right}) {
            appendLittleEndian(bytes, std::min(std::lrint(value * fullScale), fullScale - 1), bytesPerValue);
        }
    }
    file_.write(bytes);
}

}  // namespace kiln
