// The reference of commands, made from the same data as the parser and the help.
#include "cli/common_options.h"
#include "cli/embedded.h"
#include "core/output_file.h"
#include "core/source_file.h"
#include "core/text.h"

namespace kiln {
namespace {

bool isPositional(const Option& option) {
    return !option.names.starts_with('-');
}

// As "-o, --output OUT".
std::string spellingOf(const Option& option) {
    const char* gap = option.valueName.empty() || option.valueName.starts_with('[') ? "" : " ";
    return replaceAll(option.names, ",", ", ") + gap + option.valueName;
}

std::string synopsisOf(const Subcommand& command) {
    using Count = Option::Count;
    std::vector<std::string> words = {"kiln", command.name};
    bool hasOthers = false;
    for (const OptionGroup& group : command.groups) {
        for (const Option& option : group.options) {
            const bool isRequired = option.count == Count::Required || option.count == Count::OneOrMore;
            const bool isList = option.count == Count::Any || option.count == Count::OneOrMore;
            if (isPositional(option)) {
                const std::string name = option.names + (isList ? "..." : "");
                words.push_back(isRequired ? name : "[" + name + "]");
            } else if (isRequired) {
                words.push_back(fmt::format("{} {}", split(option.names, ',').front(), option.valueName));
            } else {
                hasOthers = true;
            }
        }
    }
    if (hasOthers) words.emplace_back("[OPTION...]");
    return join(words, " ");
}

std::string roff(std::string_view text) {
    // The mark of no width keeps a leading dot from being read as a request.
    return "\\&" + replaceAll(replaceAll(text, "\\", "\\e"), "-", "\\-");
}

std::string manPageOf(const Subcommand& command) {
    std::string text = fmt::format(".SS {}\n{}.\n", roff(synopsisOf(command)), roff(command.summary));
    for (const OptionGroup& group : command.groups) {
        for (const Option& option : group.options) {
            text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(spellingOf(option)), roff(option.help));
        }
    }
    text += ".PP\n.EX\n";
    for (const std::string& example : command.examples) text += roff(example) + "\n";
    return text + ".EE\n";
}

std::string markdownOf(const Subcommand& command) {
    std::string text = fmt::format("\n## {}\n\n`{}`\n\n{}.\n\n```sh\n{}\n```\n", command.name, synopsisOf(command),
                                   command.summary, join(command.examples, "\n"));
    for (const OptionGroup& group : command.groups) {
        text += fmt::format("\n| {} | |\n|---|---|\n", group.title);
        for (const Option& option : group.options) {
            text += fmt::format("| `{}` | {} |\n", spellingOf(option), replaceAll(option.help, "*", "\\*"));
        }
    }
    return text;
}

int writeManual(const std::filesystem::path& output) {
    const bool isMarkdown = extensionOf(output) == ".md";
    std::string commands;
    for (const Subcommand& command : allSubcommands())
        commands += isMarkdown ? markdownOf(command) : manPageOf(command);
    const std::string_view frame = isMarkdown ? embedded::commands_md : embedded::kiln_1;
    writeFile(output, replaceAll(replaceAll(frame, "@VERSION@", KILN_VERSION), "@COMMANDS@\n", commands));
    return 0;
}

}  // namespace

Subcommand manualCommand() {
    const auto output = std::make_shared<std::filesystem::path>("-");
    return {
        "manual",
        "Write the reference of every command and option",
        {{"Options",
          {pathOption("-o,--output", "OUT",
                      "The file to write: Markdown if it ends in .md, or else a man page (default: -)", *output)}}},
        {"kiln manual | man -l -", "kiln manual -o commands.md"},
        [output] { return writeManual(*output); },
    };
}

}  // namespace kiln
