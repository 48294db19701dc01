#include "cli/subcommand.h"

namespace kiln {

std::vector<Subcommand> allSubcommands() {
    return {renderCommand(), applyCommand(), checkCommand(),   debugCommand(),     profileCommand(),
            liveCommand(),   editCommand(),  buildCommand(),   translateCommand(), meshCommand(),
            jobCommand(),    newCommand(),   devicesCommand(), manualCommand()};
}

}  // namespace kiln
