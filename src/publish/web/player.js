/* global Speaker, View, element, parameterControls, valueOf */
/* exported Player, soundScripts */
"use strict";

/** @type {Record<string, SoundScript>} By the id of the program's element. */
const soundScripts = {};

/** A shader with its clock, its sliders and its sound. */
class Player extends View {
    /** @type {Player | undefined} Only one sounds at a time. */
    static sounding;

    /** @param {HTMLElement} figure */
    constructor(figure) {
        const id = figure.dataset.program ?? "";
        super(figure, View.readProgram(id));
        this.script = soundScripts[id];
        this.time = this.program.hasFeedback ? 0 : this.program.still;
        this.frame = 0;
        this.isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
        /** @type {number | undefined} When the last frame of this run of frames was drawn. */
        this.lastDrawn = undefined;
        // The share of the screen's resolution that is drawn while playing, and how many frames in a row were slow.
        this.sharpness = 1;
        this.slowFrames = 0;
        /** @type {Pointer | undefined} */
        this.pointer = undefined;
        /** @type {Uint8Array | undefined} */
        this.keys = undefined;
        /** @type {Speaker | undefined} */
        this.speaker = undefined;

        this.playButton = element("button", {type: "button", className: "play", onclick: () => this.play(!this.isPlaying)});
        this.clock = element("output", {className: "clock", ariaHidden: "true"});
        const max = String(Math.max(this.program.length || 60, this.time));
        this.scrubber = element("input", {type: "range", className: "time", ariaLabel: "Time", min: "0", max, step: "0.01"});
        this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
        this.scrubber.disabled = this.program.hasFeedback;
        this.soundButtons = [...document.querySelectorAll(`button[data-sounds="${CSS.escape(figure.id)}"]`)];
        this.addControls();
        this.followPointer();
        if (this.program.passes.some((pass) => pass.textures.some((use) => use.from === "keyboard"))) this.followKeys();
        this.showState();
    }

    addControls() {
        const transport = element("div", {className: "transport"}, this.playButton, this.scrubber, this.clock);
        if (this.program.sound) {
            this.soundButtons.push(transport.appendChild(element("button", {type: "button", className: "sound"}, "Sound")));
            this.figure.classList.toggle("audible", Boolean(this.script));
        }
        for (const button of this.soundButtons) {
            button.removeAttribute("hidden");
            button.addEventListener("click", () => this.sound(!this.speaker));
        }
        const sliders = element("div", {className: "sliders"}, ...parameterControls(this.program.parameters));
        const defaults = this.program.parameters.map(({value}) => [...(value ?? [])]);
        sliders.addEventListener("input", () => this.invalidate());
        const reset = () => {
            this.program.parameters.forEach(({value}, i) => value?.splice(0, Infinity, ...defaults[i]));
            sliders.replaceChildren(...parameterControls(this.program.parameters));
            if (this.program.hasFeedback) this.seek(0);
            this.invalidate();
        };
        if (sliders.children.length > 0 || this.program.hasFeedback) {
            transport.append(element("button", {type: "button", className: "reset", onclick: reset}, "Reset"));
        }
        this.screen.after(element("div", {className: "controls"}, transport, sliders));
    }

    followPointer() {
        const follow = (/** @type {PointerEvent} */ event) => {
            const box = this.canvas.getBoundingClientRect();
            const at = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
            const pointer = (this.pointer ??= {at, drag: [0, 0], click: [0, 0], isDown: false, isNew: false});
            Object.assign(pointer, {at, isDown: event.buttons !== 0});
            if (pointer.isDown) pointer.drag = at;
            if (event.type === "pointerdown") {
                Object.assign(pointer, {click: at, isNew: true});
                this.canvas.setPointerCapture(event.pointerId);
            }
            this.invalidate();
        };
        this.canvas.onpointerdown = this.canvas.onpointermove = this.canvas.onpointerup = follow;
    }

    /** Three rows of RGBA: held, just pressed and toggled. */
    followKeys() {
        const keys = (this.keys = new Uint8Array(256 * 3 * 4));
        this.canvas.tabIndex = 0;
        this.canvas.onkeydown = this.canvas.onkeyup = (event) => {
            const [held, pressed, toggled] = [0, 1, 2].map((row) => 4 * (256 * row + (event.keyCode % 256)));
            keys[held] = event.type === "keydown" ? 255 : 0;
            if (keys[held] && !event.repeat) [keys[pressed], keys[toggled]] = [255, 255 - keys[toggled]];
            if (event.key.startsWith("Arrow") || event.key === " ") event.preventDefault();
            this.invalidate();
        };
    }

