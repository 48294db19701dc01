#include <csignal>
#include <cstdio>

#include "cli/subcommand.h"
#include "core/diagnostic.h"
#include "core/interrupt.h"

namespace {

int complain(const std::string& text, int status) noexcept {
    std::fprintf(stderr, "%s\n", text.c_str());
    return status;
}

}  // namespace

int main(int argumentCount, char** arguments) {
    using namespace kiln;
    catchSignals();
    try {
        return runCommandLine(allSubcommands(), argumentCount, arguments);
    } catch (const UsageError& error) {
        return complain(error.what(), 2);
    } catch (const Error& error) {
        return complain(error.what(), 1);
    } catch (const Interrupted&) {
        return complain("kiln: interrupted", 128 + SIGINT);
    } catch (const std::bad_alloc&) {
        return complain("kiln: error: out of memory", 1);
    } catch (const std::exception& error) {
        return complain(std::string("kiln: error: ") + error.what(), 1);
    }
}
