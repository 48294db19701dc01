#include "cli/subcommand.h"

namespace kiln {

std::vector<Subcommand> allSubcommands() {
    return {renderCommand(), checkCommand(), liveCommand(), newCommand(), devicesCommand()};
}

}  // namespace kiln
