#include "language/lsp/scene_answers.h"

#include <algorithm>

#include "core/named.h"
#include "language/lsp/cursor.h"
#include "language/lsp/json_outline.h"
#include "language/lsp/vocabulary.h"
#include "scene/file/schema.h"

namespace kiln::language {
namespace {

// Every part of the schema that speaks of one value.
using Schemas = std::vector<const Json*>;

constexpr int deepestOutline = 24;

const Json& wholeSchema() {
    static const Json schema = Json::parse(scene::sceneSchema());
    return schema;
}

const Json* memberOf(const Json& object, std::string_view key) {
    const auto found = object.is_object() ? object.find(key) : object.end();
    return found == object.end() ? nullptr : &*found;
}

const Json* firstWith(const Schemas& schemas, std::string_view key) {
    const auto found = std::ranges::find_if(schemas, [&](const Json* schema) { return memberOf(*schema, key); });
    return found == schemas.end() ? nullptr : memberOf(**found, key);
}

std::string descriptionIn(const Schemas& schemas) {
    const Json* description = firstWith(schemas, "description");
    return description ? description->get<std::string>() : "";
}

class SceneAnswers : public Answers {
public:
    explicit SceneAnswers(Document document) : document_(std::move(document)), entries_(outlineOf(document_.text())) {
        for (const JsonEntry& entry : entries_) {
            if (entry.parent != noParent && !entry.key.empty()) members_[{&entries_[entry.parent], entry.key}] = &entry;
        }
    }

    Json hover(size_t offset) const override {
        const JsonEntry* entry = entryAt(offset);
        if (!entry || entry->key.empty() || (entry->opening == '{' && !isInKey(*entry, offset))) return {};
        const Schemas schemas = schemasOf(*entry);
        if (schemas.empty()) return {};
        const Json* usual = firstWith(schemas, "default");
        return hoverOf(fmt::format("\"{}\"{}", entry->key, usual ? ": " + usual->dump() : ""), descriptionIn(schemas),
                       "json",
                       isInKey(*entry, offset) ? document_.rangeOf(entry->keyBegin, entry->keyEnd)
                                               : document_.rangeOf(offset, offset));
    }

    Json completion(size_t offset) const override {
        const JsonEntry* entry = entryAt(offset);
        if (!entry) return Json::array();
        if (isInKey(*entry, offset)) return keysFor(entries_[entry->parent], entry);
        if (entry->opening == '{') return keysFor(*entry, nullptr);
        const bool isQuoted = entry->opening == '"';
        const Schemas schemas = schemasOf(*entry);
        Json items = Json::array();
        for (const Json* schema : schemas) {
            for (const Json& value : schema->value("enum", Json::array())) {
                Json& item = items.emplace_back(completionItem(
                    value.is_string() ? value.get<std::string>() : value.dump(), CompletionKind::Value, "", ""));
                if (!isQuoted) item["insertText"] = value.dump();
            }
        }
        if (!isQuoted || !items.empty() || !takesExpression(schemas)) return items;
        const std::string_view word = wordAt(document_.text().substr(0, offset), offset);
        const size_t begin = offset - word.size() - (document_.text()[offset - word.size() - 1] == '@' ? 1 : 0);
        for (const SourceSymbol& symbol : expressionSymbols())
            items.push_back(completionItem(symbol.name, CompletionKind::Function, "", symbol.description,
                                           document_.rangeOf(begin, offset)));
        for (const JsonEntry& variable : entries_) {
            if (isVariable(variable))
                items.push_back(completionItem(std::string(variable.key), CompletionKind::Variable, "", ""));
        }
        return items;
    }

    Json signatureHelp(size_t offset) const override {
        const std::optional<OpenCall> call = callAround(document_.text(), offset);
        const SourceSymbol* function = call ? findNamed(expressionSymbols(), call->name) : nullptr;
        if (!function) return {};
        return {{"signatures",
                 Json::array({{{"label", function->declaration}, {"documentation", function->description}}})}};
    }

    Json definition(size_t offset) const override {
        const std::string_view word = wordAt(document_.text(), offset);
        for (const JsonEntry& variable : entries_) {
            if (isVariable(variable) && variable.key == word)
                return Json::array({{{"uri", uriOf(document_.source()->path)},
                                     {"range", document_.rangeOf(variable.keyBegin, variable.keyEnd)}}});
        }
        return {};
    }

    Json symbols() const override {
        Json outline = Json::array();
        // The list that each open node's children go to.
        std::vector<std::pair<size_t, Json*>> open = {{SIZE_MAX, &outline}};
        for (const JsonEntry& entry : entries_) {
            const std::string_view shape = textOf(entry, "shape");
            if (shape.empty() && !isVariable(entry)) continue;
            while (open.back().first <= entry.begin) open.pop_back();
            const std::string_view name = isVariable(entry) ? entry.key : textOf(entry, "name");
            const Json range = document_.rangeOf(isVariable(entry) ? entry.keyBegin : entry.begin,
                                                 std::clamp(entry.end, entry.keyEnd, document_.text().size()));
            Json& added = open.back().second->emplace_back(
                Json{{"name", name.empty() ? shape.empty() ? "?" : shape : name},
                     {"detail", shape},
                     {"kind", static_cast<int>(shape.empty() ? SymbolKind::Variable : SymbolKind::Object)},
                     {"range", range},
                     {"selectionRange", range},
                     {"children", Json::array()}});
            if (open.size() < deepestOutline) open.emplace_back(entry.end, &added["children"]);
        }
        return outline;
    }

private:
    static bool isInKey(const JsonEntry& entry, size_t offset) {
        return entry.keyBegin < offset && offset <= entry.keyEnd;
    }

