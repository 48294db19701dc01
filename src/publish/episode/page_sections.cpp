#include "publish/episode/page_sections.h"

#include <algorithm>
#include <map>

#include "core/encoding.h"
#include "core/text.h"
#include "dialect/stage_links.h"
#include "publish/embedded.h"
#include "publish/episode/excerpts.h"
#include "publish/episode/stills.h"
#include "publish/swift/sample_offsets.h"
#include "publish/translate/translate.h"
#include "publish/web/highlight.h"

namespace kiln {
namespace {

struct PageSection {
    std::string id;
    std::string heading;
    // As HTML. The author's own takes its place.
    std::string prose;
    Fields player = false;
    FieldList listings;
    FieldList videos;
    FieldList chapters;
    FieldList parameters;
    FieldList downloads;
    // As "Stage 2", above the heading.
    std::string step;
    bool hasSoundButton = false;
    bool hasAuthorsProse = false;

    bool isEmpty() const {
        return prose.empty() && !player.is_object() && listings.empty() && videos.empty() && parameters.empty() &&
               downloads.empty() && !hasSoundButton;
    }
};

std::string paragraphOf(const std::string& text) {
    return text.empty() ? "" : "<p>" + escapeMarkup(text) + "</p>";
}

Fields listingOf(const std::string& caption, std::string_view code, const std::string& file = "",
                 const std::set<int>& marked = {}) {
    return fieldsOf({{"caption", caption},
                     {"code", highlighted(code, marked)},
                     {"url", urlOfPath(file)},
                     {"hasMarks", !marked.empty()}});
}

// For the row of links to the sections.
std::string briefHeading(const PageSection& section) {
    static const std::map<std::string, std::string> brief = {{"idea", "Idea"},
                                                             {"sound", "Sound"},
                                                             {"variations", "Variations"},
                                                             {"source", "Source"},
                                                             {"running", "Run it"}};
    return brief.contains(section.id) ? brief.at(section.id) : section.heading;
}

Fields sectionFields(const PageSection& section) {
    return fieldsOf({{"id", section.id},
                     {"step", section.heading.empty() ? "" : section.step},
                     {"heading", section.heading.empty() ? section.step : section.heading},
                     {"brief", section.step.empty() ? briefHeading(section) : section.step},
                     {"prose", section.prose},
                     {"hasVideos", !section.videos.empty()},
                     {"player", section.player},
                     {"listings", section.listings},
                     {"videos", section.videos},
                     {"chapters", section.chapters},
                     {"hasChapters", !section.chapters.empty()},
                     {"parameters", section.parameters},
                     {"hasParameters", !section.parameters.empty()},
                     {"downloads", section.downloads},
                     {"hasDownloads", !section.downloads.empty()},
                     {"hasSoundButton", section.hasSoundButton}});
}

// A long expression, such as a recording, would fill the table.
std::string summaryOf(const Expression& formula) {
    constexpr size_t longest = 60;
    const std::string text = format(formula);
    return text.size() <= longest ? text : "animated";
}

// Those without which the file would not load, or would be another shader. Paths of the author's are left out.
std::string optionsToLoad(const LoadOptions& options) {
    std::string text;
    for (const auto& [option, value] :
         {std::pair("--entry", options.entry), {"--effect", options.effect}, {"--dialect", options.dialect}}) {
        if (!value.empty()) text += fmt::format(" {} {}", option, shellWord(value));
    }
    for (const std::string& macro : options.defines) text += " -D " + shellWord(macro);
    for (const StageLink& link : options.then)
        text += " --then " + shellWord(format(StageLink{link.file.filename(), link.entry}));
    return text;
}

class PageComposer {
public:
    PageComposer(const LoadedEpisode& episode, const PageMaterial& material, const Ledger& ledger)
        : episode_(episode),
          publication_(episode.publication),
          program_(episode.artwork.program()),
          material_(material),
          ledger_(ledger),
          excerpts_(episode.artwork.options().load) {}

    FieldList sections() {
        addVideos();
        sections_.push_back({"idea", "The idea"});
        addStages();
        addSound();
        sections_.push_back({"try", "Try this"});
        addParameters();
        addVariations();
        addSource();
        addRunning();
        placeProse();
        FieldList list;
        for (const PageSection& each : sections_) {
            if (!each.isEmpty()) list.push_back(sectionFields(each));
        }
        return list;
    }

private:
    std::string sourceName() const { return publication_.source.path.filename(); }

