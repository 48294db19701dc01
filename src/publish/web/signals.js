/* exported evaluate, numbersFor */
"use strict";

/**
 * What a uniform or a parameter holds at a moment. This mirrors render/uniform_values.cpp.
 * @param {{type: ValueType, value?: number[], source?: Source, parameter?: string}} fed
 * @param {Program} program
 * @param {Moment} moment
 * @param {number[]} pixels The size of what is being drawn to.
 * @param {(name: string) => number[]} sizeOfTexture
 * @returns {number[]}
 */
function numbersFor(fed, program, moment, pixels = [moment.width, moment.height], sizeOfTexture = () => [0, 0, 0]) {
    const named = (/** @type {string | undefined} */ name) => program.parameters.find((each) => each.name === name);
    const {value, source} = named(fed.parameter) ?? fed;
    if (!source) return value ?? [];

    const {pointer, time} = moment;
    const stage = program.stages[moment.stage ?? 0];
    const unit = (moment.isInPoints ?? stage.isInPoints) ? moment.scale : 1;
    const [width, height] = [moment.width / unit, moment.height / unit];
    const [across, up] = pointer?.at ?? [0.5, 0.5];
    const along = stage.isFromTop ? 1 - up : up;
    const inPixels = (/** @type {number[]} */ [x, y]) => [x * moment.width, y * moment.height];
    /** @type {Record<string, () => number[]>} */
    const signals = {
        time: () => [time],
        size: () => [width, height, 1],
        mouse: () => [across * width, along * height],
        progress: () => [moment.progress],
        bounds: () => [0, 0, width, height],
        width: () => [width],
        height: () => [height],
        aspect: () => [width / height],
        texelSize: () => [1 / width, 1 / height],
        unitMouse: () => [across, along],
        pixelSize: () => [...pixels, 1],
        pixelMouse: () => (pointer ? inPixels(pointer.at) : [0]),
        clickMouse() {
            if (!pointer) return [0];
            const [x, y] = inPixels(pointer.click);
            return [...inPixels(pointer.drag), pointer.isDown ? x : -x, pointer.isNew ? y : -y];
        },
        scale: () => [moment.scale],
        timeDelta: () => [moment.delta],
        frame: () => [moment.frame],
        frameRate: () => [1 / moment.delta],
        date: () => [2026, 0, 1, 36000 + time],
        textureSize: () => source.subject.split(",").flatMap(sizeOfTexture),
        arrayLength() {
            const array = named(source.subject);
            return [array?.value ? array.value.length / (array.type.rows * array.type.columns) : 1];
        },
        soundStart: () => [0],
        soundOffset: () => [moment.firstSample ?? 0],
        sampleRate: () => [program.sound?.rate ?? 44100],
        face: () => [moment.face ?? 0],
    };
    const numbers = signals[source.signal]().map((number) => number * source.scale + source.offset);
    return numbers.length === 1 ? Array(fed.type.count).fill(numbers[0]) : numbers;
}

/**
 * This mirrors program/formula.cpp, for single numbers.
 * @param {Formula} formula
 * @param {(name: string) => number} variable
 * @returns {number}
 */
function evaluate(formula, variable) {
    if (!Array.isArray(formula)) return typeof formula === "string" ? variable(formula) : formula;
    const [name, ...operands] = formula;
    const values = operands.map((operand) => evaluate(operand, variable));
    const [a, b] = values;
    /** @type {Record<string, (...values: number[]) => number>} */
    const operators = {
        "+": () => a + b,
        "-": () => a - b,
        "*": () => a * b,
        "/": () => a / b,
        "float": () => a,
        "int": () => Math.trunc(a),
    };
    return (operators[name] ?? Reflect.get(Math, name))(...values);
}
