#include "language/dap/adapter.h"

#include <algorithm>

#include "core/interrupt.h"
#include "core/text.h"
#include "language/dap/breakpoints.h"
#include "language/dap/variables.h"

namespace kiln::language {
namespace {

using Move = Stepper::Move;

constexpr int threadId = 1;
constexpr size_t mostChildren = 1000;

std::string optionText(const Json& value, std::string_view separator) {
    if (!value.is_array()) return value.is_string() ? value.get<std::string>() : value.dump();
    std::vector<std::string> parts;
    for (const Json& part : value) parts.push_back(optionText(part, ""));
    return join(parts, separator);
}

// A launch configuration as a command line.
std::vector<std::string> argumentsOf(const Json& launch) {
    if (!launch.contains("program")) fail("the launch configuration needs \"program\", the shader's path");
    std::vector<std::string> arguments = {launch.at("program").get<std::string>()};
    for (const std::string key : {"pixel", "thread", "soundSample", "pass", "time", "size", "entry", "device"}) {
        if (launch.contains(key))
            arguments.push_back(fmt::format("--{}={}", replaceAll(key, "Sample", "-sample"),
                                            optionText(launch.at(key), key == "size" ? "x" : ",")));
    }
    for (const Json& argument : launch.value("args", Json::array())) arguments.push_back(argument.get<std::string>());
    return arguments;
}

class DebugAdapter {
public:
    explicit DebugAdapter(const Launcher& launcher) : launcher_(launcher) {}

    void run() {
        for (std::optional<Json> message; !isOver_ && (message = channel_.receive());) {
            if (message->is_object() && message->value("type", Json()) == "request") handle(*message);
        }
    }

private:
    void send(Json message) {
        message["seq"] = ++sent_;
        channel_.send(message);
    }

    // Events follow the response to the request that caused them.
    void raise(const char* event, Json body = Json::object()) {
        events_.push_back({{"type", "event"}, {"event", event}, {"body", std::move(body)}});
    }

    void say(const std::string& text, const char* category = "console") {
        raise("output", {{"category", category}, {"output", text + "\n"}});
    }

    void handle(const Json& request) {
        const Json command = request.value("command", Json(""));
        Json response = {{"type", "response"},
                         {"request_seq", request.value("seq", Json(0))},
                         {"command", command},
                         {"success", false}};
        try {
            response["body"] = answer(command.get<std::string>(), request.value("arguments", Json::object()));
            response["success"] = true;
        } catch (const Interrupted&) {
            throw;
        } catch (const Error& error) {
            const Diagnostic& first = error.diagnostics().front();
            response["message"] = first.location.line > 0 ? error.what() : first.message;
        } catch (const std::exception& error) {
            response["message"] = error.what();
        }
        if (response.contains("body") && response["body"].is_null()) response.erase("body");
        send(std::move(response));
        for (Json& event : std::exchange(events_, {})) send(std::move(event));
    }

    Json answer(const std::string& command, const Json& arguments) {
        static const std::map<std::string, Move> moves = {
            {"continue", Move::Continue}, {"next", Move::Over},     {"stepIn", Move::Into},
            {"stepOut", Move::Out},       {"stepBack", Move::Back}, {"reverseContinue", Move::Rewind}};
        if (command == "initialize") return initialize(arguments);
        if (command == "setBreakpoints") return setBreakpoints(arguments);
        if (command == "threads")
            return {{"threads", Json::array({{{"id", threadId}, {"name", run_ ? run_->invocation : "pixel"}}})}};
        if (command == "stackTrace") return stackTrace();
        if (command == "scopes") return scopes(frameIn(arguments));
        if (command == "variables") return variables(arguments.at("variablesReference").get<size_t>());
        if (command == "evaluate") return evaluate(arguments.at("expression").get<std::string>(), frameIn(arguments));
        if (moves.contains(command)) {
            requireStop();
            move(moves.at(command));
            return {{"allThreadsContinued", true}};
        }
        if (command == "launch") {
            launch(arguments);
        } else if (command == "configurationDone") {
            isConfigured_ = true;
            startIfReady();
        } else if (command == "setExceptionBreakpoints") {
            stopsAtNan_ = !arguments.value("filters", Json::array()).empty();
        } else if (command == "disconnect") {
            isOver_ = true;
        } else if (command != "pause") {
            fail("there is no request '{}'", command);
        }
        return {};
    }

