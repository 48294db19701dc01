#include "cli/subcommand.h"

namespace kiln {

std::vector<Subcommand> allSubcommands() {
    return {renderCommand(), checkCommand(), liveCommand(), editCommand(),    buildCommand(), translateCommand(),
            meshCommand(),   jobCommand(),   newCommand(),  devicesCommand(), manualCommand()};
}

}  // namespace kiln
