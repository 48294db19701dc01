#include "cli/subcommand.h"

namespace kiln {

std::vector<Subcommand> allSubcommands() {
    return {renderCommand(), checkCommand(), liveCommand(), meshCommand(), jobCommand(), newCommand(), devicesCommand()};
}

}  // namespace kiln
