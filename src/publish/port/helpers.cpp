#include "publish/port/helpers.h"

#include "core/text.h"
#include "publish/embedded.h"

namespace kiln::port {
namespace {

const std::vector<std::string>& helperParagraphs() {
    static const std::vector<std::string> paragraphs = [] {
        const std::string text = replaceAll(trim(embedded::glsl_functions_metal), "\n\n", "\f");
        const std::vector<std::string_view> pieces = split(text, '\f');
        return std::vector<std::string>(pieces.begin(), pieces.end());
    }();
    return paragraphs;
}

std::string componentOf(const glsl::Type& type, char name, int column, int row) {
    if (type.isScalar()) return {name};
    return fmt::format("{}{}.{}", name, type.isMatrix() ? fmt::format("[{}]", column) : "", "xyzw"[row]);
}

// In order. From a matrix alone, a matrix takes what overlaps, and the rest of the identity.
std::vector<std::string> componentsOf(const glsl::Type& type, const std::vector<glsl::Type>& arguments) {
    const bool isResized = type.isMatrix() && arguments[0].isMatrix();
    std::vector<std::string> components;
    char name = 'a';
    for (const glsl::Type& argument : arguments) {
        const glsl::Type& shape = isResized ? type : argument;
        for (int i = 0; i < shape.columns * shape.rows; ++i) {
            const int column = i / shape.rows;
            const int row = i % shape.rows;
            const bool isThere = column < argument.columns && row < argument.rows;
            components.push_back(isThere ? componentOf(argument, name, column, row) : column == row ? "1.0" : "0.0");
        }
        ++name;
    }
    components.resize(static_cast<size_t>(type.rows) * type.columns);
    return components;
}

}  // namespace

std::string metalNameOf(const glsl::Type& number) {
    constexpr std::array scalars = {"void", "bool", "int", "uint", "float"};
    const char* scalar = scalars.at(static_cast<size_t>(number.element));
    if (number.rows == 1) return scalar;
    return number.columns == 1 ? fmt::format("{}{}", scalar, number.rows)
                               : fmt::format("{}{}x{}", scalar, number.columns, number.rows);
}

bool Helpers::add(const std::string& name, const glsl::Type& argument) {
    const std::string opening = fmt::format(" {}({}", name, name == "inverse" ? metalNameOf(argument) : "");
    for (size_t i = 0; i < helperParagraphs().size(); ++i) {
        const std::string& paragraph = helperParagraphs()[i];
        if (paragraph.find(opening) >= paragraph.find('{')) continue;
        paragraphs_.insert(i);
        return true;
    }
    return false;
}

std::string Helpers::addConstructor(const glsl::Type& type, const std::vector<glsl::Type>& arguments) {
    std::vector<std::string> parameters;
    parameters.reserve(arguments.size());
    for (const glsl::Type& argument : arguments)
        parameters.push_back(fmt::format("{} {}", metalNameOf(argument), static_cast<char>('a' + parameters.size())));
    const std::string name = "make_" + metalNameOf(type);
    addDefinition(fmt::format("{0} {1}({2}) {{ return {0}({3}); }}", metalNameOf(type), name, join(parameters, ", "),
                              join(componentsOf(type, arguments), ", ")));
    return name;
}

std::string Helpers::text() const {
    std::string text;
    for (const size_t index : paragraphs_) text += helperParagraphs()[index] + "\n\n";
    for (const std::string& function : definitions_) text += function + "\n\n";
    return text;
}

}  // namespace kiln::port
