#include "dialect/metal/stage_in.h"

#include <algorithm>
#include <array>
#include <utility>

#include "dialect/metal/arguments.h"
#include "dialect/metal/guesses.h"

namespace kiln::metal {
namespace {

constexpr int quadCorners = 4;

bool isPosition(const Slot& slot) {
    return slot.attributes.contains("position");
}

const Slot* counterpart(const Slot& output, const Slot& member) {
    const auto found = std::ranges::find_if(output.members, [&](const Slot& other) {
        return isPosition(member) ? isPosition(other) : other.name == member.name && other.type == member.type;
    });
    return found == output.members.end() ? nullptr : &*found;
}

// Where vertices come as a `float*`, only the app knows what each number means.
bool readsLooseNumbers(const Signature& function) {
    const auto buffer = std::ranges::find_if(function.parameters, [](const Slot& slot) {
        return slot.attributes.contains("stage_in") || (slot.kind == Slot::Kind::Pointer && slot.isIndexed);
    });
    return buffer != function.parameters.end() && buffer->kind == Slot::Kind::Pointer &&
           buffer->members[0].type.isScalar();
}

// Of those that fit, one that returns this very structure is best.
std::optional<Signature> bestVertexFunction(const std::vector<Signature>& functions, const Slot& input) {
    std::optional<Signature> best;
    for (const Signature& function : functions) {
        const Slot& output = function.result;
        const auto isFed = [&](const Slot& member) { return counterpart(output, member) != nullptr; };
        if (!function.attributes.contains("vertex") || !std::ranges::any_of(output.members, isPosition) ||
            !std::ranges::all_of(input.members, isFed) || readsLooseNumbers(function)) {
            continue;
        }
        if (output.type == input.type) return function;
        if (!best) best = function;
    }
    return best;
}

std::optional<Signature> findVertexFunction(PassBuilder& pass, const Slot& input) {
    if (auto own = bestVertexFunction(pass.library().functions(), input)) return own;
    std::vector<std::string> words = {"vertex"};
    for (const Slot& member : input.members) {
        if (!isPosition(member)) words.push_back(member.name);
    }
    if (words.size() == 1) return std::nullopt;
    std::optional<Signature> nearby = bestVertexFunction(pass.library().functionsNearby(words), input);
    if (!nearby || !nearby->errors.empty()) return std::nullopt;
    pass.program().warnings.push_back(
        {Severity::Note, fmt::format("'{}' is fed by the vertex function '{}' of {}", input.name, nearby->name,
                                     nearby->position.file->name)});
    return nearby;
}

// An attribute of a flat, white quad over the whole picture, at `share` from its top left.
Expr quadAttribute(const Slot& slot, bool isFirst, const Expr& share, const Expr& textureExtent) {
    requireSupported(slot);
    if (slot.kind == Slot::Kind::Struct && !slot.members.empty() && !slot.type.isVoid()) {
        std::vector<Expr> members;
        members.reserve(slot.members.size());
        for (const Slot& member : slot.members) {
            members.push_back(quadAttribute(member, isFirst && members.empty(), share, textureExtent));
        }
        return construct(slot.type, std::move(members));
    }
    if (slot.type.isVoid()) failAt(slot.position.locate(), "Kiln cannot supply '{}' for a vertex", slot.name);
    if (!slot.type.isScalar() && !slot.type.isVector()) return zero(slot.type);
    if (slot.type.isScalar() || nameHasWord(slot.name, {"color", "colour", "colors", "tint"})) {
        return convert(realLiteral(1), slot.type);
    }
    const auto padded = [&](const Expr& xy, double z) {
        return convert(construct(floats(4), {xy, realLiteral(z), realLiteral(1)}), slot.type);
    };
    if (nameHasWord(slot.name, {"normal", "normals"})) return padded(zero(floats(2)), 1);
    const bool isPlace = nameHasWord(slot.name, {"position", "positions", "pos"}) ||
                         (isFirst && !nameHasWord(slot.name, {"uv", "st", "tex", "texture", "texcoord"}));
    if (!isPlace) return padded(binary("*", share, textureExtent), 0);
    const Expr across = construct(floats(2), {realLiteral(2), realLiteral(-2)});
    return padded(binary("*", binary("-", share, realLiteral(0.5)), across), 0);
}

// The length of the longest array that a variable of this name picks from.
int longestIndexedBy(const Expr& value, const std::string& name) {
    if (!value) return 0;
    int longest = 0;
    for (const Expr& operand : value->operands) longest = std::max(longest, longestIndexedBy(operand, name));
    if (value->kind != Expression::Kind::Index) return longest;
    Expr position = value->operands[1];
    while (position->kind == Expression::Kind::Convert) position = position->operands[0];
    return position->variable && position->variable->name == name ? std::max(longest, value->operands[0]->type.length)
                                                                  : longest;
}

int longestIndexedBy(const Block& block, const std::string& name) {
    int longest = 0;
    for (const Statement& statement : block) {
        longest = std::max({longest, longestIndexedBy(statement.value, name), longestIndexedBy(statement.body, name),
                            longestIndexedBy(statement.otherwise, name)});
    }
    return longest;
}

// Runs a vertex function for the three corners of its first triangle, and blends their results.
class Triangle {
public:
    Triangle(PassBuilder& pass, const Signature& function, const Fragment& fragment)
        : pass_(pass), function_(function), fragment_(fragment) {
        if (!function.errors.empty()) throw Error(function.errors);
        std::vector<Value> arguments;
        for (int corner = 0; corner < 3; ++corner) {
            for (size_t i = 0; i < function.parameters.size(); ++i) {
                const Slot& slot = function.parameters[i];
                if (corner == 0) arguments.push_back(isPerCorner(slot) ? Value() : sharedArgument(slot));
                if (isPerCorner(slot)) arguments[i] = dataValue(cornerArgument(slot, corner));
            }
            corners_.at(corner) = pass.code().fix(pass.lowering().call(function, arguments).data, "corner");
        }
        weigh();
        if (!isGivenQuad_) warnOfFurtherVertices();
    }

