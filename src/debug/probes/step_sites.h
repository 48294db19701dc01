#pragma once

#include "debug/probes/shader_code.h"
#include "debug/site.h"

namespace kiln::debug {

// A Site, and how a probe gets at its value.
struct StepSite {
    Site site;
    // The probe goes before this.
    At at;
    // A variable to load, or with no indices a plain value. Its root is 0 if there is none.
    Access value;
    // One for each of Site::indices.
    Words indices;
    // Of an Iteration: where the loop is about to begin.
    At loopEntry;
};

// In the user's code, in the order that probes at one place are to run.
std::vector<StepSite> findStepSites(const ShaderCode& code);

// The part of a user's variable that a pointer leads to, or the whole vector if that part is a component.
std::optional<StepSite> siteOfAccess(const ShaderCode& code, Id pointer, At at);

}  // namespace kiln::debug
