#pragma once

#include <map>

#include "program/program.h"

namespace kiln {

// What the user has changed of a file's parameters and taps, kept by name so that it outlives each version of the file.
class Adjustments {
public:
    struct State {
        std::vector<Parameter> parameters;
        std::vector<double> taps;
    };

    // Takes a new version. Where the file's own value or animation was edited, that wins.
    void rebase(State defaults, bool isSameFile);
    // The present state has been written to the file. The version that this brings will not undo changes made
    // meanwhile.
    void noteSaved() { saved_.push_back(present_); }

    // The file's, with the user's changes.
    const std::vector<Parameter>& parameters() const { return present_.parameters; }
    const std::vector<double>& taps() const { return present_.taps; }
    const State& defaults() const { return defaults_; }
    bool isAdjusted(const std::string& name) const;
    // Counts changes.
    uint64_t revision() const { return revision_; }

    // Takes the value, the animation and the MIDI control of a changed copy of one of the parameters.
    void set(const Parameter& changed);
    // Reads the text as --set does, and fails as it would.
    void setFromText(const std::string& name, std::string_view text);
    void setTaps(std::vector<double> taps);
    void reset(const std::string& name);

    // Makes all that has changed since the last call one step to undo.
    void commit();
    // Each returns whether there was a step.
    bool undo();
    bool redo();
    void forgetSteps();

    // The NAME and VALUE of each --set that would make these changes.
    std::vector<std::pair<std::string, std::string>> settings() const;

private:
    struct Change {
        std::optional<Setting> value;
        std::optional<std::shared_ptr<const Expression>> animation;
        std::optional<std::optional<MidiControl>> midi;
    };

    struct Step {
        State from;
        State to;
    };

    void apply(Change& change, Parameter& parameter);
    bool takeStep(std::vector<Step>& from, std::vector<Step>& to);

    State defaults_;
    State present_;
    // Those that have yet to come back as a version.
    std::vector<State> saved_;
    // Also of parameters that are gone for now, as they are in an early stage.
    std::map<std::string, Change> changes_;
    uint64_t revision_ = 0;
    State committed_;
    uint64_t committedRevision_ = 0;
    // Each leads back from where it was made.
    std::vector<Step> undoSteps_;
    std::vector<Step> redoSteps_;
};

bool hasSameAnimation(const Parameter& one, const Parameter& other);

}  // namespace kiln
