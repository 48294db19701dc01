#include "cli/common_options.h"
#include "cli/terminal.h"
#include "cli/values.h"
#include "cli/window_options.h"
#include "core/text.h"
#include "studio/live/live.h"

namespace kiln {
namespace {

OscAddress readOscAddress(const std::string& text) {
    const size_t colon = text.rfind(':');
    const std::string port = text.substr(colon + 1);
    if (!parseNumber(port)) failUsage("takes a port, such as 9000, or an address and a port, such as 0.0.0.0:9000");
    OscAddress address{.port = static_cast<int>(readInteger(port, 0, 65535))};
    if (colon != std::string::npos) address.host = replaceAll(replaceAll(text.substr(0, colon), "[", ""), "]", "");
    return address;
}

OptionGroup controllerOptions(LiveOptions& live) {
    return {"Controllers",
            {{"--osc", "PORT", "Listens for OSC on this local port; ADDRESS:PORT listens on another address",
              [&](const std::string& text) { live.osc = readOscAddress(text); }},
             {"--midi", "", "Listens for MIDI even if the file has no @midi line",
              [&](const std::string&) { live.usesMidi = true; }},
             {"--microphone", "", "Follows the default recording device in place of a soundtrack",
              [&](const std::string&) { live.artwork.hasMicrophone = true; }}}};
}

}  // namespace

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
         controllerOptions(live),
         clipOptions(live.exporting, request->isDurationAuto),
         shaderOptions(live.artwork),
         timelineOptions(live.artwork),
         qualityOptions(live.exporting),
         deviceOptions(request->device, live.artwork.kernel)},
        {"kiln live week.metal", "kiln live reveal.frag --input uTexture=photo.jpg --set 'uTime=@progress*8'"},
        [request] {
            if (request->live.artwork.hasMicrophone && !request->live.artwork.audio.empty())
                failUsage("--microphone and --audio are both soundtracks; give one");
            if (request->isDurationAuto)
                takeDurationFromInputs(request->live.file, request->live.artwork, request->live.exporting);
            runLive(request->live, request->device, request->window, printDiagnostic);
            return 0;
        },
    };
}

}  // namespace kiln
