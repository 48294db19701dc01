#include <algorithm>

#include "glsl/lexer.h"
#include "publish/port/text_layout.h"

namespace kiln::port {
namespace {

using Role = glsl::WrittenToken::Role;

// One or more uses of macros that follow each other, with the tokens that they expand to.
struct MacroRun {
    glsl::TokenRange tokens;
    std::vector<size_t> written;
    bool isWrittenOut = false;
};

class PatchApplier {
public:
    PatchApplier(const Patch& patch, const glsl::Transcript& transcript, glsl::Words laterNames)
        : patch_(patch), tokens_(patch.tokens()), transcript_(transcript), codeNames_(std::move(laterNames)) {
        findMacros();
        findRuns();
        for (const Destination destination : {Destination::Body, Destination::EntryPoint}) {
            for (size_t at = 0; at + 1 < tokens_.size(); ++at) {
                if (patch.destinationOf(at) == destination)
                    expected_ += changed(tokens_[at].text, patch.changeOf(at)) + " ";
            }
        }
        codeNames_.merge(namesIn(expected_));
    }

    PatchedText run() {
        chooseChangesOfMacros();
        if (PatchedText text = layOut(); expandsAsItShould(text)) return text;
        for (MacroRun& run : runs_) run.isWrittenOut = true;
        return layOut();
    }

private:
    // Of the directive that begins at this written token.
    const std::string& macroNameAt(size_t hash) const { return transcript_[hash + 2].token.text; }
    bool startsDefinition(size_t at) const {
        return transcript_[at].role == Role::Macro && transcript_[at].token.startsLine;
    }

    void findMacros() {
        glsl::Words* names = nullptr;
        for (size_t at = 0; at < transcript_.size(); ++at) {
            if (startsDefinition(at)) names = &macros_[macroNameAt(at)];
            if (names && transcript_[at].role == Role::Macro) names->insert(transcript_[at].token.text);
        }
    }

    void findRuns() {
        size_t next = 0;
        size_t begin = 0;
        for (size_t at = 0; at < tokens_.size(); ++at) {
            const glsl::Token& token = tokens_[at];
            const bool isEnd = at + 1 == tokens_.size();
            if (!isEnd && (token.isFromMacro || token.isMacroArgument || token.spelling <= next)) continue;
            const size_t own = isEnd ? transcript_.size() : token.spelling - 1;
            MacroRun run{{begin, at}};
            for (; next < own; ++next) {
                if (transcript_[next].role == Role::Code) run.written.push_back(next);
            }
            if (!run.tokens.empty()) runs_.push_back(std::move(run));
            if (!isEnd) plain_[own] = at;
            next = own + 1;
            begin = at + 1;
        }
    }

    glsl::Words macrosUsedBy(const MacroRun& run) const {
        glsl::Words used;
        std::vector<std::string> pending;
        pending.reserve(run.written.size());
        for (const size_t at : run.written) pending.push_back(transcript_[at].token.text);
        while (!pending.empty()) {
            const auto macro = macros_.find(pending.back());
            pending.pop_back();
            if (macro != macros_.end() && used.insert(macro->first).second)
                pending.insert(pending.end(), macro->second.begin(), macro->second.end());
        }
        return used;
    }

    // What is put round a whole run goes round the use, and not into the macro.
    Change changeWithin(const MacroRun& run, size_t at) const {
        Change change = patch_.changeOf(at);
        if (at == run.tokens.begin) change.before.clear();
        if (at + 1 == run.tokens.end) change.after.clear();
        return change;
    }

    bool canStayAsWritten(const MacroRun& run) const {
        for (size_t at = run.tokens.begin; at < run.tokens.end; ++at) {
            const glsl::Token& token = tokens_[at];
            if (token.spelling == 0 || patch_.destinationOf(at) != patch_.destinationOf(run.tokens.begin)) return false;
            const Change change = changeWithin(run, at);
            const bool isPasted = transcript_[token.spelling - 1].token.text != token.text;
            // Only round brackets keep a comma within a macro's argument.
            const bool splitsArgument =
                token.isMacroArgument && changed("", change).find_first_of("{<") != std::string::npos;
            if ((isPasted && change != Change()) || splitsArgument) return false;
        }
        return !run.written.empty() && std::ranges::none_of(macrosUsedBy(run), [&](const std::string& name) {
            return codeNames_.contains(name);
        });
    }

    bool isKept(const MacroRun& run) const {
        return !run.isWrittenOut && patch_.destinationOf(run.tokens.begin) != Destination::Nowhere;
    }

