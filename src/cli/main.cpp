#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "cli/subcommand.h"
#include "cli/terminal.h"
#include "core/abandonable.h"
#include "core/diagnostic.h"
#include "core/interrupt.h"
#include "core/notes.h"
#include "program/glslang_worker.h"

namespace kiln {
namespace {

int complain(const std::string& text, int status) noexcept {
    std::fprintf(stderr, "%s\n", text.c_str());
    return status;
}

void flushStandardOutput() {
    if (std::fflush(stdout) != 0) fail("cannot write to the standard output: {}", std::strerror(errno));
    if (std::ferror(stdout) != 0) fail("cannot write to the standard output");
}

int runProgram(int argumentCount, char** arguments) {
    try {
        serveGlslangIfWorker(argumentCount, arguments);
        catchSignals();
        setNoteReporter(printDiagnostic);
        const int status = runCommandLine(allSubcommands(), argumentCount, arguments);
        flushStandardOutput();
        return status;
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

}  // namespace
}  // namespace kiln

int main(int argumentCount, char** arguments) {
    const int status = kiln::runProgram(argumentCount, arguments);
    if (!kiln::hasAbandonedWork()) return status;
    std::fflush(stdout);
    std::_Exit(status);
}
