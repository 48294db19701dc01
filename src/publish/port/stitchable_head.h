#pragma once

#include "publish/port/entry_point.h"

namespace kiln::port {

// The arguments of a [[stitchable]] function, and the lines that turn them into pixels from the bottom left.
class StitchableHead {
public:
    // Returns the first of the names that is free, or one like it.
    using Namer = std::function<std::string(const std::vector<std::string>&)>;

    StitchableHead(const Program& program, bool hasLayer, Namer namer);

    // An argument of Swift's types that sets the parameter.
    void addSlider(const Parameter& parameter, const std::string& name);
    void addImage(const std::string& name);
    // After the last slider.
    HostValues values() const;
    // What a Picture of the layer holds.
    std::string layerParts() const;

    // The whole function, with its @param lines. It has the arguments that `body` uses.
    std::string function(const std::string& name, const std::string& body) const;
    // The statements that return this float4 to SwiftUI.
    std::string returning(const std::string& color) const;

private:
    struct Argument {
        std::string type;
        std::string name;
        std::string directive;
    };

    const Program& program_;
    bool hasLayer_;
    Namer namer_;
    std::string position_ = namer_({"position", "viewPosition"});
    std::string layer_ = namer_({"layer", "viewLayer"});
    std::string area_ = namer_(hasLayer_ ? std::vector<std::string>{"size", "viewSize"}
                                         : std::vector<std::string>{"bounds", "boundingRect"});
    std::string scale_ = namer_({"displayScale"});
    std::string touch_ = namer_({"touch", "touchLocation"});
    HostValues values_;
    std::vector<Argument> further_;
    std::string conversions_;
};

// The start of a file whose function was made from `program`.
std::string stitchableFileHead(const Program& program, bool hasLayer);

}  // namespace kiln::port
