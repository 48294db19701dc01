#pragma once

#include "artwork/artwork.h"
#include "artwork/export_plan.h"
#include "cli/subcommand.h"
#include "device/choose.h"

// Options that several commands share. Each writes to the object given, which must outlive it.
namespace kiln {

Option pathOption(std::string names, std::string valueName, std::string help, std::filesystem::path& path,
                  Option::Count count = Option::Count::Optional);

// For a command to which some of a group's options do not apply.
OptionGroup without(OptionGroup group, const std::vector<std::string>& names);

// How the file is read, and its settings and inputs.
OptionGroup shaderOptions(ArtworkOptions& artwork);
// How music is followed, and lettering.
OptionGroup timelineOptions(ArtworkOptions& artwork);
// A turntable takes 10 seconds, unless the command knows the length of its clip.
OptionGroup sceneOptions(scene::SceneOptions& options);
Option pruneOption(scene::Pruning& pruning);
// Size, time, rate and pointer.
OptionGroup clipOptions(ExportOptions& options, bool& isDurationAuto);
// Does what --duration auto asks.
void takeDurationFromInputs(const std::filesystem::path& file, const ArtworkOptions& artwork, ExportOptions& options);
OptionGroup qualityOptions(ExportOptions& options);
OptionGroup encodingOptions(ExportOptions& options);
// Which device, without how it computes.
Options deviceChoiceOptions(DeviceChoice& device);
OptionGroup deviceOptions(DeviceChoice& device, KernelOptions& kernel);

}  // namespace kiln
