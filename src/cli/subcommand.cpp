#include "cli/subcommand.h"

namespace kiln {

std::vector<Subcommand> allSubcommands() {
    return {renderCommand(), checkCommand(), liveCommand(), meshCommand(), newCommand(), devicesCommand()};
}

}  // namespace kiln
