#include "cli/subcommand.h"

namespace kiln {

std::vector<Subcommand> allSubcommands() {
    return {renderCommand(),    applyCommand(), checkCommand(), liveCommand(), editCommand(),    buildCommand(),
            translateCommand(), meshCommand(),  jobCommand(),   newCommand(),  devicesCommand(), manualCommand()};
}

}  // namespace kiln
