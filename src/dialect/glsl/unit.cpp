#include "dialect/glsl/unit.h"

#include <algorithm>
#include <map>

#include "core/named.h"
#include "core/text.h"
#include "dialect/embedded.h"

namespace kiln::glsl {
namespace {

constexpr std::string_view renamedMark = "_kiln";
constexpr int maxNesting = 256;

using Words = std::set<std::string, std::less<>>;

// The words after "[section]" in words.txt.
Words wordsOf(std::string_view section) {
    Words words;
    bool isInside = false;
    for (std::string_view line : split(embedded::words_txt, '\n')) {
        if (line.starts_with('[')) isInside = line == fmt::format("[{}]", section);
        while (isInside && !line.empty() && !line.starts_with('#') && !line.starts_with('['))
            words.emplace(takeWord(line));
    }
    return words;
}

bool isQualifier(const Token& token) {
    static const Words qualifiers = wordsOf("qualifiers");
    return qualifiers.contains(token.text);
}

std::string spell(std::span<const Token> tokens) {
    std::string text;
    for (const Token& token : tokens) text += token.text + " ";
    return text;
}

void checkNesting(const Tokens& tokens, const GlslText& origins) {
    int depth = 0;
    for (const Token& token : tokens) {
        depth += token == "(" || token == "[" || token == "{"   ? 1
                 : token == ")" || token == "]" || token == "}" ? -1
                                                                : 0;
        if (depth > maxNesting) failAt(origins.origin(token.line), "brackets nest more than {} deep", maxNesting);
    }
}

// A uniform block becomes loose uniforms, or a structure if it has a name of its own, so that all can share one block.
Tokens withoutUniformBlocks(const Tokens& tokens) {
    Tokens loose;
    for (size_t at = 0; at < tokens.size(); ++at) {
        loose.push_back(tokens[at]);
        if (tokens[at] != "uniform" || at + 2 >= tokens.size() || tokens[at + 2] != "{") continue;
        const size_t close = findOutsideBrackets(tokens, at + 3, {"}"});
        if (close + 1 >= tokens.size() || tokens[close + 1] != ";") {
            if (tokens[at + 1] != "struct") loose.push_back({"struct", tokens[at].line});
            continue;
        }
        for (at += 3; at < close; ++at) {
            loose.push_back(tokens[at]);
            if (tokens[at] == ";" && at + 1 < close) loose.push_back({"uniform", tokens[at + 1].line});
        }
        ++at;
    }
    return loose;
}

// Reads the declarations outside functions. What the compiler must not see of them is blanked out.
class GlobalReader {
public:
    GlobalReader(Tokens& tokens, const GlslText& origins) : tokens_(tokens), origins_(origins) {}

    std::vector<Declaration> read() {
        while (at_ < tokens_.size()) readOne();
        return std::move(found_);
    }

    // From each function's opening brace to its closing one.
    const std::vector<std::pair<size_t, size_t>>& bodies() const { return bodies_; }

private:
    bool isAt(std::string_view text) const { return at_ < tokens_.size() && tokens_[at_] == text; }
    bool isAtName() const { return at_ < tokens_.size() && isIdentifier(tokens_[at_].text); }

    // Steps past the bracket that closes the one here, and returns what is between.
    std::span<Token> takeBracketed(std::string_view closer) {
        const size_t begin = at_ + 1;
        const size_t end = findOutsideBrackets(tokens_, begin, {closer});
        at_ = std::min(end + 1, tokens_.size());
        return std::span(tokens_).subspan(begin, end - begin);
    }

    void blankFrom(size_t begin) {
        for (size_t i = begin; i < at_; ++i) tokens_[i].text.clear();
    }

    Storage takeQualifiers() {
        static const std::map<std::string, Storage> storages = {{"uniform", Storage::Uniform},
                                                                {"in", Storage::In},
                                                                {"attribute", Storage::In},
                                                                {"out", Storage::Out},
                                                                {"varying", Storage::Varying}};
        Storage storage = Storage::Plain;
        while (at_ < tokens_.size() && isQualifier(tokens_[at_])) {
            const size_t begin = at_;
            const std::string word = tokens_[at_++].text;
            if (word == "layout" && isAt("(")) takeBracketed(")");
            if (storages.contains(word)) storage = storages.at(word);
            if (word != "uniform" && word != "const") blankFrom(begin);
        }
        return storage;
    }

