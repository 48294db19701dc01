#pragma once

#include <filesystem>
#include <thread>

#include "core/descriptor.h"
#include "scene/document.h"
#include "studio/failure.h"
#include "studio/mailbox.h"

namespace kiln::editor {

// Where the editor keeps what outlasts one run: $XDG_STATE_HOME/kiln.
std::filesystem::path stateFolder();

// Unsaved work, in NAME.kiln. NAME.origin beside it holds the path of the scene, and is locked while an editor has it.
struct Backup {
    std::filesystem::path file;
    // Empty if the scene never had one.
    std::filesystem::path origin;
    std::shared_ptr<Descriptor> lock;

    void remove() const;
};

// Those whose editors have died, the newest first. They stay locked while they are held.
std::vector<Backup> abandonedBackups();

// Keeps a backup of unsaved work, from a thread of its own. The backup outlives it unless it is told to forget.
class Recovery {
public:
    Recovery();
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;
    ~Recovery();

    // The backup follows within a few seconds. A null document removes it.
    void keep(std::shared_ptr<const scene::Document> document, std::filesystem::path origin);
    // Goes on in this backup, so that its work is never only in memory.
    void adopt(Backup backup);
    std::optional<Failure> takeFailure() { return failures_.take(); }

private:
    struct Job {
        std::shared_ptr<const scene::Document> document;
        std::filesystem::path origin;
    };

    void serve(const std::stop_token& stop);
    void write(const Job& job);

    std::mutex mutex_;
    std::optional<Backup> backup_;
    Mailbox<Job> jobs_;
    Mailbox<Failure> failures_;
    std::jthread thread_;
};

}  // namespace kiln::editor
