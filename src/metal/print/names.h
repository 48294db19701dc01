#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace kiln::metal {

// Gives things GLSL names that are as near their own as can be. No name hides another.
class Names {
public:
    const std::string& declare(const void* thing, std::string_view wanted);
    const std::string& of(const void* thing) const { return names_.at(thing); }
    bool has(const void* thing) const { return names_.contains(thing); }
    // For a thing that outlives the current scopes.
    const std::string& declareGlobally(const void* thing, std::string_view wanted);

    void reserve(std::string_view name) { taken_.emplace(name); }

    void openScope() { scopes_.emplace_back(); }
    void closeScope();

private:
    std::map<const void*, std::string> names_;
    std::set<std::string> taken_;
    std::vector<std::vector<std::string>> scopes_;
    // Where the search for a free number resumes, for each base name.
    std::map<std::string, int> lastNumber_;
};

}  // namespace kiln::metal
