// The two servers that a text editor starts.

#include "cli/examining.h"
#include "language/dap/adapter.h"
#include "language/lsp/server.h"

namespace kiln {
namespace {

debug::TracedRun launchForAdapter(const std::vector<std::string>& arguments, const Reporter& report,
                                  std::unique_ptr<Device>& device) {
    ExamineRequest request;
    debug::TraceChoice choice;
    std::optional<debug::TracedRun> run;
    const auto trace = [&] {
        choice.pass = request.pass;
        device = examine(request, report, [&](debug::Playback& playback) { run = traceOne(playback, choice); });
        return 0;
    };
    std::vector<const char*> words = {"kiln", "debug"};
    for (const std::string& argument : arguments) words.push_back(argument.c_str());
    runCommandLine({{"debug", "", examineOptions(request, traceOptions(choice)), {""}, trace}},
                   static_cast<int>(words.size()), words.data());
    if (!run) fail("the launch configuration's \"args\" ask for help, which kiln debug --help gives");
    return std::move(*run);
}

}  // namespace

Subcommand lspCommand() {
    const auto artwork = std::make_shared<ArtworkOptions>();
    OptionGroup options = shaderOptions(*artwork);
    std::erase_if(options.options, [](const Option& option) {
        return option.names != "--dialect" && option.names != "-I,--include" && option.names != "-D,--define";
    });
    options.options.push_back(
        {"--stdio", "", "Has no effect; accepted because some editors pass it", [](const std::string&) {}});
    return {"lsp",
            "Give a text editor diagnostics, completion and definitions (Language Server Protocol)",
            {options},
            {"kiln lsp"},
            [artwork] { return language::serveLanguage(artwork->load); }};
}

Subcommand dapCommand() {
    const auto serve = [] {
        std::unique_ptr<Device> device;
        language::serveDebugger([&](const std::vector<std::string>& arguments, const Reporter& report) {
            return launchForAdapter(arguments, report, device);
        });
        return 0;
    };
    return {"dap", "Let an editor step through one pixel (Debug Adapter Protocol)", {}, {"kiln dap"}, serve};
}

}  // namespace kiln
