// OpenEXR holds linear light with premultiplied alpha.

#include "media/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <IexBaseExc.h>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>

#include "core/diagnostic.h"

namespace kiln {
namespace {

constexpr std::array channelNames = {"R", "G", "B", "A"};

Imf::Slice sliceOf(const std::byte* pixels, size_t channel, const Imath::Box2i& window) {
    const double fill = channel == 3 ? 1 : 0;
    return Imf::Slice::Make(Imf::FLOAT, pixels + channel * sizeof(float), window, sizeof(Color), 0, 1, 1, fill);
}

Imf::Header headerFor(Size size) {
    Imf::Header header(size.width, size.height);
    for (const char* name : channelNames) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    return header;
}

class ExrWriter : public FrameSink {
public:
    ExrWriter(OutputFile& file, Size size)
        : name_(file.destination()),
          width_(size.width),
          stream_(file.workingPath(), std::ios::binary),
          adapter_(stream_, name_.c_str()) {
        checked([&] { exr_.emplace(adapter_, headerFor(size)); });
    }

    PixelFormat format() const override { return PixelFormat::LinearFloat; }

    void write(std::span<const std::byte> rows) override {
        const int count = static_cast<int>(rows.size() / sizeof(Color) / width_);
        const Imath::Box2i window({0, exr_->currentScanLine()}, {width_ - 1, exr_->currentScanLine() + count - 1});
        Imf::FrameBuffer buffer;
        for (size_t i = 0; i < 4; ++i) buffer.insert(channelNames[i], sliceOf(rows.data(), i, window));
        exr_->setFrameBuffer(buffer);
        checked([&] { exr_->writePixels(count); });
    }

    void finish() override {
        // The library ends the file in a destructor that hides errors, but the stream remembers them.
        checked([&] {
            exr_.reset();
            stream_.close();
        });
    }

private:
    template <typename Work>
    void checked(const Work& work) {
        try {
            work();
        } catch (const Iex::BaseExc& error) {
            fail("cannot write '{}': {}", name_, error.what());
        }
        if (!stream_) fail("cannot write '{}': {}", name_, std::strerror(errno));
    }

    std::string name_;
    int width_;
    std::ofstream stream_;
    Imf::StdOFStream adapter_;
    std::optional<Imf::OutputFile> exr_;
};

Picture readChannels(const std::filesystem::path& path) {
    Imf::InputFile file(path.c_str());
    const Imath::Box2i window = file.header().dataWindow();
    const Size size = {window.size().x + 1, window.size().y + 1};
    checkPictureSize(size, path);
    const Imf::ChannelList& channels = file.header().channels();
    const bool isGrey = !channels.findChannel("R") && !channels.findChannel("G") && !channels.findChannel("B");
    if (isGrey && !channels.findChannel("Y")) fail("'{}' has no R, G, B or Y channel", path.string());

    Picture picture(size, true);
    Imf::FrameBuffer buffer;
    for (size_t i = 0; i < 4; ++i) {
        buffer.insert(isGrey && i == 0 ? "Y" : channelNames[i], sliceOf(picture.texels.data(), i, window));
    }
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y, window.max.y);
    for (size_t i = 0; i < picture.pixelCount(); ++i) {
        Color color = picture.at(i);
        if (isGrey) color[1] = color[2] = color[0];
        for (size_t c = 0; c < 3; ++c) color[c] = srgbFromLinear(color[3] > 0 ? color[c] / color[3] : color[c]);
        picture.set(i, color);
    }
    return picture;
}

}  // namespace

Picture readExr(const std::filesystem::path& path) {
    try {
        return readChannels(path);
    } catch (const Iex::BaseExc& error) {
        fail("'{}' is a damaged EXR: {}", path.string(), error.what());
    }
}

std::unique_ptr<FrameSink> makeExrWriter(OutputFile& file, Size size) {
    return std::make_unique<ExrWriter>(file, size);
}

}  // namespace kiln
