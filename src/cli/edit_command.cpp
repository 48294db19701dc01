#include "cli/common_options.h"
#include "cli/terminal.h"
#include "cli/window_options.h"
#include "studio/editor/editor.h"

namespace kiln {

Subcommand editCommand() {
    const auto request = std::make_shared<EditorOptions>();
    EditorOptions& options = *request;
    return {
        "edit",
        "Model a scene in a window",
        {{"Options",
          {pathOption("SCENE", "", "A .kiln file, which need not exist yet", options.file),
           {"-I,--include", "FOLDER", "Where else to look for the files of shapes",
            [&](const std::string& text) { options.load.includeFolders.emplace_back(text); }, Option::Count::Any},
           {"--log-frames", "", "Prints the time and size of each picture that the view shows",
            [&](Text) { options.logsFrames = true; }},
           pathOption("--log-controls", "FILE",
                      "Keeps the name and place of each control in this JSON file, for scripts",
                      options.controlsFile)}},
         windowOptions(options.window),
         {"Device", deviceChoiceOptions(options.device)}},
        {"kiln edit mug.kiln"},
        [request] {
            runEditor(*request, printDiagnostic);
            return 0;
        },
    };
}

}  // namespace kiln
