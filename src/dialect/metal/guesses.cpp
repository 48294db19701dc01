#include "dialect/metal/guesses.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "core/text.h"
#include "dialect/embedded.h"
#include "dialect/names.h"

namespace kiln::metal {
namespace {

constexpr int elementsByDefault = 4;

struct Rule {
    std::string_view lanes;
    std::string_view value;
    std::vector<std::string_view> names;
};

const std::vector<Rule>& rules() {
    static const std::vector<Rule> table = [] {
        std::vector<Rule> result;
        for (std::string_view line : split(embedded::guesses_txt, '\n')) {
            if (line.empty() || line.starts_with('#')) continue;
            Rule& rule = result.emplace_back();
            rule.lanes = takeWord(line);
            rule.value = takeWord(line);
            while (!trim(line).empty()) rule.names.push_back(takeWord(line));
        }
        return result;
    }();
    return table;
}

// The whole name counts most, then its words from the last, which is the noun in "glowRadius".
std::string_view lookUp(std::string_view name, int lanes) {
    std::vector<std::string> keys = wordsOfName(name);
    if (const std::string_view source = sourceForName("metal", join(keys, ""), lanes); !source.empty()) return source;
    keys.push_back("=" + join(keys, ""));
    keys.insert(keys.begin(), "*");
    for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
        for (const Rule& rule : rules()) {
            const bool fits = rule.lanes.find(static_cast<char>('0' + lanes)) != std::string_view::npos;
            if (fits && std::ranges::count(rule.names, *key) > 0) return rule.value;
        }
    }
    return "1";
}

Numbers paletteColor(int number, int lanes) {
    constexpr std::array palette = {"#ff7a33", "#338cff", "#ffd94d", "#b34dff", "#33d999", "#ff4d8c"};
    Numbers color = std::get<Numbers>(*parseSetting(palette.at(number % palette.size())));
    for (double& channel : color) channel = std::round(channel * 100) / 100;
    color.resize(lanes, 1);
    return color;
}

Numbers guessMatrix(const Parameter& parameter) {
    const int rows = parameter.type.rows;
    if (rows == 3 && parameter.type.columns == 3 && nameHasWord(parameter.name, {"kernel", "convolution"})) {
        return {0, -1, 0, -1, 5, -1, 0, -1, 0};
    }
    Numbers identity(parameter.type.elementComponents());
    for (int i = 0; i < std::min(rows, parameter.type.columns); ++i) identity[i * rows + i] = 1;
    return identity;
}

// Elements differ from one another, since equal ones seldom draw anything.
Numbers guessArray(const Parameter& parameter, int colorsSoFar) {
    const ValueType& type = parameter.type;
    const int count = parameter.isResizable ? elementsByDefault : type.arrayLength;
    Numbers numbers;
    for (int i = 0; i < count; ++i) {
        Numbers element(type.rows, type.scalar == Scalar::Float ? (i + 1.0) / count : 1);
        if (parameter.isColor) element = paletteColor(colorsSoFar + i, type.rows);
        if (type.columns > 1) element = guessMatrix(parameter);
        std::ranges::copy(element, std::back_inserter(numbers));
    }
    return numbers;
}

}  // namespace

std::vector<std::string> wordsOfName(std::string_view name) {
    std::vector<std::string> words;
    bool followsLetter = false;
    bool followsLower = false;
    for (const unsigned char character : name) {
        const bool isLetter = std::isalpha(character) != 0;
        if (isLetter && (!followsLetter || (followsLower && std::isupper(character)))) words.emplace_back();
        if (isLetter) words.back() += static_cast<char>(std::tolower(character));
        followsLetter = isLetter;
        followsLower = std::islower(character) != 0;
    }
    if (words.size() > 1 && (words[0] == "u" || words[0] == "i" || words[0] == "in")) words.erase(words.begin());
    return words;
}

bool nameHasWord(std::string_view name, std::initializer_list<std::string_view> words) {
    const std::vector<std::string> present = wordsOfName(name);
    return std::ranges::find_first_of(present, words) != present.end();
}

void guessValue(Parameter& parameter, int colorsSoFar) {
    const ValueType& type = parameter.type;
    const std::string_view guess = split(lookUp(parameter.name, type.rows), '|').front();
    const bool isReal = type.scalar == Scalar::Float && type.columns == 1;
    const bool isNamedColor = guess == "color" || guess.starts_with('#');
    parameter.isColor = isReal && (isNamedColor || (parameter.isColor && !guess.starts_with('@')));

    if (type.arrayLength > 0) {
        parameter.value = guessArray(parameter, colorsSoFar);
    } else if (type.columns > 1) {
        parameter.value = guessMatrix(parameter);
    } else if (parameter.isColor && !guess.starts_with('#')) {
        parameter.value = paletteColor(colorsSoFar, type.rows);
    } else if (isReal) {
        parameter.value = settingFor(parameter, guess);
    } else if (guess.starts_with('@') && type.scalar != Scalar::Bool) {
        parameter.value = *parseSetting(guess);
    } else {
        const double number = std::ceil(std::abs(parseNumber(guess).value_or(1)));
        parameter.value = Numbers(type.rows, type.scalar == Scalar::Bool ? std::min(number, 1.0) : number);
    }
}

void guessInUnit(Parameter& parameter, LengthUnit unit) {
    const std::vector<std::string_view> guesses = split(lookUp(parameter.name, parameter.type.rows), '|');
    const size_t choice = unit == LengthUnit::Share ? 1 : 2;
    const bool isPlain = parameter.type == ValueType{.rows = parameter.type.rows} && !parameter.isColor;
    if (choice < guesses.size() && isPlain && parameter.value == settingFor(parameter, guesses[0])) {
        parameter.value = settingFor(parameter, guesses[choice]);
    }
}

void guessSize(std::vector<Parameter>& parameters) {
    Parameter* width = findNamed(parameters, "width");
    Parameter* height = findNamed(parameters, "height");
    if (!width || !height || width->type.components() > 1 || height->type.components() > 1) return;
    width->value = Source{Signal::Width};
    height->value = Source{Signal::Height};
}

StandIn guessStandIn(std::string_view name, size_t inputsSoFar) {
    if (nameHasWord(name, {"lut", "lookup"})) return StandIn::IdentityLookup;
    if (nameHasWord(name, {"music", "audio", "spectrum", "fft"})) return StandIn::Music;
    if (nameHasWord(name, {"noise"})) return StandIn::Noise;
    return inputsSoFar % 2 == 0 ? StandIn::FirstCard : StandIn::SecondCard;
}

}  // namespace kiln::metal
