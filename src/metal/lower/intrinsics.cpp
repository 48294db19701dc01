#include "metal/lower/intrinsics.h"

#include <algorithm>
#include <set>

#include "metal/bits.h"

namespace kiln::metal {
namespace {

// Lanes are laid out from the least significant end.
Expr reinterpret(Builder& builder, const Expr& value, const Type& to) {
    const Type& from = value->type;
    const auto isLanes = [](const Type& type) { return type.isScalar() || type.isVector(); };
    if (!isLanes(from) || !isLanes(to)) builder.refuse("as_type takes scalars and vectors only");
    const int fromWidth = bitsOf(from.element);
    const int toWidth = bitsOf(to.element);
    if (fromWidth == toWidth && from.rows == to.rows) return fromBits(toBits(value), to);

    const Expr source = builder.fix(toBits(value), "bits");
    const Type word = numeric(unsignedOf(std::max({fromWidth, toWidth, 32})));
    std::vector<Expr> lanes;
    for (int start = 0; start < to.rows * toWidth; start += toWidth) {
        Expr bits = zero(word);
        for (int lane = start / fromWidth; lane < from.rows && lane * fromWidth < start + toWidth; ++lane) {
            const int shift = lane * fromWidth - start;
            const Expr part = convert(swizzle(source, {lane}), word);
            bits = binary("+", bits, binary(shift < 0 ? ">>" : "<<", part, integerLiteral(std::abs(shift))));
        }
        lanes.push_back(fromBits(bits, numeric(to.element)));
    }
    return construct(to, std::move(lanes));
}

Expr select(const Type& result, const std::vector<Expr>& arguments) {
    const Expr condition = convert(arguments[2], arguments[2]->type.with(Element::Bool));
    if (condition->type.isScalar()) return choice(condition, arguments[1], arguments[0]);
    return intrinsic("select", result, {arguments[0], arguments[1], condition});
}

}  // namespace

Value callIntrinsic(Builder& builder, const std::string& name, const Type& result, std::vector<Expr> arguments) {
    if (name == "discard_fragment") {
        builder.discardFragment();
        return {};
    }
    if (name == "as_type") return dataValue(reinterpret(builder, arguments[0], result));
    if (name == "select") return dataValue(select(result, arguments));

    const Type type = arguments[0]->type;
    static const std::set<std::string> orderings = {"min", "max", "clamp", "abs"};
    if (bitsOf(type.element) == 64 && !orderings.contains(name)) {
        builder.refuse("Kiln cannot run {} on 64-bit integers", name);
    }
    const bool reduces = name == "any" || name == "all";
    if ((reduces && type.isScalar()) || (name == "abs" && !isSigned(type.element))) return dataValue(arguments[0]);
    if (type.element == Element::Bool && !reduces) {
        for (Expr& argument : arguments) argument = convert(argument, argument->type.with(Element::Uchar));
        return dataValue(convert(intrinsic(name, type.with(Element::Uchar), std::move(arguments)), result));
    }
    return dataValue(intrinsic(name, result, std::move(arguments)));
}

}  // namespace kiln::metal
