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
           {"-I,--include", "FOLDER", "Another folder to search for the meshes, SVGs and code of shapes",
            [&](const std::string& text) { options.load.includeFolders.emplace_back(text); }, Option::Count::Any},
           {"--log-frames", "", "Prints the time and size of each picture that the view shows",
            [&](Text) { options.logsFrames = true; }},
           pathOption("--log-controls", "FILE",
                      "Writes the name and position of each control to this JSON file, for scripts",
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
