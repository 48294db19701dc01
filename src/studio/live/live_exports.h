#pragma once

#include "studio/export_panel.h"
#include "studio/live/viewport.h"

namespace kiln {

// What can be taken away from the live view: the file's new defaults, a command, a still or a video.
class LiveExports {
public:
    LiveExports(const LiveOptions& options, DeviceChoice device, LiveSession& session, const Viewport& viewport,
                ui::Toast& toast);

    void saveDefaults();
    void copyCommand();
    // Under a name that no file has.
    void exportAs(bool isVideo);
    bool isBusy() const { return exporter_.isBusy(); }

    // Into the ImGui window that is open.
    void draw();

    ExportForm form;

private:
    ExportOptions exportOptions() const;
    void startExport();

    DeviceChoice device_;
    LiveSession& session_;
    const Viewport& viewport_;
    ui::Toast& toast_;
    Exporter exporter_;
};

}  // namespace kiln
