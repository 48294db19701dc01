/* exported kilnMath */
"use strict";

/** What printed expressions call, where JavaScript's Math has no such function. See operations.cpp and easing.cpp. */
const kilnMath = {
    /** @type {(a: number, b: number) => number} */
    mod: (a, b) => a - b * Math.floor(a / b),
    /** @type {(x: number) => number} */
    round: (x) => Math.sign(x) * Math.round(Math.abs(x)),
    /** @type {(a: number, b: number, share: number) => number} */
    mix: (a, b, share) => a + (b - a) * share,
    /** @type {(from: number, to: number, x: number) => number} */
    smoothstep: (from, to, x) =>
        (from === to ? Number(x >= from) : kilnMath.easeEase(Math.min(Math.max((x - from) / (to - from), 0), 1))),
    /** @type {(x: number) => number} */
    random(x) {
        let bits = kilnMath.mod(Math.floor(x), 2 ** 20) + 1;
        for (let round = 0; round < 3; ++round) {
            bits = Math.imul(bits, 2654435769);
            bits ^= bits >>> 15;
        }
        return (bits >>> 8) / 2 ** 24;
    },
    /** @type {(x: number) => number} */
    noise: (x) =>
        2 * kilnMath.mix(kilnMath.random(x), kilnMath.random(x + 1), kilnMath.easeEase(kilnMath.mod(x, 1))) - 1,
    /** @type {(share: number) => number} */
    easeEase: (share) => share * share * (3 - 2 * share),
    /** @type {(share: number) => number} */
    easeIn: (share) => share * share,
    /** @type {(share: number) => number} */
    easeOut: (share) => share * (2 - share),
    /** @type {(share: number) => number} */
    easeSpring: (share) => 1 - Math.exp(-5 * share) * Math.cos(4.5 * Math.PI * share),
    /** @type {(first: number, second: number, t: number) => number} */
    bezierAxis: (first, second, t) => 3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t,
    /** @type {(share: number, x1: number, y1: number, x2: number, y2: number) => number} */
    easeBezier(share, x1, y1, x2, y2) {
        let t = 0;
        for (let i = 1; i <= 32; ++i) {
            if (kilnMath.bezierAxis(x1, x2, t + 2 ** -i) <= share) t += 2 ** -i;
        }
        return kilnMath.bezierAxis(y1, y2, t);
    },
};
