#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "expression/parse.h"

namespace kiln {

enum class Scalar { Bool, Int, Uint, Float, Double };

struct ValueType {
    Scalar scalar = Scalar::Float;
    int rows = 1;
    int columns = 1;
    // 0 if it is not an array.
    int arrayLength = 0;

    int elementComponents() const { return rows * columns; }
    int components() const { return elementComponents() * (arrayLength > 0 ? arrayLength : 1); }
    bool operator==(const ValueType&) const = default;
};

// In Metal's spelling: "float3", "float2x2", "int[4]".
std::string typeName(const ValueType& type);

using Setting = std::variant<Numbers, Expression>;

struct Range {
    double min = 0;
    double max = 1;
};

// A knob or a fader of a MIDI controller.
struct MidiControl {
    int controller = 0;
    // From 1, or 0 for any.
    int channel = 0;

    bool operator==(const MidiControl&) const = default;
};

// One of the few values that a parameter's menu offers.
struct MenuItem {
    double value = 0;
    std::string label;
};

// A value that the user can set.
struct Parameter {
    std::string name;
    ValueType type;
    Setting value = Numbers{0};
    std::optional<Range> range;
    std::string description;
    bool isColor = false;
    // A colour given as #rrggbbaa is multiplied by its alpha. Plain numbers are taken as they are.
    bool isPremultiplied = false;
    // An array that holds as many elements as it is given, up to type.arrayLength.
    bool isResizable = false;
    // Nothing has given it a value, so it is zero.
    bool isUnset = false;
    // Its @param line, if it has one.
    Location location;
    // Its index in Program::stages.
    size_t stage = 0;
    // From @animate, or an expression in --set. It takes the place of `value`, which it reads by the parameter's name.
    std::shared_ptr<const Expression> animation;
    std::optional<MidiControl> midi;
    // These three come from ISF. On a page, an event is a button, which makes it true for one frame.
    std::string label;
    std::vector<MenuItem> menu;
    bool isEvent = false;
};

// What gives it its value from moment to moment. Null if that is plain numbers.
const Expression* formulaOf(const Parameter& parameter);
// Its `value` is numbers, and they count: there is no animation, or that reads them.
bool hasSlider(const Parameter& parameter);

// Reads "0.5", "1,2,3", "true", "#rrggbb", "#rrggbbaa", a list of those, or an expression that begins with a source,
// such as "@time*2+1". Nothing if it is none.
std::optional<Setting> parseSetting(std::string_view text);
std::string formatSetting(const Setting& setting);
// The same, but a colour is #rrggbb where that is exact.
std::string formatValue(const Parameter& parameter);

// What the parameter is for a reader: its animation, or else its value.
std::string describeValue(const Parameter& parameter);

bool isOutsideRange(const Parameter& parameter);
// Its value comes from an expression that reads this signal.
bool follows(const Parameter& parameter, Signal signal);
// Of a resizable array.
int elementCountOf(const Parameter& parameter);

ParseRules colorRulesOf(const Parameter& parameter);
// One number fills a vector, and a colour gains its alpha. Fails if the parameter cannot hold them.
Numbers fittedTo(const Parameter& parameter, Numbers numbers, const Location& location);
// A source that is only scaled and shifted may have spaces anywhere, even within its name. This takes them out.
std::string withSpacesMended(std::string_view text);
// Nothing unless it is a list of numbers, colours, true and false.
std::optional<Numbers> parseNumbers(const Parameter& parameter, std::string_view text);

// Reads `text` as a default for this parameter: one number fills a vector, and a colour gains or loses its alpha.
// Errors name the parameter, at `location`.
Setting settingFor(const Parameter& parameter, std::string_view text, const Location& location = {});

}  // namespace kiln
