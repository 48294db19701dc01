#include "language/lsp/checker.h"

#include <algorithm>

#include "core/interrupt.h"
#include "dialect/metal/xcode_check.h"
#include "language/lsp/json_outline.h"
#include "scene/scene_file.h"

namespace kiln::language {
namespace {

constexpr size_t mostDiagnostics = 100;

void diagnose(const SourceFile& source, const LoadOptions& options, std::vector<Diagnostic>& found) {
    const auto add = [&](const std::vector<Diagnostic>& more) { found.insert(found.end(), more.begin(), more.end()); };
    try {
        if (scene::isScenePath(source.path)) {
            scene::parseScene(source, [&](const Diagnostic& diagnostic) { found.push_back(diagnostic); });
            return;
        }
        for (const Entry& entry : loadEntries(source.path, options))
            add(entry.program ? entry.program->warnings : entry.errors);
        if (std::ranges::count(found, Severity::Error, &Diagnostic::severity) == 0) add(xcodeWarnings(source, options));
    } catch (const Error& error) {
        add(error.diagnostics());
    } catch (const Interrupted&) {
        throw;
    } catch (const std::exception& error) {
        found.push_back({Severity::Error, error.what()});
    }
}

// One in another file is shown at the line that names that file.
Json rangeFor(const Location& location, const Document& document) {
    if (location.file == document.source()->name || location.file.empty())
        return document.rangeAt(location.line, location.column);
    const size_t mention = document.text().find(std::filesystem::path(location.file).filename().string());
    return document.rangeAt(mention == std::string_view::npos ? 1 : document.lineAt(mention), 0);
}

// A scene's reader names a path through the JSON, and no line.
void locateInScene(std::vector<Diagnostic>& found, const SourceFile& source) {
    const std::vector<JsonEntry> entries = outlineOf(source.text);
    for (Diagnostic& diagnostic : found) {
        const JsonEntry* entry = diagnostic.location.line == 0 ? entryNamedBy(diagnostic.message, entries) : nullptr;
        if (entry) diagnostic.location = source.locateOffset(entry->keyEnd > 0 ? entry->keyBegin + 1 : entry->begin);
    }
}

Json relatedTo(const Diagnostic& diagnostic) {
    const Location& location = diagnostic.location;
    const Document line(SourceFile{{}, "", location.lineText});
    Json range = line.rangeAt(1, location.column);
    range["start"]["line"] = range["end"]["line"] = location.line - 1;
    return {{"location", {{"uri", uriOf(location.file)}, {"range", range}}}, {"message", diagnostic.message}};
}

Json asProtocol(const std::vector<Diagnostic>& found, const Document& document) {
    Json all = Json::array();
    std::set<std::string> said;
    bool followsError = false;
    for (const Diagnostic& diagnostic : found) {
        const Location& location = diagnostic.location;
        if (!said.insert(format(diagnostic)).second) continue;
        if (diagnostic.severity == Severity::Note && followsError && location.line > 0) {
            all.back()["relatedInformation"].push_back(relatedTo(diagnostic));
            continue;
        }
        // A header, or a file that has only just been begun, is none the worse for that.
        const bool lacksEntry = location.line == 0 && diagnostic.message.find("no entry point") != std::string::npos;
        const bool isElsewhere = location.line > 0 && location.file != document.source()->name;
        followsError = diagnostic.severity != Severity::Note;
        all.push_back({{"range", rangeFor(location, document)},
                       {"severity", lacksEntry ? 3 : 3 - static_cast<int>(diagnostic.severity)},
                       {"source", "kiln"},
                       {"message",
                        isElsewhere ? fmt::format("{}:{}: {}", std::filesystem::path(location.file).filename().string(),
                                                  location.line, diagnostic.message)
                                    : diagnostic.message}});
        if (isElsewhere) all.back()["relatedInformation"].push_back(relatedTo(diagnostic));
    }
    return all;
}

}  // namespace

Checker::Checker(Channel& channel) : channel_(channel), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void Checker::check(Job job, bool isUrgent) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(jobs_, [&](const Job& older) { return older.uri == job.uri; });
    jobs_.insert(isUrgent ? jobs_.begin() : jobs_.end(), std::move(job));
    hasJobs_.notify_one();
}

void Checker::serve(const std::stop_token& stop) {
    const StopScope scope(stop);
    std::unique_lock lock(mutex_);
    while (hasJobs_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
        const Job job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        std::vector<Diagnostic> found;
        try {
            if (job.document) diagnose(*job.document->source(), job.options, found);
        } catch (const Interrupted&) {
            return;
        }
        found.resize(std::min(found.size(), mostDiagnostics));
        if (job.document && scene::isScenePath(job.document->source()->path))
            locateInScene(found, *job.document->source());
        lock.lock();
        // The text that was compiled may already have been that of a newer version, which is yet to be checked.
        if (std::ranges::count(jobs_, job.uri, &Job::uri) > 0) continue;
        Json params = {{"uri", job.uri},
                       {"diagnostics", job.document ? asProtocol(found, *job.document) : Json::array()}};
        if (job.version.is_number()) params["version"] = job.version;
        channel_.send({{"jsonrpc", "2.0"}, {"method", "textDocument/publishDiagnostics"}, {"params", params}});
    }
}

}  // namespace kiln::language
