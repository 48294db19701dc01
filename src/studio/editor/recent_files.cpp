#include "studio/editor/recent_files.h"

#include "core/output_file.h"
#include "core/source_file.h"
#include "core/text.h"
#include "studio/editor/recovery.h"

namespace kiln::editor {
namespace {

constexpr size_t mostFiles = 10;

std::filesystem::path listFile() {
    return stateFolder() / "recent-scenes.txt";
}

}  // namespace

std::vector<std::filesystem::path> recentFiles() {
    std::string text;
    attempt([&] { text = readFile(listFile(), maxSourceBytes); });
    std::vector<std::filesystem::path> files;
    for (const std::string_view line : split(text, '\n')) {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(line, ignored)) files.emplace_back(line);
    }
    return files;
}

void rememberFile(const std::filesystem::path& file) {
    std::vector<std::string> lines = {file};
    for (const std::filesystem::path& earlier : recentFiles()) {
        if (earlier != file && lines.size() < mostFiles) lines.push_back(earlier);
    }
    attempt([&] {
        create_directories(stateFolder());
        writeFile(listFile(), join(lines, "\n") + "\n");
    });
}

}  // namespace kiln::editor
