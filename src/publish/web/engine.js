/* global Readings, Textures */
/* exported Engine */
"use strict";

const triangleShader = `#version 300 es
// One triangle that covers the picture.
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
`;

/** Runs one shader. All share one WebGL context, since a browser allows a page only a few, and copy from its canvas. */
class Engine {
    /** @type {WebGL2RenderingContext | null | undefined} */
    static shared;

    /**
     * Null without WebGL 2. When the context is lost or comes back, the window gets "kiln-context".
     * @returns {WebGL2RenderingContext | null}
     */
    static context() {
        if (Engine.shared !== undefined) return Engine.shared;
        const canvas = document.createElement("canvas");
        for (const change of ["webglcontextlost", "webglcontextrestored"]) {
            canvas.addEventListener(change, (event) => {
                event.preventDefault();
                dispatchEvent(new Event("kiln-context"));
            });
        }
        return (Engine.shared = canvas.getContext("webgl2", {alpha: false, antialias: false, depth: false}));
    }

    /**
     * Rejects if this browser cannot run it.
     * @param {Program} program
     */
    static async start(program) {
        const gl = Engine.context();
        if (!gl || gl.isContextLost()) throw new Error("no WebGL 2");
        const engine = new Engine(gl, program);
        await engine.textures.load();
        for (const pass of program.passes) engine.compiled(pass);
        return engine;
    }

    /** @type {Map<string, WebGLProgram>} By their text. */
    static linked = new Map();

    /**
     * @param {WebGL2RenderingContext} gl
     * @param {Program} program
     */
    constructor(gl, program) {
        this.gl = gl;
        this.program = program;
        this.textures = new Textures(gl, program);
        this.uniforms = gl.createBuffer();
        this.framebuffer = gl.createFramebuffer();
        /** @type {Texture | undefined} */
        this.samples = undefined;
        /** @type {(number | undefined)[]} Each stage's next step. Undefined while its buffers are new. */
        this.steps = [];
        this.copySource = gl.createFramebuffer();
        gl.disable(gl.DITHER);
        gl.hint(gl.FRAGMENT_SHADER_DERIVATIVE_HINT, gl.NICEST);
    }

    /** @param {Pass} pass */
    compiled(pass) {
        const {gl} = this;
        const known = Engine.linked.get(pass.glsl);
        if (known) return known;
        const linked = gl.createProgram();
        const stages = {[gl.VERTEX_SHADER]: triangleShader, [gl.FRAGMENT_SHADER]: pass.glsl};
        for (const [stage, text] of Object.entries(stages)) {
            const shader = /** @type {WebGLShader} */ (gl.createShader(Number(stage)));
            gl.shaderSource(shader, text);
            gl.compileShader(shader);
            gl.attachShader(linked, shader);
        }
        gl.linkProgram(linked);
        if (!gl.getProgramParameter(linked, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(linked) ?? "");
        Engine.linked.set(pass.glsl, linked);
        return linked;
    }

    /**
     * @param {Pass} pass
     * @param {Moment} moment
     * @param {number[]} pixels
     * @param {number} bytes
     */
    uniformBlock(pass, moment, pixels, bytes) {
        const sizeOfTexture = (/** @type {string} */ name) => {
            const use = pass.textures.find((each) => each.name === name)
                ?? this.textures.uses.find((each) => each.source === name);
            return use && use.from !== "nothing" ? this.textures.find(use).size : [0, 0, 0];
        };
        const readings = new Readings(this.program, {...moment, stage: pass.stage}, pixels, sizeOfTexture);
        const block = new DataView(new ArrayBuffer(bytes));
        for (const uniform of pass.uniforms) {
            const {scalar, rows, columns, count} = uniform.type;
            readings.numbersFor(uniform).slice(0, count).forEach((number, i) => {
                const column = Math.floor(i / rows);
                const element = uniform.offset + Math.floor(column / columns) * uniform.arrayStride;
                const at = element + (column % columns) * uniform.columnStride + (i % rows) * 4;
                if (scalar === "float") block.setFloat32(at, number, true);
                else block.setInt32(at, Math.floor(number), true);
            });
        }
        return block;
    }

    /**
     * To the framebuffer that is bound.
     * @param {Pass} pass
     * @param {Moment} moment
     * @param {number[]} size
     */
    shade(pass, moment, [width, height]) {
        const {gl} = this;
        const linked = this.compiled(pass);
        gl.useProgram(linked);
        if (gl.getProgramParameter(linked, gl.ACTIVE_UNIFORM_BLOCKS) > 0) {
            const bytes = gl.getActiveUniformBlockParameter(linked, 0, gl.UNIFORM_BLOCK_DATA_SIZE);
            gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, this.uniforms);
            gl.bufferData(gl.UNIFORM_BUFFER, this.uniformBlock(pass, moment, [width, height], bytes), gl.DYNAMIC_DRAW);
        }
        pass.textures.forEach((use, unit) => {
            this.textures.bind(use, unit);
            gl.uniform1i(gl.getUniformLocation(linked, `host_texture${use.slot}`), unit);
        });
        gl.viewport(0, 0, width, height);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
    }

