#pragma once

#include <nlohmann/json.hpp>

#include "core/source_file.h"
#include "core/text.h"
#include "expression/parse.h"
#include "scene/keys.h"

namespace kiln::scene {

struct Reading {
    const SourceFile& source;
    const Reporter& report;
    // They know the scene's variables.
    ParseRules rules;
    size_t warnings = 0;

    bool mayWarn() {
        constexpr size_t maxWarnings = 20;
        return ++warnings <= maxWarnings;
    }
};

// Short enough for a message.
std::string shown(const nlohmann::json& value);

// Reads the keys of one object, and keeps those that nothing asked for.
class ObjectReader {
public:
    using Json = nlohmann::json;

    ObjectReader(Reading& reading, const Json& object, std::string place);

    void addName(const std::string& name) { place_ += fmt::format(" ({})", shown(name)); }
    const Json* find(std::string_view key);

    template <typename Value>
    void operator()(std::string_view key, Value& value, const Value&, Limits limits = {}) {
        limits_ = limits;
        nextNumber_ = 0;
        if (const Json* given = find(key)) read(*given, value);
    }

    [[noreturn]] void refuse(std::string_view key, std::string_view complaint) const;
    // Of the key that was last asked for.
    void require(bool isMet, std::string_view expected, const Json& given) const;

    // A number that an expression stands for is left as it was.
    const Formulas& formulas() const { return formulas_; }
    // Warns of each.
    Extras extras() const;

private:
    std::vector<std::string> keysMeantBy(const std::string& key) const;
    // Returns false unless it is text.
    bool readFormula(const Json& given, int count, std::string_view expected);
    void readList(const Json& given, auto& list, int length);

    void read(const Json& given, double& number);
    void read(const Json& given, int& count);
    void read(const Json& given, bool& flag);
    void read(const Json& given, std::string& text);
    void read(const Json& given, std::array<int, 3>& counts);
    void read(const Json& given, Vec3& vector);
    void read(const Json& given, Box& box);
    void read(const Json& given, std::vector<Vec2>& points);
    void read(const Json& given, std::vector<Vec4>& points);
    void read(const Json& given, std::vector<int>& numbers);
    void read(const Json& given, Color& color);
    void read(const Json& given, Background& background);
    void read(const Json& given, std::array<bool, 3>& axes);

    template <typename Choice>
        requires std::is_enum_v<Choice>
    void read(const Json& given, Choice& choice) {
        std::string text;
        read(given, text);
        const std::vector<std::string>& names = namesOf(choice);
        const auto found = std::ranges::find(names, text);
        if (found == names.end())
            refuse(key_, fmt::format("is unknown: {}; choose from {}", shown(given), join(names, ", ")));
        choice = static_cast<Choice>(found - names.begin());
    }

    template <typename Value>
    void read(const Json& given, std::optional<Value>& value) {
        read(given, value.emplace());
    }

    Reading& reading_;
    const Json& object_;
    std::string place_;
    std::vector<std::string_view> known_;
    size_t used_ = 0;
    std::string_view key_;
    Limits limits_;
    int nextNumber_ = 0;
    Formulas formulas_;
};

// Also makes `reading.rules` know them. Fails if one depends on itself.
std::vector<Variable> readVariables(Reading& reading, const nlohmann::json& object);

}  // namespace kiln::scene
