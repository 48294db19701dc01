/* exported VisitorInput */
"use strict";

/** The pointer and the keys, as a shader on one canvas sees them. */
class VisitorInput {
    /**
     * @param {HTMLCanvasElement} canvas
     * @param {Program} program
     * @param {() => void} onChange
     */
    constructor(canvas, program, onChange) {
        this.canvas = canvas;
        this.onChange = onChange;
        /** @type {Pointer | undefined} */
        this.pointer = undefined;
        /** @type {Uint8Array | undefined} Three rows of RGBA: held, just pressed and toggled. */
        this.keys = undefined;
        if (program.isOrbited) this.followOrbit();
        else this.followPointer();
        if (program.passes.some((pass) => pass.textures.some((use) => use.from === "keyboard"))) this.followKeys();
    }

    /** @param {PointerEvent} event */
    placeOf(event) {
        const box = this.canvas.getBoundingClientRect();
        return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    }

    followPointer() {
        const {canvas} = this;
        canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = (event) => {
            const at = this.placeOf(event);
            const pointer = (this.pointer ??= {at, drag: [0, 0], click: [0, 0], isDown: false, isNew: false});
            Object.assign(pointer, {at, isDown: event.buttons !== 0});
            if (pointer.isDown) pointer.drag = at;
            if (event.type === "pointerdown") {
                Object.assign(pointer, {click: at, isNew: true});
                canvas.setPointerCapture(event.pointerId);
            }
            this.onChange();
        };
    }

    /** A scene's camera turns by the drag's distance from the middle, so each drag goes on from the last. */
    followOrbit() {
        const {canvas} = this;
        const middle = [0.5, 0.5];
        const pointer = (this.pointer = {at: middle, drag: middle, click: middle, isDown: true, isNew: false});
        const turn = (/** @type {number[]} */ [across, up]) => {
            canvas.classList.add("dragged");
            pointer.drag = [pointer.drag[0] + across, Math.max(0, Math.min(1.2, pointer.drag[1] + up))];
            this.onChange();
        };
        canvas.onpointerdown = canvas.onpointermove = (event) => {
            const at = this.placeOf(event);
            if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
            else if (event.buttons !== 0) turn([at[0] - pointer.at[0], at[1] - pointer.at[1]]);
            pointer.at = at;
        };
        /** @type {Record<string, number[] | undefined>} */
        const arrows = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]};
        canvas.onkeydown = (event) => {
            const step = arrows[event.key]?.map((side) => side / 32);
            if (!step) return;
            event.preventDefault();
            turn(step);
        };
        Object.assign(canvas, {tabIndex: 0, className: "orbited", title: "Drag, or use the arrow keys, to orbit"});
    }

    resetOrbit() {
        if (this.pointer) this.pointer.drag = this.pointer.click;
    }

    followKeys() {
        const keys = (this.keys = new Uint8Array(256 * 3 * 4));
        this.canvas.tabIndex = 0;
        this.canvas.onkeydown = this.canvas.onkeyup = (event) => {
            const [held, pressed, toggled] = [0, 1, 2].map((row) => 4 * (256 * row + (event.keyCode % 256)));
            keys[held] = event.type === "keydown" ? 255 : 0;
            if (keys[held] && !event.repeat) [keys[pressed], keys[toggled]] = [255, 255 - keys[toggled]];
            if (event.key.startsWith("Arrow") || event.key === " ") event.preventDefault();
            this.onChange();
        };
    }

    /** A press lasts one frame. */
    endFrame() {
        if (this.pointer) this.pointer.isNew = false;
        this.keys?.fill(0, 256 * 4, 2 * 256 * 4);
    }
}