    void addVideo(PageSection& section, const char* name, const char* label, const char* poster,
                  const char* shape) const {
        if (!ledger_.has(name)) return;
        section.videos.push_back(fieldsOf({{"url", name}, {"label", label}, {"poster", poster}, {"shape", shape}}));
    }

    void addVideos() {
        PageSection& section = sections_.emplace_back(PageSection{"watch", "Watch"});
        addVideo(section, "video.mp4", "The video", finishedStillName, "wide");
        addVideo(section, "short.mp4", "The short", shortStillName, "short");
    }

    PageSection& addStage(int number, const std::string& title, const std::string& text, size_t shader,
                          const std::string& still) {
        const std::string id = fmt::format("stage-{}", number);
        const std::string step = fmt::format("Stage {}", number);
        return sections_.emplace_back(PageSection{
            .id = id,
            .heading = title,
            .prose = paragraphOf(text),
            .player = playerFields(material_, ledger_, id + "-live", shader, still, title.empty() ? step : title),
            .step = step});
    }

    void addStages() {
        for (size_t i = 0; i < publication_.stages.size(); ++i) {
            const StageFile& stage = publication_.stages[i];
            const std::string name = stage.path.filename();
            const SourceFile source = readSource(stage.path);
            addStage(stage.number, stage.title, stage.text, i + 1, stillNameOf(stage))
                .listings.push_back(listingOf(name, source.text, name, excerpts_.addStage(source)));
        }
        const Episode& episode = publication_.episode;
        if (publication_.stages.empty() && episode.finalTitle.empty()) return;
        addStage(publication_.stages.empty() ? 1 : publication_.stages.back().number + 1,
                 episode.finalTitle.empty() ? "The finished shader" : episode.finalTitle, episode.finalText, 0,
                 finishedStillName);
        if (const std::string code = excerpts_.newPictureCode(program_, publication_.source); !code.empty()) {
            sections_.back().listings.push_back(listingOf("What is new, from the finished shader", code));
        }
    }

    void addSound() {
        PageSection& section = sections_.emplace_back(PageSection{"sound", "The sound"});
        if (!program_.sound) return;
        section.prose = paragraphOf("The sound is a function of time in the same file, and follows the same sliders.");
        section.hasSoundButton = material_.shaders[0].has_value();
        if (const std::string code = excerpts_.soundCode(program_, publication_.source); !code.empty()) {
            section.listings.push_back(listingOf("The sound, from the finished shader", code));
        }
    }

    void addParameters() {
        PageSection& section = sections_.emplace_back(PageSection{"parameters", "Parameters"});
        for (const Parameter& parameter : program_.parameters) {
            const std::optional<Range>& range = parameter.range;
            section.parameters.push_back(
                fieldsOf({{"name", parameter.name},
                          {"value", hasSlider(parameter) ? replaceAll(formatValue(parameter), ",", ", ")
                                                         : summaryOf(*formulaOf(parameter))},
                          {"range", range ? fmt::format("{} to {}", range->min, range->max) : "any"},
                          {"description", parameter.description}}));
        }
    }

    void addVariations() {
        PageSection& section = sections_.emplace_back(PageSection{"variations", "More from this shader"});
        addVideo(section, "variations.mp4", "The variations", finishedStillName, "wide");
        if (section.videos.empty() || !ledger_.has("chapters.txt")) return;
        section.prose = paragraphOf("Other settings and other moments, one after another. Choose a chapter to see it.");
        const std::string chapters = readFile(ledger_.folder() / "chapters.txt", maxSourceBytes);
        for (std::string_view line : split(trim(chapters), '\n')) {
            const std::string_view clock = takeWord(line);
            double seconds = 0;
            for (const std::string_view part : split(clock, ':'))
                seconds = seconds * 60 + parseNumber(part).value_or(0);
            const size_t bracket = line.ends_with(')') ? std::min(line.rfind(" ("), line.size()) : line.size();
            section.chapters.push_back(fieldsOf({{"seconds", fmt::format("{}", seconds)},
                                                 {"clock", std::string(clock)},
                                                 {"name", std::string(line.substr(0, bracket))},
                                                 {"settings", std::string(line.substr(bracket))}}));
        }
    }

