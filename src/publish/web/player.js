/* global Hands, Readings, Soundtrack, Speaker, Titles, View, element, parameterControls, showLevel */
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
        this.hands = new Hands(this.canvas, this.program, () => this.invalidate());
        /** @type {Speaker | Soundtrack | undefined} */
        this.speaker = undefined;
        this.titles = new Titles(this.screen, this.program.titles);
        /** @type {number | undefined} */
        this.tapped = undefined;
        this.canvas.addEventListener("pointerdown", () => (this.tapped = this.time));

        this.playButton = element("button", {type: "button", className: "play"});
        this.playButton.onclick = () => this.play(!this.isPlaying);
        this.clock = element("output", {className: "clock", ariaHidden: "true"});
        const max = String(Math.max(this.program.length || 60, this.time));
        this.scrubber = element("input", {type: "range", className: "time", ariaLabel: "Time", max, step: "0.01"});
        this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
        this.scrubber.disabled = this.program.hasFeedback;
        this.soundButtons = [...document.querySelectorAll(`button[data-sounds="${CSS.escape(figure.id)}"]`)];
        this.addControls();
        this.showState();
    }

    addControls() {
        const transport = element("div", {className: "transport"}, this.playButton, this.scrubber, this.clock);
        if (this.program.sound || this.program.soundtrack) {
            const button = element("button", {type: "button", className: "sound", title: "Sound"});
            button.append(element("span", {}, "Sound"));
            this.soundButtons.push(transport.appendChild(button));
            this.figure.classList.toggle("audible", Boolean(this.script ?? this.program.soundtrack));
        }
        for (const button of this.soundButtons) {
            button.removeAttribute("hidden");
            button.addEventListener("click", () => this.sound(!this.speaker));
        }
        const sliders = element("div", {className: "sliders"}, ...parameterControls(this.program));
        const defaults = this.program.parameters.map(({value}) => [...(value ?? [])]);
        sliders.addEventListener("input", () => this.invalidate());
        const reset = () => {
            this.program.parameters.forEach(({value}, i) => value?.splice(0, Infinity, ...defaults[i]));
            sliders.replaceChildren(...parameterControls(this.program));
            if (this.program.hasFeedback) this.seek(0);
            this.invalidate();
        };
        if (sliders.children.length > 0 || this.program.hasFeedback) {
            transport.append(element("button", {type: "button", className: "reset", title: "Reset", onclick: reset}));
        }
        this.screen.after(element("div", {className: "controls"}, transport, sliders));
    }

    showState() {
        this.playButton.ariaLabel = this.playButton.title = this.isPlaying ? "Pause" : "Play";
        for (const button of this.soundButtons) button.ariaPressed = String(Boolean(this.speaker));
        this.scrubber.valueAsNumber = this.time;
        showLevel(this.scrubber);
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
        this.tapped = undefined;
        if (this.program.hasFeedback) this.engine?.textures.clearBuffers();
        this.speaker?.seek(time);
        this.invalidate();
    }

    /** @param {boolean} isOn */
    sound(isOn) {
        if (isOn) Player.sounding?.sound(false);
        this.speaker?.close();
        this.speaker = undefined;
        const {sound, soundtrack, length} = this.program;
        if (isOn && soundtrack) this.speaker = new Soundtrack(soundtrack);
        if (isOn && sound) this.speaker = new Speaker(sound.rate, (first) => this.soundBlock(first), length);
        if (this.speaker) {
            Player.sounding = this;
            this.speaker.seek(this.time);
            this.play(true);
        }
        this.showState();
    }

    /** @param {number} first */
    soundBlock(first) {
        const {program, script} = this;
        const {rate, parameters = [], moving = [], pass} = program.sound ?? {rate: 1};
        const {blockWidth, blockRows, blockSamples} = Speaker;
        const size = this.sizeAt(devicePixelRatio);
        const {engine} = this;
        if (pass && engine) {
            const withValuesOf = (/** @type {number} */ sample) => {
                const moment = {...this.momentAt(sample / rate, size), firstSample: first};
                return engine.sound(pass, moment, [blockWidth, blockRows]);
            };
            // A pass has one set of values for a whole block, so it fades from those at the start to those at the end.
            const early = withValuesOf(first);
            const late = moving.length > 0 ? withValuesOf(first + blockSamples) : early;
            return early.map((value, i) => value + (late[i] - value) * (i >> 2) / blockSamples);
        }
        const samples = new Float32Array(4 * blockSamples);
        const moment = this.momentAt(first / rate, size);
        const readings = new Readings(program, moment);
        const values = parameters.map((parameter) => readings.numbersFor({parameter}));
        const movers = parameters.map((parameter, index) => ({parameter, index}))
            .filter(({parameter}) => moving.includes(parameter));
        for (let i = 0; script && i < blockSamples; ++i) {
            const time = (first + i) / rate;
            if (movers.length > 0) Object.assign(moment, this.momentAt(time, size));
            for (const mover of movers) values[mover.index] = readings.numbersFor(mover);
            if (i === 0 || movers.length > 0) script.set(values);
            [samples[4 * i], samples[4 * i + 1]] = script.call(time);
        }
        return samples;
    }

    /**
     * @param {number} time
     * @param {{width: number, height: number, scale: number}} size
     * @returns {Moment}
     */
    momentAt(time, size) {
        const {hasFeedback, length} = this.program;
        const frame = hasFeedback ? this.frame : Math.floor(time * 60 + 1e-6);
        const progress = length ? Math.min(time / length, 1) : 0;
        const {pointer, keys} = this.hands;
        return {...size, time, delta: 1 / 60, frame, progress, pointer, keys, tapped: this.tapped};
    }

    onVisibility() {
        this.lastDrawn = undefined;
        if (!this.isVisible) this.engine?.textures.steerVideos(this.time, false, () => {});
    }

    /** @param {number} elapsed */
    advance(elapsed) {
        const {length, hasFeedback} = this.program;
        // A hidden tab gets no frames, and its clock should not leap when it is shown again.
        // Nor may a simulation that cannot keep up be given ever more steps to take.
        const longest = this.program.stages.some(({rate}) => rate > 0) ? 0.05 : 0.25;
        const before = this.time;
        this.time = this.speaker ? this.speaker.time() : this.time + Math.min(elapsed, longest);
        // The sound has looped.
        if (this.time < before - longest) this.tapped = undefined;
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
        const moment = this.momentAt(this.time, this.sizeAt(devicePixelRatio * (this.isPlaying ? this.sharpness : 1)));
        if (this.isPlaying && elapsed > 0) moment.delta = Math.min(elapsed, 0.25);
        engine.draw(moment, this.canvas);
        this.titles.show(this.time);
        ++this.frame;
        this.hands.endFrame();
        this.showState();
        if (this.isPlaying) this.invalidate();
    }
}
