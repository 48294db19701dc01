#pragma once

#include "studio/export_panel.h"
#include "studio/live/live_session.h"
#include "studio/widgets.h"

namespace kiln {

// Whether the preview runs at the size of the export, as a simulation must.
bool keepsExportSize(const LiveSession& session);

// The buttons for the shape and size of the picture and of exports. In a narrow window they are one menu.
void drawShapeBar(const LiveSession& session, ExportForm& form, ui::Toast& toast, bool& fillsView);

}  // namespace kiln
