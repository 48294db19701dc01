#include "metal/bits.h"

#include <llvm/ADT/APFloat.h>

namespace kiln::metal {

Element unsignedOf(int bits) {
    if (bits == 8) return Element::Uchar;
    if (bits == 16) return Element::Ushort;
    return bits == 32 ? Element::Uint : Element::Ulong;
}

Expr toBits(const Expr& value) {
    const Type bits = value->type.with(unsignedOf(bitsOf(value->type.element)));
    if (!isReal(value->type.element)) return convert(value, bits);
    return intrinsic(value->type.element == Element::Half ? "half_to_bits" : "float_to_bits", bits, {value});
}

Expr fromBits(const Expr& bits, const Type& type) {
    if (!isReal(type.element)) return convert(bits, type);
    const Expr exact = convert(bits, type.with(unsignedOf(bitsOf(type.element))));
    return intrinsic(type.element == Element::Half ? "half_from_bits" : "float_from_bits", type, {exact});
}

double nearestHalf(double value) {
    llvm::APFloat number(value);
    bool isInexact = false;
    number.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
    return number.convertToDouble();
}

}  // namespace kiln::metal
