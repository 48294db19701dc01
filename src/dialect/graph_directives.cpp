#include "dialect/graph_directives.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "program/read_options.h"

namespace kiln {
namespace {

constexpr int64_t maxSide = int64_t{1} << 31;
constexpr int64_t maxElements = int64_t{1} << 40;
constexpr int64_t maxRepeats = 10000;
constexpr int64_t maxGroupThreads = 1024;
constexpr size_t maxDeclarations = 256;
constexpr std::string_view sizeForms = "a count, WxH, WxHxD, picture or picture/N";

std::optional<int64_t> parseCount(std::string_view word) {
    const std::optional<double> number = parseNumber(word);
    if (!number || *number < 1 || *number != std::floor(*number)) return std::nullopt;
    return static_cast<int64_t>(std::min(*number, 0x1p62));
}

// With the number of sides that were written.
std::pair<Extent, int> readSides(const Directive& directive, std::string_view word) {
    const std::vector<std::string_view> sides = split(word, 'x');
    Extent extent = {1, 1, 1};
    for (size_t axis = 0; axis < sides.size(); ++axis) {
        const std::optional<int64_t> side = parseCount(sides[axis]);
        if (!side || axis == extent.size())
            failAt(locateWord(directive, word), "'{}' is not a size; expected {}", word, sizeForms);
        if (*side > maxSide || countOf(extent) > maxElements / *side)
            failAt(locateWord(directive, word), "{} is too large for any device", word);
        extent.at(axis) = *side;
    }
    return {extent, static_cast<int>(sides.size())};
}

std::pair<ExtentFormula, int> readSize(const Directive& directive, std::string_view word) {
    constexpr std::string_view share = "picture/";
    ExtentFormula size = pictureExtent();
    if (word == "picture") return {size, 2};
    if (!word.starts_with(share)) {
        const auto [extent, dimensions] = readSides(directive, word);
        return {fixedExtent(extent), dimensions};
    }
    const std::optional<double> divisor = parseNumber(word.substr(share.size()));
    if (!divisor || *divisor <= 0) failAt(locateWord(directive, word), "in picture/N, N must be a positive number");
    for (const size_t axis : {0U, 1U}) size.at(axis) = operate("/", {size.at(axis), *divisor});
    return {size, 2};
}

BufferDirective readBuffer(const Directive& directive) {
    std::string_view rest = directive.text;
    const std::string_view name = takeWord(rest);
    const std::string_view size = takeWord(rest);
    if (!isIdentifier(name) || size.empty())
        failAt(directive.location, "expected @buffer NAME SIZE [OPTION...], where SIZE is {}", sizeForms);
    BufferDirective buffer{.name = std::string(name), .location = directive.location};
    std::tie(buffer.size, buffer.dimensions) = readSize(directive, size);
    while (!rest.empty()) {
        const std::string_view option = takeWord(rest);
        if (std::ranges::count(readOptionNames(), option) == 0) {
            static const std::vector<std::string> useful = {"nearest", "linear", "mipmap", "clamp", "repeat", "mirror"};
            failAt(locateWord(directive, option), "@buffer has no option '{}'{}", option, suggestion(option, useful));
        }
        buffer.options.emplace_back(option);
    }
    return buffer;
}

void readPassOption(const Directive& directive, std::string_view option, std::string_view& rest, PassDirective& pass) {
    static const std::vector<std::string> names = {"once", "steps", "threads", "group"};
    if (std::ranges::count(names, option) == 0) {
        failAt(locateWord(directive, option),
               "expected ARGUMENT=BUFFER, once, steps N, threads SIZE or group SIZE, not '{}'", option);
    }
    if (option == "once") {
        pass.isOnce = true;
        return;
    }
    const std::string_view value = takeWord(rest);
    if (value.empty())
        failAt(locateWord(directive, option), "'{}' must be followed by a {}", option,
               option == "steps" ? "count" : "size");
    if (option == "threads") {
        pass.threads = readSize(directive, value).first;
    } else if (option == "group") {
        pass.group = readSides(directive, value).first;
        if (countOf(*pass.group) > maxGroupThreads)
            failAt(locateWord(directive, value), "a group may have at most {} threads", maxGroupThreads);
    } else {
        const std::optional<int64_t> count = parseCount(value);
        if (!count || *count > maxRepeats)
            failAt(locateWord(directive, value), "steps takes a whole number from 1 to {}", maxRepeats);
        pass.steps = static_cast<int>(*count);
    }
}

PassDirective readPass(const Directive& directive) {
    std::string_view rest = directive.text;
    PassDirective pass{.function = std::string(takeWord(rest)), .location = directive.location};
    if (!isIdentifier(replaceAll(pass.function, "::", "_")))
        failAt(directive.location,
               "expected @pass FUNCTION [ARGUMENT=BUFFER...] [once] [steps N] [threads SIZE] [group SIZE]");
    while (!rest.empty()) {
        const std::string_view word = takeWord(rest);
        const std::vector<std::string_view> sides = split(word, '=');
        if (sides.size() != 2 || sides[0].empty() || sides[1].empty()) {
            readPassOption(directive, word, rest, pass);
        } else if (findNamed(pass.bindings, sides[0])) {
            failAt(locateWord(directive, word), "'{}' is given twice", sides[0]);
        } else {
            pass.bindings.push_back({std::string(sides[0]), std::string(sides[1])});
        }
    }
    return pass;
}

void addDirective(const Directive& directive, GraphDirectives& graph) {
    if ((directive.name == "pass" ? graph.passes.size() : graph.buffers.size()) == maxDeclarations)
        failAt(directive.location, "more than {} @{} lines", maxDeclarations, directive.name);
    if (directive.name == "pass") return graph.passes.push_back(readPass(directive));
    BufferDirective buffer = readBuffer(directive);
    if (const BufferDirective* earlier = findNamed(graph.buffers, buffer.name))
        failAt(directive.location, "'{}' was already declared on line {}", buffer.name, earlier->location.line);
    graph.buffers.push_back(std::move(buffer));
}

}  // namespace

GraphDirectives readGraphDirectives(const SourceFile& source) {
    GraphDirectives graph;
    for (const Directive& directive : findGraphDirectives(source)) {
        if (directive.name != "buffer" && directive.name != "pass") continue;
        try {
            addDirective(directive, graph);
        } catch (const Error& error) {
            graph.faults.push_back(error.diagnostics().front());
            if (graph.faults.size() == maxDeclarations) break;
        }
    }
    return graph;
}

}  // namespace kiln