    static bool takesExpression(const Schemas& schemas) {
        return std::ranges::any_of(schemas,
                                   [](const Json* schema) { return schema->value("type", Json()).is_array(); });
    }

    bool isVariable(const JsonEntry& entry) const {
        return entry.parent != noParent && entries_[entry.parent].key == "variables" &&
               entries_[entry.parent].parent == 0;
    }

    std::string_view textOf(const JsonEntry& object, std::string_view key) const {
        const auto member = members_.find({&object, key});
        return member == members_.end() ? "" : member->second->text;
    }

    // The innermost whose key or value holds the offset, or whose value would begin there.
    const JsonEntry* entryAt(size_t offset) const {
        const JsonEntry* innermost = nullptr;
        for (const JsonEntry& entry : entries_) {
            const bool isContainer = entry.opening == '{' || entry.opening == '[';
            const bool isAwaited = entry.hasColon && entry.opening == 0 && entry.begin <= offset &&
                                   document_.text().find_first_not_of(' ', entry.begin) >= offset;
            if (isInKey(entry, offset) || isAwaited ||
                (entry.begin < offset && offset < entry.end + (isContainer ? 0 : 1)))
                innermost = &entry;
        }
        return innermost;
    }

    // The schema lists the shapes that a key depends on.
    bool fitsShape(const Schemas& schemas, const std::string& key, const JsonEntry& object) const {
        const Json* dependencies = firstWith(schemas, "dependencies");
        const Json shape = textOf(object, "shape");
        const Json::json_pointer shapes("/" + key + "/properties/shape/enum");
        return textOf(object, "shape").empty() || !dependencies || !dependencies->contains(shapes) ||
               std::ranges::count(dependencies->at(shapes), shape) > 0;
    }

    static void expand(const Json& schema, Schemas& parts) {
        if (!schema.is_object() || std::ranges::count(parts, &schema) > 0) return;
        parts.push_back(&schema);
        if (const Json* reference = memberOf(schema, "$ref"))
            expand(wholeSchema().at(Json::json_pointer(reference->get<std::string>().substr(1))), parts);
        for (const char* key : {"allOf", "anyOf", "oneOf"}) {
            if (!schema.contains(key)) continue;
            for (const Json& part : schema.at(key)) expand(part, parts);
        }
    }

    static Schemas schemasOfMember(const Schemas& whole, const JsonEntry& member) {
        Schemas parts;
        for (const Json* schema : whole) {
            const Json* properties = memberOf(*schema, "properties");
            const Json* own = member.keyEnd == 0 ? memberOf(*schema, "items")
                              : properties       ? memberOf(*properties, member.key)
                                                 : nullptr;
            if (!own && member.keyEnd > 0) own = memberOf(*schema, "additionalProperties");
            if (own) expand(*own, parts);
        }
        return parts;
    }

    Schemas schemasOf(const JsonEntry& entry) const {
        std::vector<const JsonEntry*> path = {&entry};
        while (path.back()->parent != noParent) path.push_back(&entries_[path.back()->parent]);
        Schemas schemas;
        expand(wholeSchema(), schemas);
        for (path.pop_back(); !path.empty(); path.pop_back()) schemas = schemasOfMember(schemas, *path.back());
        return schemas;
    }

    // `typed` is the key that the cursor is in, if there is one.
    Json keysFor(const JsonEntry& object, const JsonEntry* typed) const {
        const Schemas schemas = schemasOf(object);
        const bool isQuoted = typed && document_.text()[typed->keyBegin] == '"';
        std::set<std::string> keys;
        for (const Json* schema : schemas) {
            const Json properties = schema->value("properties", Json::object());
            for (const auto& property : properties.items()) keys.insert(property.key());
        }
        Json items = Json::array();
        for (const std::string& key : keys) {
            const auto present = members_.find({&object, key});
            if ((present != members_.end() && present->second != typed) || !fitsShape(schemas, key, object)) continue;
            const std::string description = descriptionIn(schemasOfMember(schemas, {.key = key, .keyEnd = 1}));
            Json& item = items.emplace_back(completionItem(key, CompletionKind::Property, "", description));
            if (!isQuoted) item["insertText"] = fmt::format("\"{}\": ", key);
        }
        return items;
    }

    Document document_;
    std::vector<JsonEntry> entries_;
    // By their object and their key.
    std::map<std::pair<const JsonEntry*, std::string_view>, const JsonEntry*> members_;
};

}  // namespace

std::unique_ptr<Answers> sceneAnswers(Document document) {
    return std::make_unique<SceneAnswers>(std::move(document));
}

}  // namespace kiln::language
