#pragma once

#include <memory>

#include "media/read/stored_picture.h"

struct WebPAnimDecoder;

namespace kiln {

// An animated WebP, or a still as its one frame.
class WebpReader {
public:
    explicit WebpReader(const std::filesystem::path& path);
    WebpReader(const WebpReader&) = delete;
    WebpReader& operator=(const WebpReader&) = delete;

    // When each frame appears, in seconds, and then when the last one ends.
    const std::vector<double>& times() const { return times_; }
    // Each frame is drawn over those before it, so going back starts again from the first.
    StoredPicture frame(size_t number);

private:
    std::string_view chunk(const char* name) const;

    std::filesystem::path path_;
    std::string bytes_;
    std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder_;
    Size size_;
    std::vector<double> times_;
    size_t next_ = 0;
};

}  // namespace kiln
