#include "cli/subcommand.h"

namespace kiln {

std::vector<Subcommand> allSubcommands() {
    return {renderCommand(), checkCommand(), newCommand(), devicesCommand()};
}

}  // namespace kiln
