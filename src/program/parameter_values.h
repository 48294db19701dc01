#pragma once

#include <unordered_map>

#include "expression/evaluate.h"
#include "program/parameter.h"

namespace kiln {

using SourceReader = std::function<double(const Source&, int lane)>;

// What parameters hold at one moment. Each is worked out when it is first asked for. One that comes out NaN or
// infinite is 0, and the first time that happens to it is reported.
class ParameterValues : public Environment {
public:
    // The parameters must outlive this.
    ParameterValues(const std::vector<Parameter>& parameters, SourceReader sources);

    const Numbers& of(std::string_view name) { return of(parameters_[indices_.at(name)]); }
    // Of one of the parameters themselves, and not of a copy.
    const Numbers& of(const Parameter& parameter);
    // One number fills every component. Of several, as many as fit are taken, and the rest is 0.
    Numbers of(const Expression& expression, const ValueType& type);

    // For when the sources have moved on.
    void forget() { isKnown_.assign(isKnown_.size(), false); }

    double source(const Source& source, int lane) override { return sources_(source, lane); }
    double named(const std::string& name, int lane) override;

private:
    void fill(Numbers& numbers, const Expression& expression, const ValueType& type);
    void makeFinite(Numbers& numbers, const Parameter& parameter);

    const std::vector<Parameter>& parameters_;
    SourceReader sources_;
    std::unordered_map<std::string_view, size_t> indices_;
    std::vector<Numbers> values_;
    std::vector<bool> isKnown_;
    // Whose animation is being worked out.
    const Parameter* reader_ = nullptr;
};

}  // namespace kiln
