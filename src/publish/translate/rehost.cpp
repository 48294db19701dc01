#include "publish/translate/rehost.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/text.h"
#include "dialect/glsl/definitions.h"
#include "dialect/glsl/program_builder.h"
#include "publish/translate/webgl_shader.h"

namespace kiln {
namespace {

bool isShadertoysOwn(const std::string& name) {
    static const std::set<std::string> names = {
        "iResolution", "iTime",        "iTimeDelta",         "iFrame",    "iFrameRate", "iSampleRate", "iMouse",
        "iDate",       "iChannelTime", "iChannelResolution", "iChannel0", "iChannel1",  "iChannel2",   "iChannel3"};
    return names.contains(name);
}

// Finds the comments that stood above and beside each line in the author's file.
class CommentCarrier {
public:
    explicit CommentCarrier(const Program& program) : files_(program.files) {}

    std::string withComments(const GlslText& code) {
        std::string text;
        int number = 0;
        for (const std::string_view line : split(trim(code.text()), '\n')) {
            const Location origin = code.origin(++number);
            const std::vector<std::string_view>& lines = linesOf(origin.file);
            std::string beside;
            if (origin.line > 0 && origin.line <= std::ssize(lines) && seen_.emplace(origin.file, origin.line).second) {
                const std::string_view indent = line.substr(0, line.find_first_not_of(' '));
                for (int above = firstCommentLine(lines, origin.line); above < origin.line; ++above) {
                    text += fmt::format("{}{}\n", indent, safe(lines[above - 1]));
                }
                const size_t comment = origin.lineText.find("//");
                if (comment != std::string::npos) beside = "  " + safe(origin.lineText.substr(comment));
            }
            text += fmt::format("{}{}\n", line, beside);
        }
        return text;
    }

    // A final backslash would take the next line into the comment.
    static std::string safe(std::string_view comment) {
        return printable(trim(comment)) + (trim(comment).ends_with('\\') ? "." : "");
    }

private:
    const std::vector<std::string_view>& linesOf(const std::string& file) {
        const auto [known, isNew] = lines_.try_emplace(file);
        if (isNew && std::ranges::count(files_, std::filesystem::path(file)) > 0) {
            known->second = split(texts_[file] = readSource(file).text, '\n');
        }
        return known->second;
    }

    const std::vector<std::filesystem::path>& files_;
    std::map<std::string, std::string> texts_;
    std::map<std::string, std::vector<std::string_view>> lines_;
    std::set<std::pair<std::string, int>> seen_;
};

class Rehoster {
public:
    Rehoster(const Program& program, const Pass& pass, const RehostOptions& options)
        : program_(program),
          pass_(pass),
          options_(options),
          comments_(program),
          renamings_(options.renamings),
          values_(program, pass, options.textures, options.supplied) {
        if (options.isCrossed) crossed_.append(plainWebGlShader(pass));
        for (const TextureUse& use : pass.textures) {
            if (!options.textures.contains(use.name)) continue;
            renamings_[options.isCrossed ? fmt::format("host_texture{}", use.slot) : use.name] =
                options.textures.at(use.name);
        }
        if (!isNative()) renamings_.insert({{"main", "host_pixel"}, {"gl_FragCoord", "host_FragCoord"}});
    }

    Rehosted run() {
        std::vector<Definition> definitions = splitDefinitions(code().text());
        std::vector<std::string> roots = {isNative() ? options_.nativeEntry : "main"};
        for (const Definition& each : definitions) {
            if (!each.isFunction && each.mentions("=")) roots.push_back(each.name);
        }
        const std::set<std::string> reached = namesReachedFrom(definitions, roots);
        if (!isNative()) result_.definitions = "vec4 host_FragCoord;\n";
        for (Definition& each : definitions) {
            const bool declaresSeveral = !each.isFunction && !each.isPrototype() && each.mentions(",");
            if (reached.contains(each.name) || declaresSeveral) add(each);
        }
        for (const Uniform& uniform : pass_.uniforms) {
            const std::string root = uniform.name.substr(0, uniform.name.find_first_of(".["));
            if (!declared_.contains(options_.isCrossed ? "host_uniforms" : root) || settled_.contains(root)) continue;
            const std::string place = options_.isCrossed ? "host_uniforms." + renamed(root) : renamed(root);
            result_.setup += fmt::format("    {}{} = {};\n", place, uniform.name.substr(root.size()), valueOf(uniform));
        }
        result_.setup += movedInitializers_;
        result_.definitions += values_.definitions();
        return result_;
    }

private:
    bool isNative() const { return !options_.nativeEntry.empty(); }
    const GlslText& code() const { return options_.isCrossed ? crossed_ : pass_.glsl; }

