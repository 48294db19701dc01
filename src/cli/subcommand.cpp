#include "cli/subcommand.h"

namespace kiln {

std::vector<Subcommand> allSubcommands() {
    return {renderCommand(),  applyCommand(), checkCommand(),     debugCommand(), profileCommand(), liveCommand(),
            editCommand(),    buildCommand(), translateCommand(), meshCommand(),  jobCommand(),     newCommand(),
            devicesCommand(), lspCommand(),   dapCommand(),       manualCommand()};
}

}  // namespace kiln
