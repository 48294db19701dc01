#include "studio/editor/filing.h"

#include <algorithm>

#include "artwork/artwork.h"
#include "core/output_file.h"
#include "scene/scene_file.h"
#include "studio/editor/recent_files.h"

namespace kiln::editor {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> textIfThere(const fs::path& file) {
    std::error_code error;
    if (!exists(file, error) && !error) return std::nullopt;
    return readSource(file, maxSceneBytes).text;
}

Document loaded(const fs::path& file, const std::string& text, const Reporter& report) {
    Document document = parseScene({file, file.filename(), text}, report);
    flatten(document);
    return document;
}

std::string titleOf(const fs::path& file) {
    return file.empty() ? "an untitled scene" : file.filename().string();
}

std::string dialogTextOf(const Diagnostic& error) {
    const Location& at = error.location;
    if (at.file.empty()) return error.message;
    return fmt::format("{}{}: {}", at.file, at.line > 0 ? fmt::format(", line {}", at.line) : "", error.message);
}

std::function<void()> raising(std::atomic<bool>& flag, const std::function<void()>& wake) {
    return [&flag, wake] {
        flag = true;
        wake();
    };
}

}  // namespace

Filing::Filing(Session& session, Prompts& prompts, Reporter report, const std::function<void()>& wake)
    : session_(session),
      prompts_(prompts),
      report_(std::move(report)),
      fileWatch_(raising(hasFileChanged_, wake)),
      codeWatch_(raising(hasCodeChanged_, wake)) {
    begin({}, {}, {});
}

fs::path Filing::likelyFile() const {
    std::error_code ignored;
    return file_.empty() ? fs::current_path(ignored) / "untitled.kiln" : file_;
}

void Filing::load(const fs::path& file) {
    if (!isScenePath(file)) failUsage("'{}' is not a scene: a scene's name ends in .kiln", file.string());
    std::optional<std::string> text = textIfThere(file);
    Document document = text ? loaded(file, *text, report_) : Document();
    begin(std::move(document), absolute(file).lexically_normal(), std::move(text));
}

void Filing::begin(Document document, const fs::path& file, std::optional<std::string> text) {
    file_ = file;
    session_.start(std::move(document), likelyFile());
    settleOn(file, std::move(text));
}

void Filing::settleOn(const fs::path& file, std::optional<std::string> text) {
    if (text) rememberFile(file);
    file_ = file;
    saved_ = session_.history().now().document;
    diskText_ = std::move(text);
    diskErrors_.clear();
    wasRemoved_ = false;
    fileWatch_.watch(file.empty() ? std::vector<fs::path>() : std::vector{file});
    backUp();
}

bool Filing::tried(const std::string& title, const std::function<void()>& work, std::vector<Answer> answers) {
    const Failure failure = attempt(work);
    if (failure.diagnostics.empty()) return !failure;
    report_(failure.diagnostics.front());
    prompts_.questions.push_back({title, dialogTextOf(failure.diagnostics.front()), std::move(answers)});
    return false;
}

void Filing::onceSaved(const std::function<void()>& then) {
    if (!isUnsaved()) return then();
    prompts_.questions.push_back({"Save your changes?",
                                  fmt::format("The changes to {} will be lost otherwise.", titleOf(file_)),
                                  {{"Save", [this, then] { save(then); }}, {"Discard", then}, {"Cancel"}}});
}

void Filing::startNew() {
    onceSaved([this] { begin({}, {}, {}); });
}

void Filing::open() {
    prompts_.path = {"Open a scene", "Open", likelyFile().parent_path() / "", {".kiln"}, [this](const fs::path& file) {
                         open(file);
                     }};
}

void Filing::open(const fs::path& file) {
    onceSaved([this, file] {
        tried("The scene was not opened", [&] {
            if (!exists(file)) fail("there is no file '{}'", file.string());
            load(file);
        });
    });
}

void Filing::close() {
    onceSaved([this] {
        isClosed_ = true;
        backUp();
    });
}

void Filing::save(const std::function<void()>& then) {
    if (file_.empty()) return saveAs(then);
    if (!lookAtDisk()) write(file_, then);
}

void Filing::saveAs(const std::function<void()>& then) {
    const auto choose = [this, then](const fs::path& typed) {
        const fs::path file = isScenePath(typed) ? typed : fs::path(typed.string() + ".kiln");
        if (file == file_) return save(then);
        if (std::error_code ignored; !exists(file, ignored)) return write(file, then);
        prompts_.questions.push_back({"Replace the file?",
                                      fmt::format("{} already exists.", file.string()),
                                      {{"Replace", [this, file, then] { write(file, then); }}, {"Cancel"}}});
    };
    prompts_.path = {"Save the scene as", "Save", likelyFile(), {".kiln"}, choose};
}

