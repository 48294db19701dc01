/* global Engine, element, expressionScripts */
/* exported View */
"use strict";

/** A canvas that takes the place of a still once it is on the screen and its shader runs. */
class View {
    static maxWidth = 1920;

    /**
     * @param {HTMLElement} figure
     * @param {Program} program
     */
    constructor(figure, program) {
        this.figure = figure;
        this.program = program;
        this.screen = /** @type {HTMLElement} */ (figure.querySelector(".screen"));
        this.canvas = element("canvas", {role: "img", ariaLabel: this.screen.querySelector("img")?.alt ?? ""});
        this.screen.append(this.canvas);
        /** @type {Engine | undefined} */
        this.engine = undefined;
        /** @type {Promise<void> | undefined} */
        this.starting = undefined;
        this.isVisible = false;
        this.isDue = false;

        new IntersectionObserver((entries) => {
            this.isVisible = entries[entries.length - 1].isIntersecting;
            this.onVisibility();
            this.invalidate();
        }).observe(this.screen);
        new ResizeObserver(() => this.invalidate()).observe(this.screen);
        addEventListener("kiln-context", () => {
            this.engine = this.starting = undefined;
            figure.classList.remove("live");
            this.invalidate();
        });
    }

    /** @param {string} id */
    static readProgram(id) {
        const data = /** @type {Program} */ (JSON.parse(document.getElementById(id)?.textContent ?? ""));
        return {...data, expressions: expressionScripts[id]};
    }

    async start() {
        try {
            this.engine = await Engine.start(this.program);
            this.figure.classList.remove("still");
            this.invalidate();
        } catch (error) {
            this.figure.classList.add("still");
            if (Engine.context()) console.warn("This shader shows as a still:", error);
        }
    }

    /** Asks for a frame, which is drawn only while the canvas is on the screen. */
    invalidate() {
        if (this.isDue || !this.isVisible) return;
        this.starting ??= this.start();
        this.isDue = true;
        requestAnimationFrame((now) => {
            this.isDue = false;
            if (!this.engine || !this.isVisible || this.screen.clientWidth === 0) return;
            this.drawFrame(this.engine, now / 1000);
            this.figure.classList.add("live");
        });
    }

    /** @param {number} wanted Pixels to a CSS pixel. */
    sizeAt(wanted) {
        const {clientWidth, clientHeight} = this.screen;
        const scale = Math.min(wanted, View.maxWidth / clientWidth);
        const side = (/** @type {number} */ length) => Math.max(1, Math.round(length * scale));
        return {width: side(clientWidth), height: side(clientHeight), scale};
    }

    /** From 0 to 1, as its centre rises from the window's foot to the middle. */
    scrolledProgress() {
        const {top, height} = this.screen.getBoundingClientRect();
        // Scrolling stops at whole pixels, so the last one counts as the end.
        const progress = 2 - (2 * top + height) / innerHeight;
        return progress > 1 - 2 / innerHeight ? 1 : Math.max(0, progress);
    }

    onVisibility() {}

    /** @type {(engine: Engine, seconds: number) => void} */
    drawFrame() {}
}
