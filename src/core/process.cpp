#include "core/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "core/diagnostic.h"
#include "core/interrupt.h"
#include "core/system/system.h"
#include "core/text.h"

namespace kiln {
namespace {

int waitFor(pid_t id) {
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

// ffmpeg begins a line with "[name @ 0x...] " for each of its parts that the message came through.
std::string_view withoutLogPrefixes(std::string_view line) {
    while (line.starts_with('[')) {
        const size_t end = line.find("] ");
        if (end == std::string_view::npos || line.find(" @ 0x") > end) break;
        line.remove_prefix(end + 2);
    }
    return line;
}

std::string lastLines(std::string_view text) {
    constexpr size_t count = 3;
    std::vector<std::string_view> lines = split(trim(text), '\n');
    if (lines.size() > count) lines.erase(lines.begin(), lines.end() - count);
    std::ranges::transform(lines, lines.begin(), withoutLogPrefixes);
    return join({lines.begin(), lines.end()}, "; ");
}

std::vector<char*> environmentWithout(const std::vector<std::string_view>& prefixes) {
    std::vector<char*> kept;
    for (char** entry = environ; *entry; ++entry) {
        const auto begins = [&](std::string_view prefix) { return std::string_view(*entry).starts_with(prefix); };
        if (std::ranges::none_of(prefixes, begins)) kept.push_back(*entry);
    }
    kept.push_back(nullptr);
    return kept;
}

}  // namespace

Process::Process(const std::vector<std::string>& arguments, const std::string& whenMissing,
                 const std::vector<std::string_view>& withheld)
    : name_(arguments.front()), errors_(os::openAnonymousFile()) {
    auto [childInput, toChild] = os::openPipe();
    auto [fromChild, childOutput] = os::openPipe();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, childInput.number(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, childOutput.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors_.number(), STDERR_FILENO);
    os::closeStrayDescriptors(actions);
    // In a group of its own it does not get the terminal's Ctrl-C, and so cannot be mistaken for having failed.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(),
                           [](const auto& text) { return const_cast<char*>(text.c_str()); });
    const int error =
        posix_spawnp(&id_, name_.c_str(), &actions, &attributes, pointers.data(), environmentWithout(withheld).data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error == ENOENT) throw Error(whenMissing);
    if (error != 0) fail("cannot run {}: {}", name_, std::strerror(error));

    input_ = std::move(toChild);
    output_ = std::move(fromChild);
    fcntl(input_.number(), F_SETFL, O_NONBLOCK);
}

Process::~Process() {
    if (id_ < 0) return;
    kill(id_, SIGKILL);
    waitFor(id_);
}

void Process::write(std::span<const std::byte> bytes) {
    if (input_.write(bytes)) return;
    finish();
    fail("{} stopped before it had read all of its input", name_);
}

int Process::waitForEnd() {
    input_ = Descriptor();
    output_.readToEnd();
    const int status = waitFor(std::exchange(id_, -1));
    if (status != 0) throwIfInterrupted();
    return status;
}

bool Process::succeeds() {
    return waitForEnd() == 0;
}

void Process::finish(std::string_view doing) {
    const int status = waitForEnd();
    if (status == 0) return;

    lseek(errors_.number(), 0, SEEK_SET);
    std::string cause = lastLines(errors_.readToEnd());
    if (WIFSIGNALED(status)) cause = strsignal(WTERMSIG(status));
    if (cause.empty() && !doing.empty()) throw Error(std::string(doing));
    if (cause.empty()) cause = fmt::format("exit status {}", WEXITSTATUS(status));
    fail("{}: {}", doing.empty() ? name_ + " failed" : std::string(doing), cause);
}

bool Process::hasEnded() {
    if (id_ > 0 && waitpid(id_, nullptr, WNOHANG) == id_) id_ = -1;
    return id_ < 0;
}

}  // namespace kiln