void Filing::write(const fs::path& file, const std::function<void()>& then) {
    session_.commit();
    const auto work = [&] {
        const Failure unloadable = attempt([&] {
            if (const auto text = textIfThere(file)) loaded(file, *text, ignoreDiagnostic);
        });
        if (!unloadable.diagnostics.empty()) {
            fail("'{}' does not load, so it is left as it is; save under another name ({})", file.string(),
                 unloadable.diagnostics.front().message);
        }
        std::string text = formatScene(session_.document());
        writeFile(file, text);
        if (file != file_) session_.reloadCode(file);
        settleOn(file, std::move(text));
    };
    if (!tried("The scene was not saved", work, {{"Save as", [this, then] { saveAs(then); }}, {"Cancel"}})) return;
    prompts_.notice = fmt::format("Saved {}", titleOf(file));
    then();
}

void Filing::update(bool isBusy) {
    if (!isBusy && !prompts_.isWaiting()) {
        if (hasFileChanged_.exchange(false) && !file_.empty()) lookAtDisk();
        if (hasCodeChanged_.exchange(false)) session_.reloadCode(likelyFile());
    }
    if (watchedCode_ != session_.files()) codeWatch_.watch(watchedCode_ = session_.files());
    backUp();
    if (const auto failure = recovery_.takeFailure(); failure && !std::exchange(hasWarnedOfBackup_, true)) {
        prompts_.notice = "Unsaved work cannot be backed up: " + failure->diagnostics.front().message;
        report_({Severity::Warning, *prompts_.notice});
    }
}

void Filing::backUp() {
    const auto document = isUnsaved() && !isClosed_ ? session_.history().now().document : nullptr;
    if (std::exchange(backedUp_, document) != document) recovery_.keep(document, file_);
}

bool Filing::lookAtDisk() {
    std::optional<Document> document;
    diskErrors_ = attempt([&] {
                      std::optional<std::string> text = textIfThere(file_);
                      wasRemoved_ = !text && diskText_;
                      if (!text || text == diskText_) return;
                      document = loaded(file_, *text, report_);
                      diskText_ = std::move(text);
                  }).diagnostics;
    for (const Diagnostic& error : diskErrors_) report_(error);
    if (!document) return false;
    if (!hasEdits()) {
        reload(std::move(*document));
        return false;
    }
    saved_ = nullptr;
    prompts_.questions.push_back(
        {"The file has changed on disk",
         fmt::format("Reload {} in place of your unsaved changes? Undo would bring them back.", titleOf(file_)),
         {{"Reload", [this, theirs = *document] { reload(theirs); }}, {"Keep mine"}}});
    return true;
}

// It is a step of undo like any other.
void Filing::reload(Document document) {
    session_.proposeExactly({std::move(document)});
    session_.commit();
    saved_ = session_.history().now().document;
    prompts_.notice = fmt::format("Reloaded {}", titleOf(file_));
}

void Filing::offerRecovery() {
    std::vector<Backup> backups = abandonedBackups();
    const auto own = std::ranges::find(backups, file_, &Backup::origin);
    if (own != backups.end()) std::rotate(backups.begin(), own, own + 1);
    offer(std::move(backups));
}

void Filing::offer(std::vector<Backup> backups) {
    if (backups.empty()) return;
    const Backup backup = backups.front();
    backups.erase(backups.begin());
    const auto discard = [this, backup, backups] {
        backup.remove();
        offer(backups);
    };
    prompts_.questions.push_back({"Recover unsaved work?",
                                  fmt::format("Kiln stopped before the changes to {} were saved.",
                                              backup.origin.empty() ? titleOf({}) : backup.origin.string()),
                                  {{"Recover", [this, backup] { recover(backup); }},
                                   {"Discard", discard},
                                   {"Later", [this, backups] { offer(backups); }}}});
}

// Undo leads back to the file as it is on the disk.
void Filing::recover(const Backup& backup) {
    tried("The work was not recovered", [&] {
        Document work = readScene(backup.file, ignoreDiagnostic);
        if (backup.origin.empty() || attempt([&] { load(backup.origin); })) begin({}, {}, {});
        session_.proposeExactly({std::move(work)});
        session_.commit();
        if (!session_.document().camera) session_.viewpoint.frame(session_.scene().flat->shapeBounds);
        saved_ = nullptr;
        recovery_.adopt(backup);
        backUp();
    });
}

}  // namespace kiln::editor