    void readOne() {
        const size_t begin = at_;
        if (isAt("precision")) {
            at_ = std::min(findOutsideBrackets(tokens_, at_, {";"}) + 1, tokens_.size());
            return blankFrom(begin);
        }
        Declaration common{.storage = takeQualifiers()};
        if (isAt("struct")) ++at_;
        if (isAtName()) common.type = tokens_[at_++].text;
        if (isAt("{")) takeBracketed("}");
        if (isAt("[")) common.arrayLength = spell(takeBracketed("]"));
        const size_t firstFound = found_.size();
        while (isAtName() && readDeclarator(common) && isAt(",")) ++at_;
        at_ = std::max(at_, begin + 1);
        if (tokens_[begin] == "const") keepConstOnlyIfFolded(begin, firstFound);
    }

    // WebGL takes every built-in function in a constant. glslang does not, so such a constant becomes a variable.
    void keepConstOnlyIfFolded(size_t begin, size_t firstFound) {
        const auto isUnfolded = [&](const Token& token) { return unfolded_.contains(token.text); };
        if (std::ranges::none_of(std::span(tokens_).subspan(begin, at_ - begin), isUnfolded)) return;
        tokens_[begin].text.clear();
        for (size_t i = firstFound; i < found_.size(); ++i) unfolded_.insert(found_[i].name);
    }

    // False after a function, which no other declarator can follow.
    bool readDeclarator(Declaration declaration) {
        declaration.name = tokens_[at_].text;
        declaration.location = origins_.origin(tokens_[at_++].line);
        if (isAt("(")) {
            const std::span<Token> parameters = takeBracketed(")");
            declaration.storage = Storage::Function;
            declaration.parameterCount =
                parameters.size() < 2 ? 0 : static_cast<int>(std::ranges::count(parameters, ",", &Token::text)) + 1;
            for (const char* type : {"float", "vec2", "vec3", "vec4"}) {
                declaration.takesAlikeFloats |=
                    std::ranges::count(parameters, type, &Token::text) == declaration.parameterCount;
            }
            found_.push_back(std::move(declaration));
            if (const size_t begin = at_; isAt("{")) bodies_.emplace_back(begin, begin + takeBracketed("}").size());
            return false;
        }
        if (isAt("[")) declaration.arrayLength = spell(takeBracketed("]"));
        if (const size_t sign = at_; isAt("=")) {
            at_ = findOutsideBrackets(tokens_, sign, {",", ";"});
            declaration.initializer = spell(std::span(tokens_).subspan(sign + 1, at_ - sign - 1));
            if (declaration.storage == Storage::Uniform) blankFrom(sign);
        }
        found_.push_back(std::move(declaration));
        return true;
    }

    Tokens& tokens_;
    const GlslText& origins_;
    size_t at_ = 0;
    Words unfolded_ = wordsOf("unfolded functions");
    std::vector<Declaration> found_;
    std::vector<std::pair<size_t, size_t>> bodies_;
};

// SPIR-V moves declarations to the top of their function, so only here is it known that one is inside a loop. Returns
// the type of each local, by the position of its name.
std::map<size_t, std::string> findUnsetLocals(const Tokens& tokens, size_t begin, size_t end) {
    static const Words types = wordsOf("types");
    std::map<size_t, std::string> locals;
    for (size_t at = begin + 1; at + 2 < end; ++at) {
        if (tokens[at] == "struct") at = findOutsideBrackets(tokens, at + 3, {"}"});
        if (at + 2 >= end || !types.contains(tokens[at].text)) continue;
        const Token& before = tokens[at - 1];
        const bool startsStatement =
            before == ";" || before == "{" || before == "}" || (before == "(" && tokens[at - 2] == "for");
        if (!startsStatement && !isQualifier(before)) continue;
        for (size_t name = at + 1; name + 1 < end && isIdentifier(tokens[name].text);) {
            const size_t next = findOutsideBrackets(tokens, name, {",", ";", ")"});
            if (next == name + 1 && tokens[next] != ")") locals[name] = tokens[at].text;
            if (next >= end || tokens[next] != ",") break;
            name = next + 1;
        }
    }
    return locals;
}

// Where structures name their members, which may be spelt as globals are.
std::set<size_t> findFields(const Tokens& tokens) {
    std::set<size_t> fields;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] != "struct") continue;
        const size_t open = findOutsideBrackets(tokens, at, {"{", ";"});
        const size_t close = findOutsideBrackets(tokens, open + 1, {"}"});
        for (at = open + 1; at + 1 < close; ++at) {
            const bool followsType = tokens[at - 1] != ";" && tokens[at - 1] != "{";
            if (followsType && (tokens[at + 1] == ";" || tokens[at + 1] == "," || tokens[at + 1] == "["))
                fields.insert(at);
        }
    }
    return fields;
}

