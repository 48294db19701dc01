/* global Sharpness, View, VisitorInput, element */
/* exported defineShader */
"use strict";

// <kiln-shader name="NAME">, for people's own sites. Each shader's script holds all of this, and the first one's serves
// them all, so that they share a WebGL context.

const elementStyle = `
:host { display: block; position: relative; aspect-ratio: 16 / 9; overflow: hidden; }
:host([reveal]) { aspect-ratio: auto; width: fit-content; }
:host([background]) { position: fixed; inset: 0; z-index: -1; aspect-ratio: auto; }
::slotted(img) { display: block; max-width: 100%; }
.screen, canvas { position: absolute; inset: 0; width: 100%; height: 100%; }
div:not(.live) > .screen { visibility: hidden; }
.live ::slotted(img) { opacity: 0; }`;

/**
 * Reads an attribute as --set reads numbers and colours. Undefined if it is neither.
 * @param {string} text
 * @param {Parameter} parameter
 */
function attributeValue(text, {type, isColor}) {
    const words = /** @type {Record<string, string>} */ ({"": "1", true: "1", false: "0"});
    const given = /^#([\da-f]{6}|[\da-f]{8})$/i.test(text)
        ? (text.match(/\w\w/g) ?? []).map((hex) => parseInt(hex, 16) / 255)
        : (words[text] ?? text).trim().split(/[\s,]+/).map(Number);
    const numbers = given.length === 1 ? Array(type.count).fill(given[0]) : given;
    if (isColor && type.count === 4 && given.length < 4) numbers[3] = 1;
    return numbers.length === type.count && numbers.every(Number.isFinite) ? numbers : undefined;
}

class EmbeddedView extends View {
    /**
     * @param {HTMLElement} host
     * @param {Program} program Its own copy.
     * @param {HTMLElement} frame
     */
    constructor(host, program, frame) {
        super(frame, program);
        this.host = host;
        this.reveals = host.hasAttribute("reveal");
        this.defaults = program.parameters.map(({value}) => value);
        this.input = new VisitorInput(this.canvas, program, () => this.invalidate());
        this.sharpness = new Sharpness();
        this.time = program.hasFeedback ? 0 : program.still;
        this.frame = 0;
        /** @type {number | undefined} */
        this.lastDrawn = undefined;
        // Whatever the author put inside speaks for it.
        if (!program.isOrbited) this.canvas.ariaHidden = "true";
        this.readAttributes();
        new MutationObserver(() => this.readAttributes()).observe(host, {attributes: true});
        addEventListener("scroll", () => this.invalidate(), {passive: true, capture: true});
    }

    readAttributes() {
        this.program.parameters.forEach((parameter, i) => {
            const text = this.host.getAttribute(`data-${parameter.name}`) ?? this.host.getAttribute(parameter.name);
            const value = text !== null && this.defaults[i] ? attributeValue(text, parameter) : undefined;
            if (text !== null && !value) console.warn(`<kiln-shader> ignores ${parameter.name}="${text}"`);
            parameter.value = value ?? this.defaults[i];
        });
        this.invalidate();
    }

    onVisibility() {
        this.lastDrawn = undefined;
    }

    /** Of a background, how far the page is scrolled. */
    progress() {
        const {length} = this.program;
        const room = document.documentElement.scrollHeight - innerHeight;
        if (this.reveals) return this.scrolledProgress();
        if (this.host.hasAttribute("background") && room > 0) return scrollY / room;
        return length ? this.time / length : 0;
    }

    /**
     * @param {Engine} engine
     * @param {number} now
     */
    drawFrame(engine, now) {
        const {length, hasFeedback, isStill, readsPixels, stages} = this.program;
        const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
        const moves = !isStill && !isCalm && !this.host.hasAttribute("paused");
        const elapsed = now - (this.lastDrawn ?? now);
        this.lastDrawn = moves ? now : undefined;
        this.time += Math.min(elapsed, hasFeedback ? 0.05 : 0.25);
        if (length && !hasFeedback) this.time %= length;
        if (!hasFeedback) this.sharpness.note(elapsed);
        engine.textures.steerVideos(this.time, moves, () => this.invalidate());

        const progress = this.reveals && isCalm ? 1 : this.progress();
        const isCoarse = this.reveals && readsPixels && !stages[0].isInPoints && progress < 1;
        const size = this.sizeAt((isCoarse ? 1 : devicePixelRatio) * (moves ? this.sharpness.share : 1));
        const clock = {time: this.time, delta: 1 / 60, frame: hasFeedback ? this.frame++ : Math.floor(this.time * 60)};
        const {pointer, keys} = this.input;
        engine.draw({...size, ...clock, progress, pointer, keys, isInPoints: this.reveals || undefined}, this.canvas);
        this.input.endFrame();
        if (moves && (!this.reveals || this.program.followsTime)) this.invalidate();
    }
}

class KilnShader extends HTMLElement {
    /** @type {Map<string, Embeddable>} */
    static shaders = new Map();
    hasStarted = false;

    connectedCallback() {
        const start = () => this.start();
        addEventListener("kiln-shader", start);
        // Until the document is parsed, the <img> inside may not be there.
        addEventListener("DOMContentLoaded", start);
        this.start();
    }

    async start() {
        const shader = KilnShader.shaders.get(this.getAttribute("name") ?? "");
        if (this.hasStarted || !shader || document.readyState === "loading") return;
        this.hasStarted = true;
        const frame = element("div", {}, element("slot"), element("div", {className: "screen"}));
        this.attachShadow({mode: "open"}).append(element("style", {}, elementStyle), frame);
        const program = {...structuredClone(shader.program), expressions: shader.expressions};
        const image = this.hasAttribute("reveal") ? this.querySelector("img") : null;
        if (image) {
            if (!image.complete) await new Promise((resolve) => image.addEventListener("load", resolve));
            program.inputs[shader.reveals] = {url: image.currentSrc, layers: 1, isVideo: false};
            delete program.inputs[shader.blank];
        }
        new EmbeddedView(this, program, frame);
    }
}

/**
 * @param {string} name
 * @param {Embeddable} shader
 */
function defineShader(name, shader) {
    if (!customElements.get("kiln-shader")) customElements.define("kiln-shader", KilnShader);
    /** @type {typeof KilnShader} */ (customElements.get("kiln-shader")).shaders.set(name, shader);
    dispatchEvent(new Event("kiln-shader"));
}
