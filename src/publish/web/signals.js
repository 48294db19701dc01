/* global beatAt, lastOf, levelAt */
/* exported Readings, expressionScripts */
"use strict";

/** @type {Record<string, Expression[]>} By the id of the program's element. */
const expressionScripts = {};

/** What printed expressions read at a moment: a method for each source. This mirrors render/source_values.cpp. */
class Readings {
    /**
     * @param {Program} program
     * @param {Moment} moment
     * @param {number[]} target The size of what is being drawn to.
     * @param {(name: string) => number[]} sizeOfTexture
     */
    constructor(program, moment, target = [moment.width, moment.height], sizeOfTexture = () => [0, 0, 0]) {
        this.program = program;
        this.moment = moment;
        this.target = target;
        this.sizeOfTexture = sizeOfTexture;
        this.stage = program.stages[moment.stage ?? 0];
        this.unit = (moment.isInPoints ?? this.stage.isInPoints) ? moment.scale : 1;
    }

    /**
     * What a uniform or a parameter holds.
     * @param {{value?: number[], expression?: number, parameter?: string, isFace?: boolean}} fed
     * @returns {number[]}
     */
    numbersFor(fed) {
        if (fed.isFace) return [this.moment.face ?? 0];
        const {value, expression} = this.parameter(fed.parameter) ?? fed;
        if (expression === undefined) return value ?? [];
        return this.program.expressions[expression](this).map((number) => (Number.isFinite(number) ? number : 0));
    }

    /** @param {string} [name] */
    parameter(name) {
        return this.program.parameters.find((each) => each.name === name);
    }

    /**
     * @param {number} index
     * @param {number} lane
     */
    slider(index, lane) {
        return this.program.parameters[index].value?.[lane] ?? 0;
    }

    /** @param {number[]} share */
    inPixels([x, y]) {
        return [x * this.moment.width, y * this.moment.height];
    }

    time() { return this.moment.time; }
    progress() { return this.moment.progress; }
    delta() { return this.moment.delta; }
    frame() { return this.moment.frame; }
    framerate() { return 1 / this.moment.delta; }
    date() { return [2026, 0, 1, 36000 + this.time()]; }
    scale() { return this.moment.scale; }
    width() { return this.moment.width / this.unit; }
    height() { return this.moment.height / this.unit; }
    size() { return [this.width(), this.height(), 1]; }
    bounds() { return [0, 0, this.width(), this.height()]; }
    aspect() { return this.width() / this.height(); }
    texel() { return [1 / this.width(), 1 / this.height()]; }
    pixels() { return [...this.target, 1]; }
    mouse() { return this.inPixels(this.unitmouse()).map((along) => along / this.unit); }
    pixelmouse() { return this.inPixels(this.moment.pointer?.at ?? [0, 0]); }
    soundStart() { return 0; }
    soundOffset() { return this.moment.firstSample ?? 0; }
    sampleRate() { return this.program.sound?.rate ?? 44100; }

    /** @param {string} band */
    level(band) { return this.program.music ? levelAt(this.program.music, band, this.time()) : 0; }
    beat() { return this.program.music ? beatAt(this.program.music, this.time()) : 0; }

    onset() {
        const hits = this.program.music?.hits ?? [];
        const last = lastOf(hits, this.time());
        return last < 0 ? 1000 : this.time() - hits[last];
    }

    tap() {
        const {taps} = this.program;
        const last = taps[lastOf(taps, this.time())];
        const {tapped} = this.moment;
        return this.time() - (tapped !== undefined && tapped <= this.time() ? Math.max(tapped, last ?? 0) : last ?? 0);
    }

    unitmouse() {
        const [across, up] = this.moment.pointer?.at ?? [0.5, 0.5];
        return [across, this.stage.isFromTop ? 1 - up : up];
    }

    click() {
        const {pointer} = this.moment;
        if (!pointer) return [0, 0, 0, 0];
        const [x, y] = this.inPixels(pointer.click);
        return [...this.inPixels(pointer.drag), pointer.isDown ? x : -x, pointer.isNew ? y : -y];
    }

    /** @param {string} names */
    textureSize(names) {
        return names.split(",").flatMap(this.sizeOfTexture);
    }

    /** @param {string} name */
    arrayLength(name) {
        return this.parameter(name)?.length ?? 1;
    }
}
