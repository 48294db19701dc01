/* global VisitorInput, Readings, Sharpness, Soundtrack, Speaker, Titles, View */
/* global element, parameterControls, showLevel */
/* exported Player, soundScripts */
"use strict";

/** @type {Record<string, SoundScript>} By the id of the program's element. */
const soundScripts = {};

/** A shader with its clock, its sliders and its sound. */
class Player extends View {
    /** @type {Player | undefined} Only one sounds at a time. */
    static sounding;
    /** @type {Player[]} */
    static all = [];

    /** @param {HTMLElement} figure */
    constructor(figure) {
        const id = figure.dataset.program ?? "";
        // Players of one shader share its parameters.
        super(figure, Player.all.find((other) => other.figure.dataset.program === id)?.program ?? View.readProgram(id));
        Player.all.push(this);
        this.script = soundScripts[id];
        this.time = this.program.hasFeedback ? 0 : this.program.still;
        this.frame = 0;
        this.isPlaying = !this.program.isStill && !matchMedia("(prefers-reduced-motion: reduce)").matches;
        /** @type {number | undefined} When the last frame of this run of frames was drawn. */
        this.lastDrawn = undefined;
        this.sharpness = new Sharpness();
        this.isTimeHeld = false;
        this.input = new VisitorInput(this.canvas, this.program, () => this.invalidate());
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
        this.scrubber.onpointerdown = () => (this.isTimeHeld = true);
        for (const event of ["pointerup", "pointercancel"]) addEventListener(event, () => this.releaseTime());
        this.scrubber.onkeydown = (event) => this.stepTime(event);
        this.sliders = element("div", {className: "sliders"}, ...parameterControls(this.program));
        this.defaults = this.program.parameters.map(({value}) => [...(value ?? [])]);
        this.scrubber.disabled = this.program.hasFeedback;
        this.soundButtons = [...document.querySelectorAll(`button[data-sounds="${CSS.escape(figure.id)}"]`)];
        this.addControls();
        this.showState();
    }

    addControls() {
        const {program, sliders} = this;
        const transport = element("div", {className: "transport"});
        if (!program.isStill) transport.append(this.playButton, this.scrubber, this.clock);
        if (program.isOrbited) this.screen.append(element("p", {className: "hint"}, "Drag to orbit"));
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
        sliders.addEventListener("input", () => this.shareValues());
        if (sliders.children.length > 0 || program.hasFeedback || program.isOrbited) {
            const onclick = () => this.reset();
            transport.append(element("button", {type: "button", className: "reset", title: "Reset", onclick}));
        }
        this.screen.after(element("div", {className: "controls"}, transport, sliders));
    }

    shareValues() {
        for (const player of Player.all.filter(({program}) => program === this.program)) {
            if (player !== this) player.sliders.replaceChildren(...parameterControls(this.program));
            player.invalidate();
        }
    }

    reset() {
        const {program} = this;
        program.parameters.forEach(({value}, i) => value?.splice(0, Infinity, ...this.defaults[i]));
        this.sliders.replaceChildren(...parameterControls(program));
        if (program.hasFeedback) this.seek(0);
        if (program.isOrbited) this.input.resetOrbit();
        this.shareValues();
    }

    releaseTime() {
        if (this.isTimeHeld) this.seek(this.time);
        this.isTimeHeld = false;
    }

    /** @param {KeyboardEvent} event */
    stepTime(event) {
        const direction = {ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1}[event.key];
        if (!direction) return;
        event.preventDefault();
        const end = Number(this.scrubber.max);
        const seconds = event.shiftKey ? 1 / 60 : Math.min(1, end / 20);
        this.seek(Math.min(Math.max(this.time + direction * seconds, 0), end));
        this.showState();
    }

    showState() {
        this.playButton.ariaLabel = this.playButton.title = this.isPlaying ? "Pause" : "Play";
        for (const button of this.soundButtons) {
            // One that says what it will do is not also a toggle.
            const label = this.speaker ? "Stop the sound" : "Play the sound";
            if (!button.hasAttribute("data-sounds")) button.ariaPressed = String(Boolean(this.speaker));
            else if (button.textContent !== label) button.textContent = label;
        }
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
        if (isOn) for (const video of document.querySelectorAll("video")) video.pause();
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
        const {pointer, keys} = this.input;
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
        if (!hasFeedback) this.sharpness.note(elapsed);
    }

    /**
     * @param {Engine} engine
     * @param {number} now
     */
    drawFrame(engine, now) {
        const elapsed = now - (this.lastDrawn ?? now);
        if (this.isPlaying && !this.isTimeHeld) this.advance(elapsed);
        this.lastDrawn = this.isPlaying ? now : undefined;
        engine.textures.steerVideos(this.time, this.isPlaying, () => this.invalidate());
        const share = this.isPlaying ? this.sharpness.share : 1;
        const moment = this.momentAt(this.time, this.sizeAt(devicePixelRatio * share));
        if (this.isPlaying && elapsed > 0) moment.delta = Math.min(elapsed, 0.25);
        engine.draw(moment, this.canvas);
        this.titles.show(this.time);
        ++this.frame;
        this.input.endFrame();
        for (const {isEvent, value} of this.program.parameters) {
            if (isEvent) value?.fill(0);
        }
        this.showState();
        if (this.isPlaying) this.invalidate();
    }
}
