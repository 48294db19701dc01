/* global View */
/* exported Reveal */
"use strict";

/** One picture of a gallery. Its progress goes from 0 to 1 as its centre rises from the window's foot to the middle. */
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

    progress() {
        const {top, height} = this.screen.getBoundingClientRect();
        return Math.max(0, Math.min(1, 2 - (2 * top + height) / innerHeight));
    }

    /**
     * @param {Engine} engine
     * @param {number} now
     */
    drawFrame(engine, now) {
        // A reveal's distances are usually CSS pixels. One that reads pixel positions is drawn at that size.
        const size = this.sizeAt(this.program.readsPixels && !this.program.stages[0].isInPoints ? 1 : devicePixelRatio);
        const clock = {time: now, delta: 1 / 60, frame: Math.floor(now * 60)};
        engine.draw({...size, ...clock, isInPoints: true, progress: this.progress()}, this.canvas);
        if (this.program.followsTime) this.invalidate();
    }
}