    /**
     * @param {Pass} pass
     * @param {Moment} moment
     * @param {Texture} texture
     * @param {Texture} [before] What shows where the pass discards.
     */
    shadeInto(pass, moment, {handle, kind, size}, before) {
        const {gl} = this;
        const isCube = kind === gl.TEXTURE_CUBE_MAP;
        gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
        for (let face = 0; face < (isCube ? 6 : 1); ++face) {
            const side = isCube ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : kind;
            gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, side, handle, 0);
            if (before) {
                gl.bindFramebuffer(gl.READ_FRAMEBUFFER, this.copySource);
                gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, side, before.handle, 0);
                gl.blitFramebuffer(0, 0, size[0], size[1], 0, 0, size[0], size[1], gl.COLOR_BUFFER_BIT, gl.NEAREST);
            } else if (pass.glsl.includes("discard")) {
                gl.clear(gl.COLOR_BUFFER_BIT);
            }
            this.shade(pass, {...moment, face}, size);
        }
    }

    /**
     * @param {number} stage
     * @param {Schedule[]} schedules
     * @param {Moment} moment
     */
    runPasses(stage, schedules, moment) {
        const {gl, textures} = this;
        for (const pass of this.program.passes.slice(0, -1)) {
            if (pass.stage !== stage || !schedules.includes(pass.schedule)) continue;
            const pair = textures.buffers.get(pass.target) ?? [];
            for (let repeat = 0; repeat < pass.repeats; ++repeat) {
                this.shadeInto(pass, moment, pair[1], pass.keepsDiscarded ? pair[0] : undefined);
                pair.reverse();
                gl.bindTexture(pair[0].kind, pair[0].handle);
                if (textures.wantsLevels(pass.target)) gl.generateMipmap(pair[0].kind);
            }
        }
    }

    /**
     * As ProgramSource::takeSteps, but buffers that are new start from the present step.
     * @param {number} stage
     * @param {Moment} moment
     */
    takeSteps(stage, moment) {
        const {rate} = this.program.stages[stage];
        const next = this.program.hasFeedback ? this.steps[stage] : undefined;
        const due = rate ? Math.floor(moment.time * rate + 1e-7) + 1 : (next ?? 0) + 1;
        const first = next ?? due - 1;
        for (let step = first; step < due; ++step) {
            const clock = rate ? {time: step / rate, frame: step, delta: 1 / rate} : {};
            const isFirst = next === undefined && step === first;
            this.runPasses(stage, isFirst ? ["firstStep", "eachStep"] : ["eachStep"], {...moment, ...clock});
        }
        this.steps[stage] = Math.max(first, due);
    }

    /**
     * @param {Moment} moment
     * @param {HTMLCanvasElement} canvas
     */
    draw(moment, canvas) {
        const {gl, program, textures} = this;
        const {width, height} = moment;
        if (textures.advance(moment)) this.steps = [];
        program.stages.forEach((_, stage) => {
            this.takeSteps(stage, moment);
            this.runPasses(stage, ["eachFrame"], moment);
        });

        if (gl.canvas.width < width) gl.canvas.width = width;
        if (gl.canvas.height < height) gl.canvas.height = height;
        gl.bindFramebuffer(gl.FRAMEBUFFER, null);
        // Over black, as in a video.
        if (program.isStraightAlpha) gl.enable(gl.BLEND);
        gl.blendFunc(gl.SRC_ALPHA, gl.ZERO);
        this.shade(program.passes[program.passes.length - 1], moment, [width, height]);
        gl.disable(gl.BLEND);

        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
        canvas.getContext("2d")?.drawImage(gl.canvas, 0, gl.canvas.height - height, width, height, 0, 0, width, height);
    }

    /**
     * A sound's pass has a pixel for each sample.
     * @param {Pass} pass
     * @param {Moment} moment
     * @param {number[]} size
     * @returns {Float32Array} Four numbers for each sample.
     */
    sound(pass, moment, size) {
        const {gl} = this;
        this.samples ??= this.textures.create("flat", gl.RGBA32F, size, false);
        this.shadeInto(pass, moment, this.samples);
        const pixels = new Float32Array(size[0] * size[1] * 4);
        gl.readPixels(0, 0, size[0], size[1], gl.RGBA, gl.FLOAT, pixels);
        return pixels;
    }
}

addEventListener("kiln-context", () => Engine.linked.clear());
