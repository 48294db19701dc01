#include "publish/web/expression_script.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.h"

namespace kiln {
namespace {

std::string readingOf(const Source& source, int lane) {
    std::string argument =
        source.subject.empty() ? "" : replaceAll(nlohmann::json(source.subject).dump(), "<", "\\u003c");
    if (source.signal == Signal::Level) argument = fmt::format("\"{}-{}\"", source.band.low, source.band.high);
    return fmt::format("at.{}({}){}", nameOf(source.signal), argument,
                       widthOf(source) > 1 ? fmt::format("[{}]", lane) : "");
}

}  // namespace

ExpressionScript::ExpressionScript(const std::vector<Parameter>& parameters)
    : code_(
          parameters, CodeLanguage::JavaScript, {.source = readingOf, .parameters = "at", .arguments = "at"},
          [&](const Parameter& parameter, int lane) {
              return fmt::format("at.slider({}, {})", &parameter - parameters.data(), lane);
          },
          "") {}

size_t ExpressionScript::addLanes(const std::vector<std::string>& lanes) {
    const std::string function = fmt::format("    (at) => [{}],\n", join(lanes, ", "));
    const size_t index = std::ranges::find(functions_, function) - functions_.begin();
    if (index == functions_.size()) functions_.push_back(function);
    return index;
}

std::string ExpressionScript::text() const {
    return fmt::format("(() => {{\n{}return [\n{}];\n}})()", code_.definitions(), join(functions_, ""));
}

}  // namespace kiln
