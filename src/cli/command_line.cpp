#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/subcommand.h"
#include "core/diagnostic.h"
#include "core/named.h"
#include "core/text.h"

namespace kiln {
namespace {

std::string listExamples(const std::vector<std::string>& examples) {
    return "Examples:\n  " + join(examples, "\n  ");
}

void addOption(CLI::App& app, const Option& option, const std::string& group) {
    const auto take = [&option](const std::string& value) {
        try {
            option.take(value);
        } catch (const UsageError& error) {
            failUsage("{} {}, not '{}'", split(option.names, ',').back(), error.diagnostics().front().message, value);
        }
    };
    const bool isPositional = !option.names.starts_with('-');
    if (option.valueName.empty() && !isPositional) {
        app.add_flag_callback(option.names, [take] { take(""); }, option.help)->group(group);
        return;
    }
    if (option.valueName.starts_with('[')) {
        // CLI11 gives a switch without a value the value "true".
        const auto takeAny = [take](const std::string& value) { take(value == "true" ? "" : value); };
        app.add_flag(option.names, option.help)->each(takeAny)->group(group)->option_text(option.valueName);
        return;
    }
    // Each value is taken in turn, so of an option given twice the last wins.
    CLI::Option* added = app.add_option(
        option.names,
        [take](const CLI::results_t& values) {
            for (const std::string& value : values) take(value);
            return true;
        },
        option.help);
    added->group(group)->option_text(isPositional ? " " : option.valueName)->take_all();
    added->required(option.count == Option::Count::Required || option.count == Option::Count::OneOrMore);
    const bool isList = option.count == Option::Count::OneOrMore || option.count == Option::Count::Any;
    if (isPositional && isList) added->expected(1, -1)->allow_extra_args();
}

[[noreturn]] void rejectExtra(const std::string& extra, const Subcommand& command) {
    std::vector<std::string> known;
    for (const OptionGroup& group : command.groups) {
        for (const Option& option : group.options) known.emplace_back(split(option.names, ',').back());
    }
    const std::optional<std::string> nearest =
        extra.starts_with("--") ? nearestName(split(extra, '=')[0], known) : std::nullopt;
    failUsage("kiln {} does not take '{}'; {}", command.name, extra,
              nearest ? fmt::format("did you mean {}?", *nearest) : fmt::format("see kiln {} --help", command.name));
}

}  // namespace

int runCommandLine(const std::vector<Subcommand>& commands, int argumentCount, const char* const* arguments) {
    CLI::App app("Kiln turns a Metal shader, a GLSL shader or a distance-field scene into pictures, video and sound.",
                 "kiln");
    app.set_version_flag("--version", "kiln " KILN_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(30);
    std::vector<std::string> examples;
    for (const Subcommand& command : commands) {
        CLI::App& subcommand = *app.add_subcommand(command.name, command.summary);
        subcommand.footer(listExamples(command.examples))->allow_extras();
        for (const OptionGroup& group : command.groups) {
            for (const Option& option : group.options) addOption(subcommand, option, group.title);
        }
        examples.push_back(command.examples.front());
    }
    app.footer(listExamples(examples));

    if (argumentCount < 2) {
        fmt::print(stderr, "{}", app.help());
        return 2;
    }
    const std::string name = arguments[1];
    const Subcommand* command = findNamed(commands, name);
    if (!command && !name.starts_with('-'))
        failUsage("there is no command '{}'{}", name, suggestion(name, namesOf(commands)));
    try {
        app.parse(argumentCount, arguments);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        failUsage("{}; see kiln {}--help", error.what(), command ? name + " " : "");
    }
    if (!command) failUsage("the command comes first; see kiln --help");
    for (const std::string& extra : app.remaining(true)) {
        if (extra != "--") rejectExtra(extra, *command);
    }
    return command->run();
}

}  // namespace kiln