class Renamer {
public:
    Renamer(const std::vector<Declaration>& declarations, std::string_view suffix) {
        static const Words laterFunctions = wordsOf("later functions");
        static const Words builtIns = wordsOf("redefined functions");
        for (const Declaration& declaration : declarations) {
            const std::string& name = declaration.name;
            const bool redefines = declaration.takesAlikeFloats &&
                                   builtIns.contains(fmt::format("{}/{}", name, declaration.parameterCount));
            if (!suffix.empty() && declaration.storage != Storage::Uniform) {
                globals_[name] = name + std::string(suffix);
            } else if (declaration.storage == Storage::Function &&
                       (redefines || laterFunctions.contains(name) || newFunctions().contains(name))) {
                globals_[name] = name + std::string(renamedMark);
            }
        }
    }

    std::string rename(const std::string& name, bool isCalled, bool isMember) const {
        static const Words laterKeywords = wordsOf("later keywords");
        if (const auto global = globals_.find(name); global != globals_.end() && !isMember) return global->second;
        if (const auto modern = newFunctions().find(name); modern != newFunctions().end() && isCalled)
            return modern->second;
        if (name == "main") return "kiln_main";
        if (name == "gl_FragColor" || name == "gl_FragData") return "kiln" + name.substr(2);
        // A variable named `texture` would hide the function that texture2D has become.
        // And glslang takes any member named `length` for an array's method.
        const bool isTaken =
            laterKeywords.contains(name) || (!isCalled && (name == "texture" || (isMember && name == "length")));
        return isTaken ? name + std::string(renamedMark) : name;
    }

private:
    static const std::map<std::string, std::string>& newFunctions() {
        static const std::map<std::string, std::string> functions = [] {
            std::map<std::string, std::string> pairs;
            for (const std::string& pair : wordsOf("renamed functions"))
                pairs.emplace(split(pair, '=')[0], split(pair, '=')[1]);
            return pairs;
        }();
        return functions;
    }

    std::map<std::string, std::string> globals_;
};

}  // namespace

Unit::Unit(const GlslText& preprocessed, std::string_view suffix) {
    Tokens tokens = tokenize(preprocessed.text());
    checkNesting(tokens, preprocessed);
    std::erase_if(tokens, [](const Token& token) { return token == "lowp" || token == "mediump" || token == "highp"; });
    tokens = withoutUniformBlocks(tokens);
    GlobalReader reader(tokens, preprocessed);
    declarations_ = reader.read();
    std::map<size_t, std::string> unset;
    for (const auto& [begin, end] : reader.bodies()) unset.merge(findUnsetLocals(tokens, begin, end + 1));

    const Renamer renamer(declarations_, suffix);
    for (Declaration& declaration : declarations_) {
        declaration.compiledName = renamer.rename(declaration.name, declaration.storage == Storage::Function, false);
    }
    const std::set<size_t> fields = findFields(tokens);
    Tokens rewritten;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const auto& [text, line] = tokens[at];
        if (text.empty()) continue;
        const bool isMember = (at > 0 && tokens[at - 1] == ".") || fields.contains(at);
        if (isIdentifier(text) && !isMember) identifiers_.insert(text);
        rewritten.push_back({renamer.rename(text, at + 1 < tokens.size() && tokens[at + 1] == "(", isMember), line});
        if (unset.contains(at)) rewritten.insert(rewritten.end(), {{"=", line}, {unset[at] + "(0)", line}});
    }
    glsl_ = print(rewritten, preprocessed);
}

const Declaration* Unit::find(std::string_view name) const {
    return findNamed(declarations_, name);
}

bool Unit::hasEntry(const std::string& name) const {
    const Tokens tokens = tokenize(glsl_.text());
    if (const Token* bracket = findUnclosed(tokens))
        failAt(glsl_.origin(bracket->line), "a '{}' on this line is never closed", bracket->text);
    const std::string compiled = compiledNameOf(name);
    for (size_t at = 1; at + 1 < tokens.size(); ++at) {
        if (tokens[at] == compiled && tokens[at + 1] == "(" && isIdentifier(tokens[at - 1].text)) return true;
    }
    return find(name) != nullptr;
}

std::string compiledNameOf(const std::string& name) {
    return Renamer({}, {}).rename(name, false, false);
}

std::string withWrittenNames(std::string_view text) {
    return replaceAll(replaceAll(replaceAll(text, renamedMark, ""), "kiln_Frag", "gl_Frag"), "kiln_main", "main");
}

}  // namespace kiln::glsl
