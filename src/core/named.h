#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// The first item whose `name` member is `name`, or null.
template <typename Items>
auto findNamed(Items& items, std::string_view name) -> decltype(&*items.begin()) {
    for (auto& item : items) {
        if (item.name == name) return &item;
    }
    return nullptr;
}

template <typename Items>
std::vector<std::string> namesOf(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.emplace_back(item.name);
    return names;
}

}  // namespace kiln
