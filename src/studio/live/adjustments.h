#pragma once

#include <filesystem>
#include <map>

#include "program/program.h"

namespace kiln {

// What the user has set parameters to, kept by name so that it outlives each version of the file.
class Adjustments {
public:
    // Takes the parameters of a new version. Where the file's own default was edited, that wins.
    void rebase(std::vector<Parameter> defaults, bool isSameFile);

    // The file's parameters with the user's values.
    const std::vector<Parameter>& parameters() const { return parameters_; }
    bool isAdjusted(const std::string& name) const;

    void set(const std::string& name, Setting value);
    // Reads the text as --set does, and fails as it would.
    void setFromText(const std::string& name, std::string_view text);
    void reset(const std::string& name);

    // NAME and VALUE for each parameter that differs from its default.
    std::vector<std::pair<std::string, std::string>> settings() const;

private:
    std::vector<Parameter> defaults_;
    std::vector<Parameter> parameters_;
    // Also of parameters that are gone for now, as they are in an early stage.
    std::map<std::string, std::string> texts_;
};

// Makes the adjusted values the @param defaults, changing no other byte. One with no @param line gets one at the end of
// its stage's file. Returns the names of the files that were written.
std::vector<std::string> writeDefaults(const Adjustments& adjustments, const std::vector<Stage>& stages);

}  // namespace kiln
