/* exported metal */
// Metal's functions for a printed script, in double precision. Most take one lane. The integer functions are also told
// their type's width, and the printer brings each result into range.
const metal = (() => {
    /** @typedef {(x: number) => number} Unary */
    /** @typedef {(x: number, y: number) => number} Binary */
    /** @typedef {(x: number, y: number, z: number) => number} Ternary */
    /** @typedef {number[]} Vector */

    const bytes = new DataView(new ArrayBuffer(8));
    // As in Metal, these return the operand that is not NaN.
    /** @type {Binary} */ const min = (x, y) => (y < x || x !== x ? y : x);
    /** @type {Binary} */ const max = (x, y) => (y > x || x !== x ? y : x);
    /** @type {Ternary} */ const clamp = (x, low, high) => min(max(x, low), high);
    /** @type {Unary} */ const round = (x) => Math.sign(x) * Math.round(Math.abs(x));
    /** @type {Unary} */ const rint = (x) => (Math.abs(x % 1) === 0.5 ? 2 * round(x / 2) : round(x));
    /** @type {Unary} */ const sinpi = (x) => Math.sin((x - rint(x)) * Math.PI) * (rint(x) % 2 ? -1 : 1);
    /** @type {Unary} */ const cospi = (x) => sinpi(0.5 - Math.abs(x - 2 * rint(x / 2)));
    /** @type {Unary} */ const ilogb = (x) => (x === 0 ? -1 : Math.floor(Math.log2(Math.abs(x))));
    /** @type {Unary} */ const floatToBits = (x) => (bytes.setFloat32(0, x), bytes.getUint32(0));
    /** @type {Unary} */ const floatFromBits = (x) => (bytes.setUint32(0, x), bytes.getFloat32(0));
    /** @type {(x: number) => boolean} */ const signbit = (x) => x < 0 || Object.is(x, -0);
    /** @type {Binary} */ const lowBits = (x, count) => (count ? (x << (32 - count)) >>> (32 - count) : 0);
    /** @type {Binary} */ const digits = (x, width) => lowBits(x, width).toString(2).replaceAll("0", "").length;

    /** @type {(a: Vector, b: Vector) => number} */
    const dot = (a, b) => {
        let sum = 0;
        for (let i = 0; i < a.length; ++i) sum += a[i] * b[i];
        return sum;
    };
    /** @type {(a: Vector, scale: number, b: Vector, otherScale: number) => Vector} */
    const blend = (a, scale, b, otherScale) => a.map((lane, i) => lane * scale + b[i] * otherScale);
    /** @type {(m: Vector[]) => Vector[]} */
    const transpose = (m) => m[0].map((_, row) => m.map((column) => column[row]));
    /** @type {(m: Vector[], v: Vector) => Vector} */
    const timesColumn = (m, v) => transpose(m).map((row) => dot(row, v));
    /** @type {(m: Vector[]) => number} */
    const determinant = (m) => {
        if (m.length === 1) return m[0][0];
        const minor = (/** @type {number} */ at) => m.filter((_, i) => i !== at).map((column) => column.slice(1));
        return m.reduce((sum, column, i) => sum + (i % 2 ? -1 : 1) * column[0] * determinant(minor(i)), 0);
    };
    /** @type {(list: unknown[], at: number) => number} */
    const within = (list, at) => clamp(Number(at), 0, list.length - 1);

    const {sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh} = Math;
    const {exp, log, log2, log10, sqrt, pow, floor, ceil, trunc, sign} = Math;
    return Object.freeze({
        sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh, sinpi, cospi,
        exp, log, log2, log10, sqrt, pow, floor, ceil, trunc, sign, round, rint, min, max, clamp, ilogb, signbit,
        dot, transpose, determinant,
        powr: pow, fabs: Math.abs, fmin: min, fmax: max, isnan: Number.isNaN, popcount: digits,
        float_to_bits: floatToBits, float_from_bits: floatFromBits, times_column: timesColumn,
        /** @type {Unary} */ abs: (x) => (x < 0 ? -x : x),
        /** @type {Unary} */ tanpi: (x) => sinpi(x) / cospi(x),
        /** @type {Unary} */ exp2: (x) => 2 ** x,
        /** @type {Unary} */ exp10: (x) => 10 ** x,
        /** @type {Unary} */ rsqrt: (x) => 1 / sqrt(x),
        /** @type {Unary} */ fract: (x) => min(x - floor(x), 1 - Number.EPSILON / 2),
        /** @type {Unary} */ saturate: (x) => clamp(x, 0, 1),
        /** @type {Binary} */ fmod: (x, y) => x - y * trunc(x / y),
        /** @type {Binary} */ fdim: (x, y) => max(x - y, 0),
        /** @type {Binary} */ step: (edge, x) => (x < edge ? 0 : 1),
        /** @type {Binary} */ ldexp: (x, power) => x * 2 ** power,
        /** @type {Binary} */ copysign: (x, y) => (signbit(y) ? -Math.abs(x) : Math.abs(x)),
        /** @type {Ternary} */ fma: (x, y, z) => x * y + z,
        /** @type {Ternary} */ mix: (x, y, share) => x + (y - x) * share,
        /** @type {Ternary} */ select: (x, y, picksY) => (picksY ? y : x),
        /** @type {Ternary} */
        smoothstep(from, to, x) {
            const t = clamp((x - from) / (to - from), 0, 1);
            return t * t * (3 - (t + t));
        },
        /** @type {Binary} */
        nextafter(x, toward) {
            if (x === toward) return toward;
            if (x === 0) return sign(toward) * floatFromBits(1);
            return floatFromBits(floatToBits(x) + (toward > x === x > 0 ? 1 : -1));
        },
        /** @type {(x: number) => boolean} */ isinf: (x) => Math.abs(x) === Infinity,
        /** @type {Unary} */
        half_to_bits(x) {
            const power = clamp(ilogb(x || 1e-9), -14, 16);
            const size = x !== x ? 0x7e00 : min(rint(Math.abs(x) * 2 ** (10 - power)) + (power + 14) * 1024, 0x7c00);
            return size | (signbit(x) ? 0x8000 : 0);
        },
        /** @type {Unary} */
        half_from_bits(bits) {
            const [power, part] = [(bits >> 10) & 31, bits & 1023];
            const finite = (part + (power ? 1024 : 0)) * 2 ** (max(power, 1) - 25);
            const size = power === 31 ? (part ? NaN : Infinity) : finite;
            return bits & 0x8000 ? -size : size;
        },

        /** @type {(x: number) => bigint} */ big: (x) => BigInt(Number.isFinite(+x) ? trunc(x) : 0),
        /** @type {Binary} */ clz: (x, width) => Math.clz32(lowBits(x, width)) - 32 + width,
        /** @type {Binary} */ ctz: (x, width) => (x ? 31 - Math.clz32(x & -x) : width),
        /** @type {Binary} */
        reverse_bits: (x, width) =>
            parseInt([...lowBits(x, width).toString(2).padStart(width, "0")].reverse().join(""), 2),
        /** @type {Ternary} */
        rotate: (x, by, width) => (x << (by & (width - 1))) | (lowBits(x, width) >>> (-by & (width - 1))),
        /** @type {Ternary} */ mulhi: (x, y, width) => Number((BigInt(x) * BigInt(y)) >> BigInt(width)),
        /** @type {(x: number, at: number, count: number, isSigned: boolean) => number} */
        extract_bits: (x, at, count, isSigned) =>
            isSigned && count ? (x << (32 - at - count)) >> (32 - count) : lowBits(x >>> at, count),
        /** @type {(x: number, part: number, at: number, count: number) => number} */
        insert_bits: (x, part, at, count) => (x & ~(lowBits(-1, count) << at)) | (lowBits(part, count) << at),

        /** @type {(v: boolean[]) => boolean} */ any: (v) => v.includes(true),
        /** @type {(v: boolean[]) => boolean} */ all: (v) => !v.includes(false),
        /** @type {(v: Vector) => number} */ length: (v) => sqrt(dot(v, v)),
        /** @type {(a: Vector, b: Vector) => number} */ distance: (a, b) => Math.hypot(...blend(a, 1, b, -1)),
        /** @type {(v: Vector) => Vector} */ normalize: (v) => blend(v, 1 / sqrt(dot(v, v)), v, 0),
        /** @type {(a: Vector, b: Vector) => Vector} */
        cross: (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]],
        /** @type {(ray: Vector, normal: Vector) => Vector} */
        reflect: (ray, normal) => blend(ray, 1, normal, -2 * dot(normal, ray)),
        /** @type {(normal: Vector, ray: Vector, other: Vector) => Vector} */
        faceforward: (normal, ray, other) => blend(normal, dot(other, ray) < 0 ? 1 : -1, normal, 0),
        /** @type {(ray: Vector, normal: Vector, eta: number) => Vector} */
        refract(ray, normal, eta) {
            const along = dot(normal, ray);
            const square = 1 - eta * eta * (1 - along * along);
            return square < 0 ? ray.map(() => 0) : blend(ray, eta, normal, -(eta * along + sqrt(square)));
        },
        /** @type {(v: Vector, m: Vector[]) => Vector} */ row_times: (v, m) => m.map((column) => dot(v, column)),
        /** @type {(a: Vector[], b: Vector[]) => Vector[]} */ product: (a, b) => b.map((v) => timesColumn(a, v)),

        /** @type {<T>(list: T[], at: number) => T} */ at: (list, at) => list[within(list, at)],
        /** @type {<T>(list: T[], at: number, item: T) => T[]} */
        with_item(list, at, item) {
            const copy = list.slice();
            copy[within(list, at)] = item;
            return copy;
        },
        /** @type {<T>(list: T[], lanes: number[], items: T[]) => T[]} */
        with_lanes: (list, lanes, items) => list.map((old, i) => items[lanes.indexOf(i)] ?? old),
    });
})();
