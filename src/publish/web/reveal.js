/* global View */
/* exported Reveal */
"use strict";

/** One picture of a gallery. */
class Reveal extends View {
    /** @param {HTMLElement} figure */
    constructor(figure) {
        const program = View.readProgram(figure.dataset.program ?? "");
        const {reveals = "", blank = ""} = figure.dataset;
        program.inputs[reveals] = {url: figure.querySelector("img")?.src ?? "", layers: 1, isVideo: false};
        delete program.inputs[blank];
        super(figure, program);
        addEventListener("scroll", () => this.invalidate(), {passive: true});
    }

    /**
     * @param {Engine} engine
     * @param {number} now
     */
    drawFrame(engine, now) {
        // A reveal's distances are usually CSS pixels. One that reads pixel positions is drawn at that size until it
        // is over.
        const progress = this.scrolledProgress();
        const isCoarse = this.program.readsPixels && !this.program.stages[0].isInPoints && progress < 1;
        const size = this.sizeAt(isCoarse ? 1 : devicePixelRatio);
        const clock = {time: now, delta: 1 / 60, frame: Math.floor(now * 60)};
        engine.draw({...size, ...clock, isInPoints: true, progress}, this.canvas);
        if (this.program.followsTime) this.invalidate();
    }
}