    Expr blend(const Slot& wanted) const {
        const Slot* source = counterpart(function_.result, wanted);
        const std::vector<Expr> values = fieldAtCorners(*source);
        const bool isFlat = wanted.attributes.contains("flat") || source->attributes.contains("flat");
        if (isFlat || !wanted.type.isNumeric() || !isReal(wanted.type.element)) return values[0];
        // As differences, so that a value that is the same at every corner stays exact.
        Expr sum = values[0];
        for (const int corner : {1, 2}) {
            sum = binary("+", sum, binary("*", binary("-", values[corner], values[0]), swizzle(weights_, {corner})));
        }
        return sum;
    }

private:
    static bool isPerCorner(const Slot& slot) {
        return slot.attributes.contains("vertex_id") || slot.attributes.contains("stage_in");
    }

    // An app says how many vertices to draw, and here only an array that the function indexes hints at it.
    void warnOfFurtherVertices() {
        const auto id = std::ranges::find_if(function_.parameters,
                                             [](const Slot& slot) { return slot.attributes.contains("vertex_id"); });
        if (id == function_.parameters.end()) return;
        int vertices = 0;
        for (const Function& function : pass_.module().functions)
            vertices = std::max(vertices, longestIndexedBy(function.body, id->name));
        if (vertices <= 3) return;
        pass_.program().warnings.push_back(
            {Severity::Warning,
             fmt::format("'{}' has {} vertices, and Kiln draws only the triangle of the first three", function_.name,
                         vertices),
             function_.position.locate()});
    }

    // In the order of a triangle strip.
    static Expr shareAt(int corner) {
        return construct(floats(2), {integerLiteral(corner % 2), integerLiteral(corner / 2)});
    }

