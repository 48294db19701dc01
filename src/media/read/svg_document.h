#pragma once

#include <cairo.h>

#include <filesystem>
#include <memory>

#include "core/geometry.h"

namespace kiln {

// An SVG file as librsvg has read it. It loads no other file.
class SvgDocument {
public:
    explicit SvgDocument(const std::filesystem::path& path);

    // In CSS pixels.
    Size size() const { return size_; }
    // Into a rectangle of that size at the origin.
    void draw(cairo_t* cairo) const;

private:
    std::filesystem::path path_;
    std::shared_ptr<void> handle_;
    Size size_;
};

}  // namespace kiln
