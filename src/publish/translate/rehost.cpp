#include "publish/translate/rehost.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/text.h"
#include "dialect/glsl/program_builder.h"
#include "dialect/outline.h"
#include "glsl/library.h"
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
          values_(program, pass, options.textures, options.supplied),
          tree_(options.isCrossed ? glsl::parseCompiled(plainWebGlShader(pass)) : glsl::parseCompiled(pass.glsl)),
          edits_(tree_) {
        for (const TextureUse& use : pass.textures) {
            if (!options.textures.contains(use.name)) continue;
            renamings_[options.isCrossed ? fmt::format("host_texture{}", use.slot) : use.name] =
                options.textures.at(use.name);
        }
        if (!isNative()) renamings_.insert({{"main", "host_pixel"}, {"gl_FragCoord", "host_FragCoord"}});
    }

    Rehosted run() {
        for (size_t at = 0; at < tree_.tokens.size(); ++at) {
            const std::string& word = tree_.tokens[at].text;
            if (tree_.tokens[at].isName() && renamed(word) != word) edits_.replace(at, renamed(word));
        }
        glsl::Words roots = initializedGlobals(tree_);
        roots.insert(isNative() ? options_.nativeEntry : "main");
        if (!isNative()) result_.definitions = "vec4 host_FragCoord;\n";
        for (const glsl::Node* definition : definitionsReachedFrom(tree_, roots)) add(*definition);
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

    std::string renamed(const std::string& name) const {
        if (const auto known = renamings_.find(name); known != renamings_.end()) return known->second;
        // Kiln's own names must be free, so that Kiln can run the translation too.
        if (name.starts_with("kiln_")) return "host_" + name.substr(name.find('_') + 1);
        const bool isTaken =
            isShadertoysOwn(name) || name == "mainImage" || name == "mainSound" || name == "transition";
        return isTaken && !isNative() ? "my_" + name : name;
    }

    std::string printed(glsl::TokenRange range) { return comments_.withComments(glsl::print(edits_.tokens(range))); }

    std::string valueOf(const Uniform& uniform) {
        const Parameter* parameter = parameterFeeding(program_, uniform);
        ValueType type = uniform.type;
        if (parameter && parameter->type.scalar == Scalar::Bool && !options_.isCrossed) type.scalar = Scalar::Bool;
        return values_.valueOf(uniform, type);
    }

    // GLSL ES starts a global only with a constant.
    bool varies(glsl::TokenRange initializer) const {
        for (size_t at = initializer.begin; at < initializer.end; ++at) {
            const glsl::Symbol* used = tree_.symbolAt(at);
            if (used && used->kind != glsl::Symbol::Kind::Structure && used->storage != glsl::Storage::Const)
                return true;
        }
        return false;
    }

    void add(const glsl::Node& definition) {
        if (definition.kind == glsl::Node::Kind::Function) {
            result_.definitions +=
                (result_.definitions.ends_with("\n\n") ? "" : "\n") + printed(definition.range) + "\n";
            return;
        }
        for (const size_t child : definition.children) {
            const glsl::Node& qualifier = tree_.nodes[child];
            const glsl::Token& word = tree_.tokens[qualifier.token];
            if (word == "layout" || word == "uniform" || word == "out") edits_.erase(qualifier.range);
        }
        const std::vector<const glsl::Symbol*> symbols = tree_.globalsOf(definition);
        if (symbols.back()->storage == glsl::Storage::Uniform) return addUniform(definition, symbols);
        for (const glsl::Symbol* symbol : symbols) {
            if (symbol->storage == glsl::Storage::Out) result_.output = renamed(symbol->name);
            if (symbol->storage == glsl::Storage::Const || !varies(symbol->initializer)) continue;
            movedInitializers_ += fmt::format("    {} = {};\n", renamed(symbol->name),
                                              trim(glsl::print(edits_.tokens(symbol->initializer)).text()));
            edits_.erase({symbol->initializer.begin - 1, symbol->initializer.end});
        }
        result_.definitions += printed(definition.range);
    }

    void addUniform(const glsl::Node& definition, const std::vector<const glsl::Symbol*>& symbols) {
        const std::string& name = symbols.back()->name;
        if (symbols.back()->type.starts_with("sampler") || (isNative() && isShadertoysOwn(name))) return;
        for (const glsl::Symbol* symbol : symbols) declared_.insert(symbol->name);

        const Uniform* uniform = findNamed(pass_.uniforms, name);
        const Parameter* parameter = uniform ? parameterFeeding(program_, *uniform) : nullptr;
        if (!parameter || symbols.size() > 1 || formulaOf(*parameter) || options_.supplied.contains(parameter->name)) {
            result_.definitions += printed(definition.range);
            return;
        }
        // A parameter gets its value where it is declared, which is where people will look to change it.
        settled_.insert(name);
        ValueType type = uniform->type;
        if (parameter->type.scalar == Scalar::Bool) type.scalar = Scalar::Bool;
        std::string note = parameter->description;
        if (parameter->range) note += fmt::format(" ({} to {})", parameter->range->min, parameter->range->max);
        result_.definitions += fmt::format("{} {}{} = {};{}\n", glsl::glslName(type), renamed(name),
                                           type.arrayLength > 0 ? fmt::format("[{}]", type.arrayLength) : "",
                                           valueOf(*uniform), note.empty() ? "" : "  // " + CommentCarrier::safe(note));
    }

    const Program& program_;
    const Pass& pass_;
    const RehostOptions& options_;
    CommentCarrier comments_;
    Renamings renamings_;
    UniformCode values_;
    glsl::SyntaxTree tree_;
    glsl::Edits edits_;
    Rehosted result_;
    // The uniforms that have been declared, and those that need no more than that.
    std::set<std::string> declared_;
    std::set<std::string> settled_;
    std::string movedInitializers_;
};

}  // namespace

Rehosted rehost(const Program& program, const Pass& pass, const RehostOptions& options) {
    return Rehoster(program, pass, options).run();
}

}  // namespace kiln
