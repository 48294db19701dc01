#pragma once

#include <unordered_map>

#include "expression/evaluate.h"
#include "program/parameter.h"

namespace kiln {

using SourceReader = std::function<double(const Source&, int lane)>;

// What parameters hold at one moment. Each is worked out when it is first asked for.
class ParameterValues : public Environment {
public:
    // The parameters must outlive this.
    ParameterValues(const std::vector<Parameter>& parameters, SourceReader sources);

    const Numbers& of(std::string_view name);
    // One number fills every component. Of several, as many as fit are taken, and the rest is 0.
    Numbers of(const Expression& expression, const ValueType& type);

    double source(const Source& source, int lane) override { return sources_(source, lane); }
    double named(const std::string& name, int lane) override;

private:
    const std::vector<Parameter>& parameters_;
    SourceReader sources_;
    std::unordered_map<std::string_view, size_t> indices_;
    std::vector<Numbers> values_;
};

}  // namespace kiln
