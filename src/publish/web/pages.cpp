#include "publish/web/pages.h"

#include "core/encoding.h"
#include "expression/print_code.h"
#include "publish/embedded.h"

namespace kiln {

Fields fieldsOf(std::initializer_list<std::pair<const char*, Fields>> members) {
    Fields object;
    for (const auto& [name, value] : members) {
        object.set(name, value.is_string() && value.string_value().empty() ? Fields(false) : value);
    }
    return object;
}

FieldList listOfTexts(const std::vector<std::string>& texts) {
    return {texts.begin(), texts.end()};
}

Fields programFields(const std::string& id, const LiveShader& shader) {
    return fieldsOf({{"id", id},
                     {"json", shader.json},
                     {"expressions", shader.expressions},
                     {"soundScript", shader.soundScript},
                     {"soundtrack", shader.soundtrack},
                     {"soundtrackId", shader.soundtrackId}});
}

std::string viewScripts() {
    using namespace embedded;
    std::string scripts(scriptLibrary());
    for (const std::string_view script :
         {music_js, signals_js, textures_js, engine_js, controls_js, visitor_input_js, sharpness_js, view_js})
        scripts += script;
    return scripts;
}

std::string fillTemplate(std::string_view text, Fields fields) {
    using namespace embedded;
    std::string scripts = viewScripts();
    for (const std::string_view script : {titles_js, speaker_js, player_js, reveal_js, article_js, start_js})
        scripts += script;
    // An episode's page has more for scripts to do than run shaders.
    const auto has = [&](const char* list) { return fields.get(list) && fields.get(list)->is_non_empty_list(); };
    fields.set("hasScripts", has("programs") || has("sections"));
    fields.set("scripts", scripts);
    fields.set("style", std::string(page_css).append(player_css));
    fields.set("head", kainjow::mustache::partial([] { return std::string(head_html); }));
    fields.set("live", kainjow::mustache::partial([] { return std::string(player_html); }));

    kainjow::mustache::mustache page{std::string(text)};
    page.set_custom_escape([](const std::string& plain) { return escapeMarkup(plain); });
    std::string result = page.render(fields);
    if (!page.is_valid()) fail("a template is broken, which is a bug in Kiln: {}", page.error_message());
    return result;
}

}  // namespace kiln