    void chooseChangesOfMacros() {
        std::map<size_t, std::map<Change, int>> votes;
        for (MacroRun& run : runs_) {
            run.isWrittenOut = !canStayAsWritten(run);
            for (size_t at = run.tokens.begin; at < run.tokens.end && isKept(run); ++at)
                ++votes[tokens_[at].spelling - 1][changeWithin(run, at)];
        }
        for (const auto& [written, changes] : votes)
            chosen_[written] =
                std::ranges::max_element(changes, {}, [](const auto& vote) { return vote.second; })->first;
        for (MacroRun& run : runs_) {
            for (size_t at = run.tokens.begin; at < run.tokens.end && isKept(run); ++at)
                run.isWrittenOut = chosen_.at(tokens_[at].spelling - 1) != changeWithin(run, at);
        }
    }

    Change chosenChangeOf(size_t written) const {
        const auto found = chosen_.find(written);
        return found == chosen_.end() ? Change() : found->second;
    }

    void writeOut(TextLayout& layout, const MacroRun& run) const {
        for (size_t begin = run.tokens.begin, end = begin; begin < run.tokens.end; begin = end) {
            const Destination destination = patch_.destinationOf(begin);
            while (end < run.tokens.end && patch_.destinationOf(end) == destination) ++end;
            if (begin == run.tokens.begin && !run.written.empty()) {
                layout.write(run.written.front(), destination, patch_.text({begin, end}), false);
            } else {
                layout.append(destination, " " + patch_.text({begin, end}) + " ");
            }
        }
    }

    void writePartOf(TextLayout& layout, const MacroRun& run, size_t written) const {
        if (run.isWrittenOut) return written == run.written.front() ? writeOut(layout, run) : layout.skip(written);
        Change change = chosenChangeOf(written);
        if (written == run.written.front()) change.before.insert(0, patch_.changeOf(run.tokens.begin).before);
        if (written == run.written.back()) change.after += patch_.changeOf(run.tokens.end - 1).after;
        layout.write(written, patch_.destinationOf(run.tokens.begin), changed(transcript_[written].token.text, change),
                     change.joinsLeft);
    }

    PatchedText layOut() const {
        glsl::Words keptMacros;
        std::map<size_t, const MacroRun*> runOfWritten;
        // Those that Kiln has added to the shader, by the token that follows them.
        std::map<size_t, const MacroRun*> added;
        for (const MacroRun& run : runs_) {
            if (isKept(run)) keptMacros.merge(macrosUsedBy(run));
            for (const size_t written : run.written) runOfWritten[written] = &run;
            if (run.written.empty()) added[run.tokens.end] = &run;
        }
        TextLayout layout(transcript_);
        bool isMacroKept = false;
        for (size_t written = 0; written < transcript_.size(); ++written) {
            const auto& [token, role] = transcript_[written];
            if (startsDefinition(written)) isMacroKept = keptMacros.contains(macroNameAt(written));
            if (const auto run = runOfWritten.find(written); run != runOfWritten.end()) {
                writePartOf(layout, *run->second, written);
            } else if (const auto plain = plain_.find(written); plain != plain_.end()) {
                if (added.contains(plain->second)) writeOut(layout, *added.at(plain->second));
                const Change& change = patch_.changeOf(plain->second);
                layout.write(written, patch_.destinationOf(plain->second), changed(token.text, change),
                             change.joinsLeft);
            } else {
                const Change change = chosenChangeOf(written);
                layout.write(written, role == Role::Macro && isMacroKept ? Destination::Body : Destination::Nowhere,
                             changed(token.text, change), change.joinsLeft);
            }
        }
        return layout.finish();
    }

    // A change can mean something else within a macro, as when a name that it brings is one of the parameters.
    bool expandsAsItShould(const PatchedText& text) const {
        try {
            const auto file = std::make_shared<const SourceFile>(SourceFile{.text = text.body + text.entryPoint});
            return std::ranges::equal(glsl::preprocess({file}).tokens, withoutComments(glsl::lexAt(expected_, {})), {},
                                      &glsl::Token::text, &glsl::Token::text);
        } catch (const Error&) {
            return false;
        }
    }

    static glsl::Tokens withoutComments(glsl::Tokens tokens) {
        std::erase_if(tokens, [](const glsl::Token& token) { return token.kind == glsl::Token::Kind::Comment; });
        return tokens;
    }

    const Patch& patch_;
    const glsl::Tokens& tokens_;
    const glsl::Transcript& transcript_;
    glsl::Words codeNames_;
    // All that is kept, with the changes made and macros expanded.
    std::string expected_;
    // The words of each macro's definitions.
    std::map<std::string, glsl::Words> macros_;
    std::vector<MacroRun> runs_;
    // By written token: the token that it is, if no macro is involved, or else the change that its uses agree on.
    std::map<size_t, size_t> plain_;
    std::map<size_t, Change> chosen_;
};

}  // namespace

PatchedText applyPatch(const Patch& patch, const glsl::Transcript& transcript, glsl::Words laterNames) {
    return PatchApplier(patch, transcript, std::move(laterNames)).run();
}

}  // namespace kiln::port