    std::string renamed(const std::string& name) const {
        if (const auto known = renamings_.find(name); known != renamings_.end()) return known->second;
        // Kiln's own names must be free, so that Kiln can run the translation too.
        if (name.starts_with("kiln_")) return "host_" + name.substr(name.find('_') + 1);
        const bool isTaken =
            isShadertoysOwn(name) || name == "mainImage" || name == "mainSound" || name == "transition";
        return isTaken && !isNative() ? "my_" + name : name;
    }

    std::string printed(std::span<const glsl::Token> original) {
        glsl::Tokens tokens(original.begin(), original.end());
        for (glsl::Token& token : tokens) token.text = renamed(token.text);
        return comments_.withComments(glsl::print(tokens, code()));
    }

    std::string valueOf(const Uniform& uniform) {
        const Parameter* parameter = parameterFeeding(program_, uniform);
        ValueType type = uniform.type;
        if (parameter && parameter->type.scalar == Scalar::Bool && !options_.isCrossed) type.scalar = Scalar::Bool;
        return values_.valueOf(uniform, type);
    }

    void add(Definition& definition) {
        glsl::Tokens& tokens = definition.tokens;
        if (definition.isFunction) {
            variables_.insert(definition.name);
            result_.definitions += (result_.definitions.ends_with("\n\n") ? "" : "\n") + printed(tokens) + "\n";
            return;
        }
        if (tokens[0] == "precision") return;
        if (tokens[0] == "layout") tokens.erase(tokens.begin(), std::ranges::find(tokens, ")", &glsl::Token::text) + 1);
        const bool isUniform = tokens[0] == "uniform";
        if (tokens[0] == "out") result_.output = renamed(definition.name);
        if (isUniform || tokens[0] == "out") tokens.erase(tokens.begin());
        if (!definition.mentions("const") && !definition.mentions("struct")) variables_.insert(definition.name);
        if (isUniform) return addUniform(definition);

        // GLSL ES starts a global only with a constant.
        const auto equals = std::ranges::find(tokens, "=", &glsl::Token::text);
        const auto varies = [&](const glsl::Token& token) { return variables_.contains(token.text); };
        const bool isAlone = glsl::findOutsideBrackets(tokens, 0, {","}) == tokens.size();
        if (isAlone && std::any_of(equals, tokens.end(), varies) && !definition.mentions("const")) {
            movedInitializers_ += fmt::format("    {} {}", renamed(definition.name), printed({equals, tokens.end()}));
            tokens.erase(equals, tokens.end() - 1);
        }
        result_.definitions += printed(tokens);
    }

    void addUniform(const Definition& definition) {
        const auto isSampler = [](const glsl::Token& token) {
            return token == "sampler2D" || token == "sampler3D" || token == "samplerCube";
        };
        if (std::ranges::any_of(definition.tokens, isSampler) || (isNative() && isShadertoysOwn(definition.name)))
            return;
        for (const glsl::Token& token : definition.tokens) declared_.insert(token.text);

        const Uniform* uniform = findNamed(pass_.uniforms, definition.name);
        const Parameter* parameter = uniform ? parameterFeeding(program_, *uniform) : nullptr;
        if (!parameter || definition.mentions(",") || definition.mentions("=") ||
            !std::holds_alternative<Numbers>(parameter->value) || options_.supplied.contains(parameter->name)) {
            result_.definitions += printed(definition.tokens);
            return;
        }
        // A parameter gets its value where it is declared, which is where people will look to change it.
        settled_.insert(definition.name);
        ValueType type = uniform->type;
        if (parameter->type.scalar == Scalar::Bool) type.scalar = Scalar::Bool;
        std::string note = parameter->description;
        if (parameter->range) note += fmt::format(" ({} to {})", parameter->range->min, parameter->range->max);
        result_.definitions += fmt::format("{} {}{} = {};{}\n", glsl::glslName(type), renamed(definition.name),
                                           type.arrayLength > 0 ? fmt::format("[{}]", type.arrayLength) : "",
                                           valueOf(*uniform), note.empty() ? "" : "  // " + CommentCarrier::safe(note));
    }

    const Program& program_;
    const Pass& pass_;
    const RehostOptions& options_;
    CommentCarrier comments_;
    Renamings renamings_;
    UniformCode values_;
    GlslText crossed_;
    Rehosted result_;
    // The words of the uniforms' declarations, and the uniforms that need no more than that.
    std::set<std::string> declared_;
    std::set<std::string> settled_;
    // Globals and functions that a constant expression cannot use.
    std::set<std::string> variables_;
    std::string movedInitializers_;
};

}  // namespace

Rehosted rehost(const Program& program, const Pass& pass, const RehostOptions& options) {
    return Rehoster(program, pass, options).run();
}

}  // namespace kiln
