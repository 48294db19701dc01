#include "publish/web/prose.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <map>
#include <memory>

#include "core/encoding.h"
#include "core/text.h"
#include "publish/publication.h"
#include "publish/web/embed_picture.h"
#include "publish/web/highlight.h"
#include "publish/web/prose_formulas.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

// In the order of the text.
std::vector<cmark_node*> nodesWithin(cmark_node* root) {
    std::vector<cmark_node*> nodes;
    const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root), cmark_iter_free);
    for (cmark_event_type event; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
        if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
    }
    return nodes;
}

std::string plainTextOf(cmark_node* root) {
    std::string text;
    for (cmark_node* node : nodesWithin(root)) {
        if (const char* literal = cmark_node_get_literal(node)) text += literal;
    }
    return text;
}

void replaceNode(cmark_node* old, cmark_node* replacement) {
    while (cmark_node* child = cmark_node_first_child(old)) cmark_node_append_child(replacement, child);
    cmark_node_replace(old, replacement);
    cmark_node_free(old);
}

void replaceWithHtml(cmark_node* old, const std::string& html) {
    cmark_node* block = cmark_node_new(CMARK_NODE_CUSTOM_BLOCK);
    cmark_node_set_on_enter(block, html.c_str());
    replaceNode(old, block);
}

void placePicture(cmark_node* image, const SourceFile& source, Prose& prose) {
    static const std::map<std::string, std::string> types = {
        {".png", "png"}, {".jpg", "jpeg"}, {".jpeg", "jpeg"}, {".gif", "gif"}, {".webp", "webp"}};
    const std::string url = cmark_node_get_url(image);
    if (url.find(':') != std::string::npos || url.starts_with("//")) {
        cmark_node* link = cmark_node_new(CMARK_NODE_LINK);
        cmark_node_set_url(link, url.c_str());
        return replaceNode(image, link);
    }
    const fs::path path = source.path.parent_path() / pathOfUrl(url);
    const auto type = types.find(extensionOf(path));
    if (type == types.end() || !fs::exists(path)) {
        failAt(source.locate(cmark_node_get_start_line(image)), "there is no PNG, JPEG, GIF or WebP picture '{}'", url);
    }
    cmark_node_set_url(image, embedFile(path, "image/" + type->second).c_str());
    prose.pictures.push_back(path);
}

// Formulas are typeset only in running text: not in code, in HTML, or in what becomes an attribute.
void restoreDollars(cmark_node* node, const ProseFormulas& formulas) {
    const auto restore = [&](cmark_node* within, auto get, auto set) {
        if (const char* text = get(within)) set(within, formulas.asWritten(text).c_str());
    };
    restore(node, cmark_node_get_url, cmark_node_set_url);
    restore(node, cmark_node_get_title, cmark_node_set_title);
    if (cmark_node_get_type(node) == CMARK_NODE_TEXT) return;
    restore(node, cmark_node_get_literal, cmark_node_set_literal);
    if (cmark_node_get_type(node) != CMARK_NODE_IMAGE) return;
    for (cmark_node* part : nodesWithin(node)) restore(part, cmark_node_get_literal, cmark_node_set_literal);
}

void makeFitForPage(cmark_node* node, const SourceFile& source, Prose& prose) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_IMAGE) return placePicture(node, source, prose);
    if (type == CMARK_NODE_CODE_BLOCK) {
        replaceWithHtml(node,
                        "<pre tabindex=\"0\"><code>" + highlighted(cmark_node_get_literal(node)) + "</code></pre>");
    } else if (type == CMARK_NODE_HTML_BLOCK) {
        const std::string_view html = trim(cmark_node_get_literal(node));
        const bool isComment = html.starts_with("<!--") && html.ends_with("-->");
        replaceWithHtml(node, isComment ? "" : "<p>" + escapeMarkup(html) + "</p>");
    } else if (type == CMARK_NODE_HTML_INLINE) {
        cmark_node* text = cmark_node_new(CMARK_NODE_TEXT);
        cmark_node_set_literal(text, cmark_node_get_literal(node));
        replaceNode(node, text);
    }
}

int levelOf(cmark_node* block) {
    return cmark_node_get_heading_level(block);
}

// A first `#` with a lesser heading after it is the file's title, and begins no section. Null if there is none.
cmark_node* titleAmong(const std::vector<cmark_node*>& headings) {
    const bool standsAbove = headings.size() > 1 && levelOf(headings[0]) == 1 && levelOf(headings[1]) > 1;
    return standsAbove && !readStageHeading(plainTextOf(headings[0])) ? headings[0] : nullptr;
}

// Headings down to this level begin sections: `##`, or in a file with none, whatever it begins with.
int levelOfSections(const std::vector<cmark_node*>& headings) {
    return headings.empty() || std::ranges::count(headings, 2, levelOf) > 0 ? 2 : levelOf(headings[0]);
}

}  // namespace

Prose readProse(const fs::path& path) {
    const SourceFile source = readSource(path);
    cmark_gfm_core_extensions_ensure_registered();
    const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(cmark_parser_new(CMARK_OPT_VALIDATE_UTF8),
                                                                             cmark_parser_free);
    for (const char* name : {"table", "strikethrough", "autolink"}) {
        cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
    }
    const ProseFormulas formulas(source);
    cmark_parser_feed(parser.get(), formulas.markdown().data(), formulas.markdown().size());
    const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(cmark_parser_finish(parser.get()),
                                                                           cmark_node_free);
    Prose prose{{{}}};
    for (cmark_node* node : nodesWithin(document.get())) restoreDollars(node, formulas);
    for (cmark_node* node : nodesWithin(document.get())) makeFitForPage(node, source, prose);

    std::vector<cmark_node*> blocks;
    for (cmark_node* each = cmark_node_first_child(document.get()); each; each = cmark_node_next(each))
        blocks.push_back(each);
    std::vector<cmark_node*> headings = blocks;
    std::erase_if(headings, [](cmark_node* block) { return levelOf(block) == 0; });
    cmark_node* title = titleAmong(headings);
    std::erase(headings, title);
    std::erase(blocks, title);
    const int sectionLevel = levelOfSections(headings);
    for (cmark_node* block : blocks) {
        if (levelOf(block) > 0 && levelOf(block) <= sectionLevel) {
            prose.sections.push_back({formulas.asWritten(plainTextOf(block))});
            continue;
        }
        const std::unique_ptr<char, decltype(&std::free)> html(
            cmark_render_html(block, CMARK_OPT_DEFAULT, cmark_parser_get_syntax_extensions(parser.get())), std::free);
        prose.sections.back().html += formulas.typeset(html.get());
    }
    return prose;
}

}  // namespace kiln
