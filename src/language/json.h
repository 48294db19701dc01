#pragma once

#include <nlohmann/json.hpp>

namespace kiln {

// A user's bytes that are not UTF-8 become replacement characters.
inline std::string oneLineOf(const nlohmann::ordered_json& json) {
    return json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace kiln
