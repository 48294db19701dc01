#include "core/system/folder_events.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>

namespace kiln::os {

FolderEvents::FolderEvents() : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)), stopped_(eventfd(0, EFD_CLOEXEC)) {}

void FolderEvents::watch(const std::filesystem::path& folder) const {
    inotify_add_watch(events_.number(), folder.c_str(), IN_CLOSE_WRITE | IN_MOVE | IN_DELETE | IN_ATTRIB);
}

void FolderEvents::wait(std::chrono::milliseconds timeout, const std::stop_token& stop) const {
    const std::stop_callback onStop(stop, [&] { eventfd_write(stopped_.number(), 1); });
    std::array<pollfd, 2> sources = {{{events_.number(), POLLIN}, {stopped_.number(), POLLIN}}};
    poll(sources.data(), sources.size(), static_cast<int>(timeout.count()));
    for (std::array<char, 4096> unread; read(events_.number(), unread.data(), unread.size()) > 0;) {
    }
}

}  // namespace kiln::os
