#include "media/read/webp_reader.h"

#include <webp/decode.h>
#include <webp/demux.h>

#include <cstring>
#include <fstream>

#include "core/source_file.h"

namespace kiln {

WebpReader::WebpReader(const std::filesystem::path& path)
    : path_(path), bytes_(readFile(path, maxPictureFileBytes)), decoder_(nullptr, WebPAnimDecoderDelete) {
    const WebPData data = {reinterpret_cast<const uint8_t*>(bytes_.data()), bytes_.size()};
    if (WebPGetInfo(data.bytes, data.size, &size_.width, &size_.height) == 0) failAsDamaged(path, "WebP");
    checkPictureSize(size_, path);
    decoder_.reset(WebPAnimDecoderNew(&data, nullptr));
    WebPIterator frame;
    if (!decoder_ || WebPDemuxGetFrame(WebPAnimDecoderGetDemuxer(decoder_.get()), 1, &frame) == 0)
        failAsDamaged(path, "WebP");
    int64_t milliseconds = 0;
    times_ = {0};
    do {
        // As browsers show a frame that states no time.
        constexpr int usualDuration = 100;
        milliseconds += frame.duration > 0 ? frame.duration : usualDuration;
        times_.push_back(static_cast<double>(milliseconds) / 1000);
    } while (WebPDemuxNextFrame(&frame) != 0);
    WebPDemuxReleaseIterator(&frame);
}

std::string_view WebpReader::chunk(const char* name) const {
    WebPChunkIterator found;
    if (WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder_.get()), name, 1, &found) == 0) return {};
    const WebPData data = found.chunk;
    WebPDemuxReleaseChunkIterator(&found);
    return {reinterpret_cast<const char*>(data.bytes), data.size};
}

StoredPicture WebpReader::frame(size_t number) {
    if (number < next_) {
        WebPAnimDecoderReset(decoder_.get());
        next_ = 0;
    }
    uint8_t* canvas = nullptr;
    do {
        int end = 0;
        if (WebPAnimDecoderGetNext(decoder_.get(), &canvas, &end) == 0) failAsDamaged(path_, "WebP");
    } while (next_++ < number);
    StoredPicture stored{.picture = {size_, false},
                         .profile = std::string(chunk("ICCP")),
                         .orientation = orientationInExif(chunk("EXIF"))};
    std::memcpy(stored.picture.texels.data(), canvas, stored.picture.texels.size());
    return stored;
}

StoredPicture readWebp(const std::filesystem::path& path) {
    return WebpReader(path).frame(0);
}

bool isAnimatedWebp(const std::filesystem::path& path) {
    // The flag is in the first chunk.
    std::array<char, 64> start = {};
    std::ifstream(path, std::ios::binary).read(start.data(), start.size());
    WebPBitstreamFeatures features = {};
    WebPGetFeatures(reinterpret_cast<const uint8_t*>(start.data()), start.size(), &features);
    return features.has_animation != 0;
}

}  // namespace kiln