    Json initialize(const Json& arguments) {
        firstLine_ = arguments.value("linesStartAt1", true) ? 1 : 0;
        firstColumn_ = arguments.value("columnsStartAt1", true) ? 1 : 0;
        raise("initialized");
        return {{"supportsConfigurationDoneRequest", true},
                {"supportsStepBack", true},
                {"supportsConditionalBreakpoints", true},
                {"supportsHitConditionalBreakpoints", true},
                {"supportsEvaluateForHovers", true},
                {"exceptionBreakpointFilters", Json::array({{{"filter", "nan"}, {"label", "A value becomes NaN"}}})}};
    }

    void launch(const Json& arguments) {
        if (run_) fail("a shader has been launched already");
        if (arguments.contains("cwd")) std::filesystem::current_path(arguments.at("cwd").get<std::string>());
        stopsOnEntry_ = arguments.value("stopOnEntry", false);
        ignoresBreakpoints_ = arguments.value("noDebug", false);
        run_ =
            launcher_(argumentsOf(arguments), [&](const Diagnostic& diagnostic) { say(format(diagnostic), "stderr"); });
        stepper_.emplace(run_->trace);
        firstNan_ = std::ranges::find_if(run_->trace.steps, debug::hasNan) - run_->trace.steps.begin();
        say(fmt::format("{} of the pass '{}' at {:g} s", run_->invocation, run_->target.pass().name, run_->time));
        if (run_->trace.gap) say(describeGap(run_->trace), "important");
        breakpoints_.bind(*run_, *stepper_);
        for (const Json& breakpoint : breakpoints_.describe({}, firstLine_))
            raise("breakpoint", {{"reason", "changed"}, {"breakpoint", breakpoint}});
        startIfReady();
    }

    void startIfReady() {
        if (run_ && isConfigured_ && !step_) move(stopsOnEntry_ ? Move::Into : Move::Continue);
    }

    Json setBreakpoints(const Json& arguments) {
        const std::filesystem::path file = arguments.at("source").at("path").get<std::string>();
        breakpoints_.set(file, arguments.value("breakpoints", arguments.value("lines", Json::array())), firstLine_);
        if (run_ && stepper_) breakpoints_.bind(*run_, *stepper_);
        return {{"breakpoints", breakpoints_.describe(file, firstLine_)}};
    }

    // Only the first, since one NaN soon becomes thousands.
    bool makesNan(size_t step) const { return stopsAtNan_ && step == firstNan_; }

    void move(Move kind) {
        const auto stopsAt = [&](size_t step) {
            return !ignoresBreakpoints_ && (breakpoints_.stopsAt(step) || makesNan(step));
        };
        const bool isFirst = !step_;
        step_ = stepper_->move(step_, kind, stopsAt);
        handles_.clear();
        if (!step_) return finish();
        state_ = stateBefore(run_->target, run_->trace, *step_);
        const bool isAtStart = (isFirst && stopsOnEntry_) || (kind == Move::Rewind && !stopsAt(*step_));
        const char* reason = isAtStart                      ? "entry"
                             : breakpoints_.stopsAt(*step_) ? "breakpoint"
                             : makesNan(*step_)             ? "exception"
                                                            : "step";
        Json body = {{"reason", reason}, {"threadId", threadId}, {"allThreadsStopped", true}};
        if (makesNan(*step_)) body["text"] = describe(run_->trace.steps[*step_]);
        raise("stopped", std::move(body));
    }

    void finish() {
        const debug::Trace& trace = run_->trace;
        state_ = {};
        if (trace.failure) say(format(*trace.failure), "stderr");
        if (trace.color) say(describeOutput(run_->target, *trace.color));
        raise("exited", {{"exitCode", trace.failure ? 1 : 0}});
        raise("terminated");
    }

