#pragma once

#include "artwork/artwork.h"
#include "artwork/export_plan.h"
#include "debug/target.h"

namespace kiln::debug {

// Plays a file as `render` would, and hands over the runs of its passes. The sound counts as the pass after the last.
class Playback {
public:
    // Its run may be examined only until it returns.
    using Visitor = std::function<void(const PassRun&)>;

    // The clip is one frame, unless the options give a duration. Fails if the file has no shader.
    Playback(Device& device, const Artwork& artwork, ExportOptions options);

    const std::filesystem::path& file() const { return artwork_.path(); }
    const Clip& clip() const { return clip_; }
    const Target& target(size_t pass);
    // The last one that has any of the user's code.
    size_t picturePass() const { return picturePass_; }
    // Fails if there is none. Case does not matter.
    size_t passNamed(const std::string& name) const;
    std::optional<size_t> soundPass() const;
    // Those that have any of the user's code.
    std::vector<size_t> userPasses() const;

    // Visits each run of a pass in the clip's frames, and `withHistory` in the earlier ones that they depend on.
    void playPictures(bool withHistory, const Visitor& visit);
    // As that, with history. A transition for which no moment was chosen is also played at other points of its
    // progress.
    void playForHazards(const Visitor& visit);
    // The same for the sound of the clip, or of one second if that is one frame, a block of samples at a time.
    void playSound(const Visitor& visit);
    // The last run of one pass by the first frame. Only a cube has faces.
    void playUpTo(size_t pass, int face, const Visitor& visit);
    // The run that begins with this sample, counted from time 0, or with that of the first frame.
    void playSample(std::optional<int64_t> sample, const Visitor& visit);

private:
    void playSamples(int64_t first, const Extent& block, const Visitor& visit);

    Device& device_;
    const Artwork& artwork_;
    bool isMomentChosen_;
    Clip clip_;
    std::vector<const Pass*> passes_;
    size_t picturePass_ = 0;
    std::map<size_t, Target> targets_;
    std::unique_ptr<ProgramSource> source_;
};

bool hasUserCode(const Pass& pass);

}  // namespace kiln::debug
