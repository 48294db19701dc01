// OpenEXR holds linear light with premultiplied alpha.

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>

#include <IexBaseExc.h>

#include "core/diagnostic.h"
#include "media/read/stored_picture.h"

namespace kiln {
namespace {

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
    const std::array names = {isGrey ? "Y" : "R", "G", "B", "A"};
    for (size_t i = 0; i < 4; ++i) {
        const double whenAbsent = i == 3 ? 1 : 0;
        buffer.insert(names[i], Imf::Slice::Make(Imf::FLOAT, &picture.texels[i * sizeof(float)], window, sizeof(Color),
                                                 0, 1, 1, whenAbsent));
    }
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y, window.max.y);
    for (size_t i = 0; isGrey && i < picture.pixelCount(); ++i) {
        const Color color = picture.at(i);
        picture.set(i, {color[0], color[0], color[0], color[3]});
    }
    return picture;
}

}  // namespace

StoredPicture readExr(const std::filesystem::path& path) {
    try {
        return {.picture = readChannels(path), .space = StoredPicture::Space::LinearRgb, .isPremultiplied = true};
    } catch (const Iex::BaseExc& error) {
        fail("'{}' is a damaged EXR: {}", path.string(), error.what());
    }
}

}  // namespace kiln