    showState() {
        this.playButton.textContent = this.isPlaying ? "Pause" : "Play";
        for (const button of this.soundButtons) button.ariaPressed = String(Boolean(this.speaker));
        this.scrubber.valueAsNumber = this.time;
        this.clock.textContent = `${this.time.toFixed(1)} s`;
    }

    /** @param {boolean} isPlaying */
    play(isPlaying) {
        if (!isPlaying) this.sound(false);
        this.isPlaying = isPlaying;
        this.lastDrawn = undefined;
        this.showState();
        this.invalidate();
    }

    /** @param {number} time */
    seek(time) {
        this.time = time;
        this.frame = 0;
        if (this.program.hasFeedback) this.engine?.textures.clearBuffers();
        this.speaker?.seek(time);
        this.invalidate();
    }

    /** @param {boolean} isOn */
    sound(isOn) {
        if (isOn) Player.sounding?.sound(false);
        this.speaker?.close();
        this.speaker = undefined;
        if (isOn && this.program.sound) {
            Player.sounding = this;
            this.speaker = new Speaker(this.program.sound.rate, (first) => this.soundBlock(first), this.program.length);
            this.speaker.seek(this.time);
            this.play(true);
        }
        this.showState();
    }

    /** @param {number} first */
    soundBlock(first) {
        const {program, script} = this;
        const {rate, parameters = [], pass} = program.sound ?? {rate: 1};
        const {blockWidth, blockRows, blockSamples} = Speaker;
        if (pass && this.engine) {
            return this.engine.sound(pass, {...this.momentAt(first / rate, 1), firstSample: first}, [blockWidth, blockRows]);
        }
        const samples = new Float32Array(4 * blockSamples);
        const wanted = parameters.flatMap((name) => program.parameters.filter((each) => each.name === name));
        for (let i = 0; script && i < blockSamples; ++i) {
            const time = (first + i) / rate;
            if (i % blockWidth === 0) script.set(wanted.map((each) => valueOf(each, program, this.momentAt(time, 1))));
            [samples[4 * i], samples[4 * i + 1]] = script.call(time);
        }
        return samples;
    }

    /**
     * @param {number} time
     * @param {number} sharpness
     * @returns {Moment}
     */
    momentAt(time, sharpness) {
        const {isInPoints, hasFeedback, length} = this.program;
        const frame = hasFeedback ? this.frame : Math.floor(time * 60 + 1e-6);
        const progress = length ? Math.min(time / length, 1) : 0;
        const {pointer, keys} = this;
        return {...this.sizeAt(devicePixelRatio * sharpness), isInPoints, time, delta: 1 / 60, frame, progress, pointer, keys};
    }

    onVisibility() {
        this.lastDrawn = undefined;
        if (!this.isVisible) this.engine?.textures.steerVideos(this.time, false, () => {});
    }

    /** @param {number} elapsed */
    advance(elapsed) {
        const {length, hasFeedback} = this.program;
        // A hidden tab gets no frames, and its clock should not leap when it is shown again.
        this.time = this.speaker ? this.speaker.time() : this.time + Math.min(elapsed, 0.25);
        if (length && this.time > length) this.seek(0);
        // A change of size would clear the buffers of a shader with feedback.
        this.slowFrames = elapsed > 1 / 20 && !hasFeedback ? this.slowFrames + 1 : 0;
        if (this.slowFrames < 4) return;
        this.sharpness = Math.max(this.sharpness * 0.7, 0.25);
        this.slowFrames = 0;
    }

    /**
     * @param {Engine} engine
     * @param {number} now
     */
    drawFrame(engine, now) {
        const elapsed = now - (this.lastDrawn ?? now);
        if (this.isPlaying) this.advance(elapsed);
        this.lastDrawn = this.isPlaying ? now : undefined;
        engine.textures.steerVideos(this.time, this.isPlaying, () => this.invalidate());
        const moment = this.momentAt(this.time, this.isPlaying ? this.sharpness : 1);
        engine.draw({...moment, delta: this.isPlaying && elapsed > 0 ? Math.min(elapsed, 0.25) : moment.delta}, this.canvas);
        ++this.frame;
        if (this.pointer) this.pointer.isNew = false;
        this.keys?.fill(0, 256 * 4, 2 * 256 * 4);
        this.showState();
        if (this.isPlaying) this.invalidate();
    }
}
