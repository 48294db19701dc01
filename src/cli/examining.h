#pragma once

#include "cli/common_options.h"
#include "debug/examine.h"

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

Options traceOptions(debug::TraceChoice& traced);
// `own` come first, after the file.
std::vector<OptionGroup> examineOptions(ExamineRequest& request, const Options& own);

// Loads the file and opens the device, which it returns for a caller that keeps a Target.
std::unique_ptr<Device> examine(ExamineRequest request, const Reporter& report,
                                const std::function<void(debug::Playback&)>& work);

// In false colour with a legend, or to an .exr as the numbers that they are. Notes the range.
void writeField(const debug::ValueField& field, const std::string& title, const std::filesystem::path& output);

}  // namespace kiln