    Expr cornerArgument(const Slot& slot, int corner) {
        if (slot.attributes.contains("vertex_id")) return convert(integerLiteral(corner), slot.type);
        isGivenQuad_ = true;
        return quadAttribute(slot, true, shareAt(corner), fragment_.textureExtent);
    }

    Value sharedArgument(const Slot& slot) {
        for (const char* attribute : {"instance_id", "base_vertex", "base_instance", "amplification_id"}) {
            if (slot.attributes.contains(attribute)) return dataValue(zero(slot.type));
        }
        if (slot.kind != Slot::Kind::Pointer || !slot.isIndexed || slot.members[0].type.isMatrix()) {
            return bindArguments(pass_, {slot})[0];
        }
        const bool isFirst = !std::exchange(isGivenQuad_, true);
        std::vector<Expr> vertices;
        vertices.reserve(quadCorners);
        for (int corner = 0; corner < quadCorners; ++corner) {
            vertices.push_back(quadAttribute(slot.members[0], isFirst, shareAt(corner), fragment_.textureExtent));
        }
        const Type type = arrayOf(vertices[0]->type, quadCorners);
        return pointerInto(placeValue(pass_.code().declare(slot.name, type, construct(type, std::move(vertices)))));
    }

    std::vector<Expr> fieldAtCorners(const Slot& field) const {
        const int number = static_cast<int>(&field - function_.result.members.data());
        return {member(corners_[0], number), member(corners_[1], number), member(corners_[2], number)};
    }

    // Kiln's own quad is stretched over the picture wherever the function puts it, since its units are a guess.
    void weigh() {
        const auto atPoint = [&](const char* helper, const Type& type, const Expr& point) {
            std::vector<Expr> operands = fieldAtCorners(*std::ranges::find_if(function_.result.members, isPosition));
            operands.push_back(point);
            return intrinsic(helper, type, std::move(operands));
        };
        Builder& code = pass_.code();
        const Expr& share = fragment_.share;
        const Expr upward =
            construct(floats(2), {swizzle(share, {0}), binary("-", realLiteral(1), swizzle(share, {1}))});
        const Expr point = code.fix(isGivenQuad_ ? atPoint("point_in_box", floats(2), upward)
                                                 : binary("-", binary("*", upward, realLiteral(2)), realLiteral(1)),
                                    "point");
        weights_ = code.fix(atPoint("corner_weights", floats(3), point), "weights");
        if (isGivenQuad_) return;
        code.emit({.kind = Statement::Kind::If,
                   .value = unary("!", atPoint("covers", numeric(Element::Bool), point)),
                   .body = code.capture([&] { code.discardFragment(); })});
    }

    PassBuilder& pass_;
    const Signature& function_;
    const Fragment& fragment_;
    bool isGivenQuad_ = false;
    std::array<Expr, 3> corners_;
    Expr weights_;
};

}  // namespace

Expr stageIn(PassBuilder& pass, const Slot& input, const Fragment& fragment) {
    if (input.kind != Slot::Kind::Struct) return quadAttribute(input, false, fragment.share, fragment.textureExtent);
    const std::optional<Signature> vertex = findVertexFunction(pass, input);
    std::optional<Triangle> triangle;
    if (vertex) triangle.emplace(pass, *vertex, fragment);

    std::vector<Expr> members;
    for (const Slot& member : input.members) {
        if (isPosition(member)) {
            members.push_back(convert(fragment.position, member.type));
        } else if (triangle) {
            members.push_back(triangle->blend(member));
        } else if (member.type.isVector() && !nameHasWord(member.name, {"size", "resolution"})) {
            members.push_back(quadAttribute(member, false, fragment.share, fragment.textureExtent));
        } else {
            members.push_back(bindArguments(pass, {member})[0].data);
        }
    }
    return members.empty() ? zero(input.type) : construct(input.type, std::move(members));
}

}  // namespace kiln::metal
