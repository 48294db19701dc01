#pragma once

#include "studio/live/debugger/examiner.h"
#include "studio/live/debugger/listing.h"
#include "studio/live/viewport.h"

namespace kiln {

// The debugger of the live view: the shader's source, beside its picture.
class SourcePane {
public:
    SourcePane(const KernelOptions& options, Viewport& viewport)
        : viewport_(viewport), examiner_(options, Window::wake) {}

    bool isOpen = false;

    // Each picture that is shown, with or without its runs.
    void accept(std::shared_ptr<const FrameRuns> frame);
    // In every frame, open or not.
    void update();
    void draw(ui::Area area);

private:
    void choosePass();
    void acceptAnswer(Examiner::Answer answer);
    void drawBar();
    void drawStatus();
    void drawListing();
    void goToNextFinding();
    void goTo(const debug::Position& position);
    bool isCurrent(const std::shared_ptr<const FrameRuns>& frame, size_t pass) const;
    std::span<const debug::Finding> findings() const;

    Viewport& viewport_;
    std::shared_ptr<const FrameRuns> frame_;
    bool hasPicture_ = false;
    size_t pass_ = 0;
    // Of the pass that the user chose, by which it is found again after a reload.
    std::string passName_;
    std::map<std::string, std::shared_ptr<const SourceFile>> files_;
    Listing listing_;

    std::optional<debug::Watch> hovered_;
    std::optional<debug::Watch> pinned_;
    // Iterations and calls, in the order that they were chosen. They hold for the next trace too.
    std::vector<std::pair<debug::SourceLine, size_t>> choices_;
    bool showsHeat_ = false;
    size_t findingsVisited_ = 0;

    Examiner::Question asked_;
    Examiner::Answer answer_;
    std::optional<debug::LineValues> values_;
    Examiner::Question surveyAsked_;
    Examiner::Survey survey_;
    // What the viewport shows in place of the shader's own picture, and whether that has changed.
    const Picture* cover_ = nullptr;
    bool isCoverNew_ = false;
    Examiner examiner_;
};

}  // namespace kiln
