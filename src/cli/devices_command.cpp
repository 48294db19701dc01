#include "cli/subcommand.h"
#include "cli/terminal.h"
#include "device/choose.h"

namespace kiln {
namespace {

int printDevices() {
    const std::vector<DeviceInfo> devices = listDevices();
    for (const DeviceInfo& device : devices) {
        fmt::print("{:<10}{} ({}{}){}\n", device.id, device.name, device.isGpu ? "GPU" : "CPU",
                   device.hasDoubles ? "" : ", no double precision",
                   &device == &devices.front() ? ", the default" : "");
    }
    for (const std::string& reason : listUnusableDevices()) printDiagnostic({Severity::Note, reason});
    return 0;
}

}  // namespace

Subcommand devicesCommand() {
    return {"devices", "List what --device can choose", {}, {"kiln devices"}, printDevices};
}

}  // namespace kiln
