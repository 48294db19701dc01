#include "artwork/apply_plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "artwork/export_plan.h"
#include "core/source_file.h"
#include "media/numbered_path.h"
#include "media/read/footage.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

std::vector<fs::path> mediaInFolder(const fs::path& folder, const Reporter& report) {
    std::set<fs::path> files;
    std::set<fs::path> others;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (!entry.is_regular_file() || entry.path().filename().string().starts_with('.')) continue;
        (hasPictureExtension(entry) || hasVideoExtension(entry) ? files : others).insert(entry);
    }
    if (files.empty()) fail("'{}' holds no pictures or videos", folder.string());
    if (!others.empty()) {
        report({Severity::Note,
                fmt::format("left out, as not pictures or videos that Kiln reads: '{}'{}", others.begin()->string(),
                            others.size() > 1 ? fmt::format(" and {} more", others.size() - 1) : "")});
    }
    return {files.begin(), files.end()};
}

bool isWritableFormat(const fs::path& path) {
    return isStillPath(path) || isVideoPath(path);
}

fs::path nameOfResult(const fs::path& input, const std::string& format) {
    fs::path name = input.filename();
    if (!format.empty()) return name.replace_extension(format);
    if (isWritableFormat(name)) return name;
    return name.replace_extension(hasVideoExtension(name) ? ".mp4" : ".png");
}

// With links followed, as writing follows them.
fs::path placeOf(const fs::path& path) {
    std::error_code error;
    fs::path place = fs::weakly_canonical(fs::absolute(path), error);
    return error ? path : place;
}

void checkNothingIsReplaced(const std::vector<ApplyTask>& tasks, const Artwork& artwork) {
    std::set<fs::path> sources;
    for (const fs::path& file : filesOf(artwork)) sources.insert(placeOf(file));
    for (const ApplyTask& task : tasks) {
        const bool isNumbered = namesNumberedFrames(task.input);
        for (const fs::path& file : isNumbered ? listNumberedFrames(task.input).files : std::vector{task.input})
            sources.insert(placeOf(file));
    }
    std::map<fs::path, fs::path> inputsByOutput;
    for (const ApplyTask& task : tasks) {
        const fs::path place = placeOf(task.output);
        const auto isFrameOfOutput = [&](const fs::path& source) {
            return source.parent_path() == place.parent_path() && numberInName(place, source.filename());
        };
        const auto replaced =
            hasNumberField(place) ? std::ranges::find_if(sources, isFrameOfOutput) : sources.find(place);
        if (replaced != sources.end())
            fail("the output would replace its source, '{}'", fs::proximate(*replaced).string());
        if (const auto [earlier, isNew] = inputsByOutput.emplace(place, task.input); !isNew) {
            fail("'{}' and '{}' would both become '{}'; rename one, or apply the shader to them separately",
                 earlier->second.string(), task.input.string(), task.output.string());
        }
    }
}

}  // namespace

std::vector<ApplyTask> planApply(const std::vector<fs::path>& inputs, const fs::path& output, const std::string& format,
                                 const Artwork& artwork, const Reporter& report) {
    std::error_code error;
    std::vector<ApplyTask> tasks;
    for (const fs::path& input : inputs) {
        for (const fs::path& file : is_directory(input, error) ? mediaInFolder(input, report) : std::vector{input})
            tasks.push_back({file, output});
    }
    const bool isBatch = inputs.size() > 1 || is_directory(inputs.front(), error);
    const bool isFolder = output != "-" && (is_directory(output, error) || !output.has_extension() ||
                                            (isBatch && !isWritableFormat(output)));
    if (isFolder) {
        for (ApplyTask& task : tasks) task.output /= nameOfResult(task.input, format);
    } else if (isBatch) {
        failUsage(
            "several inputs need a folder for -o, and '{}' names a file; give numbered frames as one input, such as "
            "f/%05d.png",
            output.string());
    } else if (!format.empty()) {
        failUsage("--format applies when -o is a folder; the extension of '{}' chooses its format", output.string());
    } else if (outputKindOf(output) == OutputKind::Sound) {
        failUsage("kiln apply makes pictures and videos, and '{}' is a sound", output.string());
    }
    checkNothingIsReplaced(tasks, artwork);
    if (!isFolder) return tasks;
    fs::create_directories(output, error);
    if (error) fail("cannot make the folder '{}': {}", output.string(), error.message());
    return tasks;
}

}  // namespace kiln
