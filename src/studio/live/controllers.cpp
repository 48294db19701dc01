#include "studio/live/controllers.h"

#include <algorithm>
#include <cmath>

#include "core/encoding.h"
#include "core/text.h"
#include "expression/key_edits.h"

namespace kiln {
namespace {

// Along the parameter's slider.
Numbers atShares(const Parameter& parameter, Numbers shares) {
    const Range range = parameter.range.value_or(Range());
    const bool isWhole = parameter.type.scalar != Scalar::Float && parameter.type.scalar != Scalar::Double;
    for (double& share : shares) {
        share = std::lerp(range.min, range.max, std::clamp(share, 0.0, 1.0));
        if (isWhole) share = std::round(share);
    }
    return shortened(std::move(shares));
}

}  // namespace

Controllers::Controllers(const LiveOptions& options, LiveSession& session, const std::function<void()>& wake,
                         Reporter report)
    : session_(session), report_(std::move(report)), queue_(wake) {
    if (options.usesMidi) midi_.emplace(queue_);
    if (!options.osc) return;
    osc_.emplace(*options.osc, queue_);
    report_({Severity::Note, fmt::format("listening for OSC on port {} of {}", osc_->port(), options.osc->host)});
}

void Controllers::complain(const std::string& message) {
    constexpr size_t most = 8;
    if (complaints_.size() < most && complaints_.insert(message).second)
        report_(warning("{}", replaceAll(printable(message), "\n", " ")));
}

void Controllers::learn(const std::string& name) {
    if (midi_) midi_->connectNewSources();
    if (!midi_) midi_.emplace(queue_);
    learning_ = name;
}

void Controllers::openMidiIfMapped() {
    const auto isMapped = [](const Parameter& parameter) { return parameter.midi.has_value(); };
    if (midi_ || hasTriedMidi_ || std::ranges::none_of(session_.adjustments.parameters(), isMapped)) return;
    hasTriedMidi_ = true;
    if (const Failure failure = attempt([&] { midi_.emplace(queue_); })) complain(failure.diagnostics.front().message);
}

bool Controllers::update(double now) {
    openMidiIfMapped();
    const std::vector<ControlMessage> messages = queue_.take();
    if (!session_.program()) return false;
    for (const ControlMessage& message : messages) {
        const double age = std::max(now - message.time, 0.0);
        try {
            if (const std::optional<MidiControl> control = midiControlOf(message)) {
                obeyMidi(*control, message.values.front(), age);
            } else if (message.address == midiNoteAddress) {
                session_.automation.tap(age);
            } else {
                obeyOsc(message, age);
            }
        } catch (const Error& error) {
            complain(fmt::format("{} is ignored: {}", message.address, error.diagnostics().front().message));
        }
    }
    return !messages.empty();
}

void Controllers::obeyMidi(MidiControl control, double share, double age) {
    const std::string learner = std::exchange(learning_, "");
    for (Parameter parameter : std::vector(session_.adjustments.parameters())) {
        // A control that is learnt leaves the parameter that had it.
        if (!learner.empty() && (parameter.name == learner || parameter.midi == control)) {
            parameter.midi = parameter.name == learner ? std::optional(control) : std::nullopt;
            session_.adjustments.set(parameter);
        }
        if (parameter.midi == control || parameter.midi == MidiControl{control.controller, 0})
            session_.automation.move(parameter.name, atShares(parameter, {share}), age);
    }
}

void Controllers::obeyOsc(const ControlMessage& message, double age) {
    constexpr std::string_view ownPrefix = "/kiln/";
    constexpr std::string_view shareSuffix = "/share";
    std::string_view address = message.address;
    if (address.empty()) return complain("a malformed OSC packet is ignored");
    if (!std::ranges::all_of(message.values, [](double value) { return std::isfinite(value); }))
        fail("it is not a finite number");
    if (address.starts_with(ownPrefix) && obeyTransport(address.substr(ownPrefix.size()), message.values, age)) return;

    address.remove_prefix(1);
    const bool isShare = address.ends_with(shareSuffix);
    if (isShare) address.remove_suffix(shareSuffix.size());
    const Parameter* parameter = findNamed(session_.adjustments.parameters(), address);
    if (!parameter) return complain(fmt::format("{} is ignored: no parameter is named '{}'", message.address, address));
    session_.automation.move(std::string(address), isShare ? atShares(*parameter, message.values) : message.values,
                             age);
}

bool Controllers::obeyTransport(std::string_view command, const Numbers& values, double age) {
    const bool isOn = values.empty() || values[0] != 0;
    if (command == "play") {
        session_.transport.isPlaying = isOn;
    } else if (command == "record") {
        session_.record(isOn);
    } else if (command == "tap") {
        if (isOn) session_.automation.tap(age);
    } else if (command == "time") {
        if (values.size() != 1) fail("it takes one number");
        session_.transport.seek(std::clamp(values[0], 0.0, maxSeconds));
    } else {
        return false;
    }
    return true;
}

}  // namespace kiln
