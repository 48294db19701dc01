#pragma once

#include <kainjow/mustache.hpp>

#include "publish/web/live_shader.h"

namespace kiln {

// What fills a template. Text in it is escaped unless the template says otherwise.
using Fields = kainjow::mustache::data;
using FieldList = kainjow::mustache::list;

// An object. Empty text is false, so that a template can leave out what would surround it.
Fields fieldsOf(std::initializer_list<std::pair<const char*, Fields>> members);
FieldList listOfTexts(const std::vector<std::string>& texts);

// A shader that figures can name by `id`.
Fields programFields(const std::string& id, const LiveShader& shader);

// The template may use the partials `head` and `live`. It gets the style sheets, and the scripts if `fields` has
// `programs`.
std::string fillTemplate(std::string_view text, Fields fields);

// The JavaScript that draws a shader on a canvas, without the controls around it.
std::string viewScripts();

}  // namespace kiln
