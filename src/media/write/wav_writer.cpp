#include "media/write/wav_writer.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "media/write/byte_order.h"

namespace kiln {
namespace {

constexpr int channels = 2;
constexpr int bytesPerValue = 3;

}  // namespace

WavWriter::WavWriter(const std::filesystem::path& path, int sampleRate, int64_t sampleCount) : file_(path) {
    constexpr int frameBytes = channels * bytesPerValue;
    constexpr int pcm = 1;
    const int64_t dataBytes = sampleCount * frameBytes;
    const bool isLong = dataBytes + 36 > UINT32_MAX;
    std::string header = isLong ? "RF64" : "RIFF";
    header += littleEndian(isLong ? UINT32_MAX : dataBytes + 36, 4);
    header += "WAVE";
    if (isLong) {
        header += "ds64";
        header += littleEndian(28, 4);
        for (const int64_t size : {dataBytes + 72, dataBytes, sampleCount}) header += littleEndian(size, 8);
        header += littleEndian(0, 4);
    }
    header += "fmt ";
    header += littleEndian(16, 4);
    header += littleEndian(pcm, 2);
    header += littleEndian(channels, 2);
    header += littleEndian(sampleRate, 4);
    header += littleEndian(sampleRate * frameBytes, 4);
    header += littleEndian(frameBytes, 2);
    header += littleEndian(bytesPerValue * 8, 2);
    header += "data";
    header += littleEndian(isLong ? UINT32_MAX : dataBytes, 4);
    file_.write(header);
}

void WavWriter::write(std::span<const StereoSample> samples) {
    constexpr long fullScale = 1 << 23;
    std::string bytes;
    bytes.reserve(samples.size() * channels * bytesPerValue);
    for (const StereoSample& sample : samples) {
        for (const float value : {sample.left, sample.right}) {
            bytes += littleEndian(std::min(std::lrint(value * fullScale), fullScale - 1), bytesPerValue);
        }
    }
    file_.write(bytes);
}

}  // namespace kiln
