#include "cli/common_options.h"
#include "cli/terminal.h"
#include "cli/window_options.h"
#include "studio/live/live.h"

namespace kiln {

Subcommand liveCommand() {
    struct Request {
        LiveOptions live;
        DeviceChoice device;
        WindowOptions window;
        bool isDurationAuto = false;
    };
    const auto request = std::make_shared<Request>();
    LiveOptions& live = request->live;
    return {
        "live",
        "Play a file in a window, with hot reload, sliders and sound",
        {{"Options",
          {pathOption("FILE", "", "A shader or a scene", live.file, Option::Count::Required),
           {"--paused", "", "Starts paused", [&](const std::string&) { live.startsPaused = true; }}}},
         windowOptions(request->window),
         clipOptions(live.exporting, request->isDurationAuto),
         shaderOptions(live.artwork),
         qualityOptions(live.exporting),
         deviceOptions(request->device, live.artwork.kernel)},
        {"kiln live week.metal", "kiln live reveal.frag --input uTexture=photo.jpg --set 'uTime=@progress*8'"},
        [request] {
            if (request->isDurationAuto)
                takeDurationFromInputs(request->live.file, request->live.artwork, request->live.exporting);
            runLive(request->live, request->device, request->window, printDiagnostic);
            return 0;
        },
    };
}

}  // namespace kiln
