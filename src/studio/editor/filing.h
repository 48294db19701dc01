#pragma once

#include "studio/editor/prompts.h"
#include "studio/editor/recovery.h"
#include "studio/editor/session.h"
#include "studio/file_watch.h"

namespace kiln::editor {

// Keeps a session's document and its file in step, and asks before anything is lost. It needs no window.
class Filing {
public:
    // `wake` is called on another thread when update() has work to do.
    Filing(Session& session, Prompts& prompts, Reporter report, const std::function<void()>& wake);

    // Without asking. A file that is not there starts an empty scene of that name. Fails if it does not load.
    void load(const std::filesystem::path& file);
    void offerRecovery();
    // Backs up unsaved work and, unless `isBusy`, looks into changes on the disk.
    void update(bool isBusy);

    void startNew();
    void open();
    void open(const std::filesystem::path& file);
    void save(const std::function<void()>& then = [] {});
    void saveAs(const std::function<void()>& then = [] {});
    void close();

    // Empty until the scene has one.
    const std::filesystem::path& file() const { return file_; }
    // The file, or where one would go.
    std::filesystem::path likelyFile() const;
    bool isUnsaved() const { return hasEdits() || wasRemoved_; }
    bool isClosed() const { return isClosed_; }
    // Why the file, as it now is on the disk, does not load.
    const std::vector<Diagnostic>& diskErrors() const { return diskErrors_; }

private:
    bool hasEdits() const { return session_.history().now().document != saved_; }
    void begin(Document document, const std::filesystem::path& file, std::optional<std::string> text);
    void settleOn(const std::filesystem::path& file, std::optional<std::string> text);
    void onceSaved(const std::function<void()>& then);
    void write(const std::filesystem::path& file, const std::function<void()>& then);
    // Returns whether it had to ask.
    bool lookAtDisk();
    void reload(Document document);
    void offer(std::vector<Backup> backups);
    void recover(const Backup& backup);
    void backUp();
    // Returns whether it succeeded. If not, the user is told why.
    bool tried(const std::string& title, const std::function<void()>& work, std::vector<Answer> answers = {{"OK"}});

    Session& session_;
    Prompts& prompts_;
    Reporter report_;
    std::filesystem::path file_;
    std::shared_ptr<const Document> saved_;
    // As it was last read or written. Nothing if there was no file.
    std::optional<std::string> diskText_;
    std::vector<Diagnostic> diskErrors_;
    bool wasRemoved_ = false;
    bool isClosed_ = false;
    std::shared_ptr<const Document> backedUp_;
    bool hasWarnedOfBackup_ = false;
    Recovery recovery_;
    std::vector<std::filesystem::path> watchedCode_;
    std::atomic<bool> hasFileChanged_ = false;
    std::atomic<bool> hasCodeChanged_ = false;
    FileWatch fileWatch_;
    FileWatch codeWatch_;
};

}  // namespace kiln::editor