    void addSource() {
        PageSection& section = sections_.emplace_back(PageSection{"source", "The full source"});
        // A generated scene can be far longer than anyone would read, or a phone could lay out.
        constexpr size_t longestListing = size_t{1} << 20;
        if (publication_.source.text.size() <= longestListing)
            section.listings.push_back(listingOf(sourceName(), publication_.source.text, sourceName()));
        const auto offer = [&](const std::string& name, const char* label) {
            section.downloads.push_back(fieldsOf({{"url", urlOfPath(name)}, {"label", label}}));
        };
        offer(sourceName(), episode_.artwork.scene() ? "Download the scene" : "Download the shader");
        if (const std::string name = standaloneNameOf(episode_.artwork); !name.empty())
            offer(name, "Download the standalone version");
        if (ledger_.has("video.mp4")) offer("video.mp4", "Download the video");
    }

    // Empty unless it is a [[stitchable]] function that Swift can call.
    std::string swiftOfEntryPoint() const {
        const ArtworkOptions& options = episode_.artwork.options();
        if (program_.alpha != Alpha::Premultiplied || !isMetal(publication_.source, options.load)) return "";
        try {
            ArtworkOptions chosen{.load = options.load, .settings = options.settings};
            chosen.load.entry = program_.entry;
            return swiftFileOf(measuredEffectsOf(publication_.source, chosen, {.id = "cpu"}, ignoreDiagnostic),
                               sourceName());
        } catch (const Error&) {
            return "";
        }
    }

    void addRunning() {
        PageSection& section = sections_.emplace_back(PageSection{"running", "Running it in your own project"});
        const bool isMetal = program_.isSelfContainedEpisode;
        section.prose = isMetal ? embedded::running_metal_html : embedded::running_kiln_html;
        if (isMetal) {
            section.listings.push_back(listingOf(
                "Drawing it, in Swift", replaceAll(embedded::drawing_swift, "DEFAULTS", paramsAsFloats(program_))));
        }
        if (const std::string swift = swiftOfEntryPoint(); !swift.empty())
            section.listings.push_back(listingOf("Using it, in SwiftUI", swift));
        section.listings.push_back(listingOf(
            "With Kiln", fmt::format("kiln live {0}\nkiln render {0} -o video.mp4\n"
                                     "kiln translate {0} --to html -o page.html\n"
                                     "kiln translate {0} --to shadertoy -o image.glsl\n",
                                     shellWord(sourceName()) + optionsToLoad(episode_.artwork.options().load))));
    }

    // A heading that the page has puts its prose there. Any other makes a section after the one before it.
    void placeProse() {
        auto previous = std::ranges::find(sections_, "watch", &PageSection::id);
        for (const ProseSection& written : material_.prose.sections) {
            if (written.heading.empty() && written.html.empty()) continue;
            const std::optional<StageHeading> stage = readStageHeading(written.heading);
            const std::string wanted = lowerCase(written.heading.empty() ? "The idea" : written.heading);
            auto place = std::ranges::find_if(sections_, [&](const PageSection& each) {
                return stage ? each.id == fmt::format("stage-{}", stage->number) : lowerCase(each.heading) == wanted;
            });
            if (place == sections_.end()) {
                place = sections_.insert(previous + 1, {fmt::format("section-{}", sections_.size()), written.heading});
            }
            if (stage && !stage->title.empty()) place->heading = stage->title;
            if (!std::exchange(place->hasAuthorsProse, true) && !written.html.empty()) place->prose.clear();
            place->prose += written.html;
            previous = place;
        }
    }

    const LoadedEpisode& episode_;
    const Publication& publication_;
    const Program& program_;
    const PageMaterial& material_;
    const Ledger& ledger_;
    Excerpts excerpts_;
    std::vector<PageSection> sections_;
};

}  // namespace

FieldList composeSections(const LoadedEpisode& episode, const PageMaterial& material, const Ledger& ledger) {
    return PageComposer(episode, material, ledger).sections();
}

Fields playerFields(const PageMaterial& material, const Ledger& ledger, const std::string& figure, size_t shader,
                    const std::string& still, const std::string& alt) {
    return fieldsOf({{"figure", figure},
                     {"program", material.shaders[shader] ? fmt::format("shader-{}", shader) : ""},
                     {"film", shader == 0 && !material.shaders[0] && ledger.has("video.mp4") ? "video.mp4" : ""},
                     {"aspect", false},
                     {"still", still},
                     {"alt", alt}});
}

}  // namespace kiln
