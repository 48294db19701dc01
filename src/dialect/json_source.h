#pragma once

#include <nlohmann/json.hpp>

#include "core/source_file.h"

namespace kiln {

// Lenient JSON may have comments, a comma before a closing bracket, and the blanks of web pages. That is for files that
// Kiln never writes back, which would lose them.
enum class JsonRules { Strict, Lenient };

// Parses the part of a file from `begin` to `end`. A syntax error is reported at its line and column.
nlohmann::json parseJson(const SourceFile& source, JsonRules rules = JsonRules::Strict, size_t begin = 0,
                         size_t end = std::string::npos);

// What an exception of the library says, without its code.
std::string_view causeOf(const nlohmann::json::exception& error);

}  // namespace kiln
