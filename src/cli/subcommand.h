#pragma once

#include <functional>
#include <string>
#include <vector>

namespace kiln {

struct Option {
    enum class Count { Optional, Required, Any, OneOrMore };

    // "-o,--output", or "FILE" for an argument without a dash.
    std::string names;
    // What help calls its value. Empty for a switch.
    std::string valueName;
    std::string help;
    // Called with each value. It fails with a UsageError that says what was expected, such as "takes a number".
    std::function<void(const std::string&)> take;
    Count count = Count::Optional;
};

using Options = std::vector<Option>;

struct OptionGroup {
    std::string title;
    Options options;
};

// As data: the parser, the help and the manual page are all made from this.
struct Subcommand {
    std::string name;
    std::string summary;
    std::vector<OptionGroup> groups;
    std::vector<std::string> examples;
    // Returns the exit status.
    std::function<int()> run;
};

// In the order that help lists them.
std::vector<Subcommand> allSubcommands();

Subcommand renderCommand();
Subcommand applyCommand();
Subcommand checkCommand();
Subcommand debugCommand();
Subcommand profileCommand();
Subcommand liveCommand();
Subcommand editCommand();
Subcommand meshCommand();
Subcommand buildCommand();
Subcommand translateCommand();
Subcommand jobCommand();
Subcommand newCommand();
Subcommand devicesCommand();
Subcommand lspCommand();
Subcommand dapCommand();
Subcommand manualCommand();

// Parses the arguments and runs the command that they name.
int runCommandLine(const std::vector<Subcommand>& commands, int argumentCount, const char* const* arguments);

}  // namespace kiln