    void requireStop() const {
        if (!step_) fail("the shader is not stopped at a line");
    }

    const debug::StackFrame& frameIn(const Json& arguments) const {
        requireStop();
        const size_t id = arguments.value("frameId", size_t{1});
        if (id < 1 || id > state_.stack.size()) fail("there is no frame {}", id);
        return state_.stack[id - 1];
    }

    Json stackTrace() const {
        Json frames = Json::array();
        for (const debug::StackFrame& frame : state_.stack) {
            Json& added = frames.emplace_back(Json{{"id", frames.size() + 1},
                                                   {"name", frame.function},
                                                   {"line", frame.place.line - 1 + firstLine_},
                                                   {"column", firstColumn_}});
            const std::filesystem::path path = frame.place.file ? frame.place.file->path : "";
            if (!path.empty())
                added["source"] = {{"name", path.filename().string()},
                                   {"path", absolute(path).lexically_normal().string()}};
        }
        return {{"stackFrames", frames}, {"totalFrames", frames.size()}};
    }

    size_t handleFor(std::vector<ValueView> views) {
        handles_.push_back(std::move(views));
        return handles_.size();
    }

    size_t handleForParts(const ValueView& whole) {
        std::vector<ValueView> parts(std::min(whole.type->partCount, mostChildren));
        for (size_t i = 0; i < parts.size(); ++i) parts[i] = whole.part(i);
        return parts.empty() ? 0 : handleFor(std::move(parts));
    }

    Json scopes(const debug::StackFrame& frame) {
        Json all = Json::array();
        const auto add = [&](const char* name, const std::vector<debug::VariableState>& variables) {
            if (all.empty() || !variables.empty())
                all.push_back(
                    {{"name", name}, {"variablesReference", handleFor(viewsOf(variables))}, {"expensive", false}});
        };
        add("Locals", frame.variables);
        add("Globals", state_.globals);
        add("Uniforms", run_->uniforms);
        return {{"scopes", all}};
    }

    Json variables(size_t handle) {
        if (handle < 1 || handle > handles_.size()) fail("there are no such variables at this step");
        Json all = Json::array();
        for (const ValueView& view : std::vector(handles_[handle - 1]))
            all.push_back({{"name", view.name},
                           {"value", view.text()},
                           {"type", view.type->name},
                           {"variablesReference", handleForParts(view)}});
        return {{"variables", all}};
    }

    Json evaluate(const std::string& expression, const debug::StackFrame& frame) {
        const std::vector<ValueView> found = lookUp(expression, viewsInScope(frame, state_, run_->uniforms));
        if (found.size() == 1)
            return {{"result", found[0].text()},
                    {"type", found[0].type->name},
                    {"variablesReference", handleForParts(found[0])}};
        std::vector<std::string> texts;
        texts.reserve(found.size());
        for (const ValueView& view : found) texts.push_back(view.text());
        return {{"result", "(" + join(texts, ", ") + ")"}, {"variablesReference", 0}};
    }

    const Launcher& launcher_;
    Channel channel_;
    int sent_ = 0;
    std::vector<Json> events_;
    int firstLine_ = 1;
    int firstColumn_ = 1;
    bool isConfigured_ = false;
    bool isOver_ = false;
    bool stopsOnEntry_ = false;
    bool stopsAtNan_ = false;
    bool ignoresBreakpoints_ = false;
    Breakpoints breakpoints_;
    std::optional<debug::TracedRun> run_;
    std::optional<Stepper> stepper_;
    size_t firstNan_ = 0;
    // Where it has stopped, and the lists of variables that the editor has been told of there.
    std::optional<size_t> step_;
    debug::TraceState state_;
    std::vector<std::vector<ValueView>> handles_;
};

}  // namespace

void serveDebugger(const Launcher& launcher) {
    DebugAdapter(launcher).run();
}

}  // namespace kiln::language
