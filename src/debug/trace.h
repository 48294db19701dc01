#pragma once

#include "debug/probes/probe_kernel.h"
#include "debug/site.h"

namespace kiln::debug {

struct Step {
    const Site* site = nullptr;
    // With its indices, as in "weights[2]".
    std::string name;
    std::vector<Number> value;
    // Within the whole variable, in scalars.
    size_t offset = 0;
    // How many of the user's functions are running, with the one that it is in.
    int depth = 0;
};

// What one pixel, thread or sample did.
struct Trace {
    std::vector<Step> steps;
    // If it was too long, some steps are missing before the one with this index.
    std::optional<size_t> gap;
    std::optional<Color> color;
    // Why it did not reach its end.
    std::optional<Diagnostic> failure;
    // All that it could have reached.
    std::shared_ptr<const std::vector<Site>> sites;
};

// Such as "d = 0.25", "if: true" or "call march".
std::string describe(const Step& step, int digits = 0);
bool hasNan(const Step& step);
// Such as "colour (1, 0.5, 0, 1)".
std::string describeOutput(const Target& target, const Color& color, int digits = 0);
// Says how much of a trace with a gap was kept.
std::string describeGap(const Trace& trace);
// "assignment", "branch" and so on.
const char* nameOf(Site::Kind kind);

class Tracer {
public:
    explicit Tracer(const Target& target);

    Trace trace(const PassRun& run, const Position& position) const;

private:
    Pass instrument(const ShaderCode& code);

    Target target_;
    std::shared_ptr<const std::vector<Site>> sites_;
    ProbeKernel kernel_;
};

}  // namespace kiln::debug
