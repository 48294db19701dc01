#pragma once

#include "cli/common_options.h"
#include "debug/playback.h"
#include "debug/watch.h"

// What `debug`, `profile` and `dap` share.
namespace kiln {

struct ExamineRequest {
    std::filesystem::path file;
    ArtworkOptions artwork;
    ExportOptions clip;
    DeviceChoice device;
    bool isDurationAuto = false;
    std::string pass;
    std::filesystem::path output;
    bool asJson = false;
};

// `own` come first, after the file.
std::vector<OptionGroup> examineOptions(ExamineRequest& request, const Options& own);

// Loads the file and opens the device.
void examine(ExamineRequest request, const std::function<void(debug::Playback&)>& work);

// In false colour with a legend, or to an .exr as the numbers that they are. Notes the range.
void writeField(const debug::ValueField& field, const std::string& title, const std::filesystem::path& output);

}  // namespace kiln
