// Draws Shadertoy exports in the browser's own WebGL 2, as a reference that shares no code with Kiln.
"use strict";

/**
 * @typedef {{id: number | string, channel: number, sampler: {filter: string, wrap: string}}} ExportedInput
 * @typedef {{type: string, code: string, inputs: ExportedInput[], outputs: {id: number | string}[]}} ExportedPass
 * @typedef {{width: number, height: number, fps: number, frames: number, shaders: ExportedPass[][]}} Job
 */

const vertexShader = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }`;

const declarations = `#version 300 es
precision highp float;
precision highp int;
#define HW_PERFORMANCE 1
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform vec4 iMouse, iDate;
uniform int iFrame;
uniform highp sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
void mainImage(out vec4 color, in vec2 place);
out vec4 referenceColor;
void main() { vec4 color = vec4(0.0); mainImage(color, gl_FragCoord.xy); referenceColor = color; }
`;

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string} code
 */
function link(gl, code) {
    const program = gl.createProgram();
    for (const [stage, text] of /** @type {const} */ ([[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, code]])) {
        const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
        gl.shaderSource(shader, text);
        gl.compileShader(shader);
        if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader) ?? "");
        gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program) ?? "");
    return program;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Job} job
 */
function floatTexture(gl, job) {
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, job.width, job.height, 0, gl.RGBA, gl.FLOAT, null);
    return texture;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLProgram} program
 * @param {Job} job
 * @param {number} frame
 */
function setClock(gl, program, job, frame) {
    const place = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
    const time = frame / job.fps;
    gl.uniform3f(place("iResolution"), job.width, job.height, 1);
    gl.uniform1f(place("iTime"), time);
    gl.uniform1f(place("iTimeDelta"), 1 / job.fps);
    gl.uniform1f(place("iFrameRate"), job.fps);
    gl.uniform1f(place("iSampleRate"), 44100);
    gl.uniform1i(place("iFrame"), frame);
    gl.uniform4f(place("iDate"), 2026, 0, 1, 36000 + time);
    for (let channel = 0; channel < 4; ++channel) {
        gl.uniform1i(place(`iChannel${channel}`), channel);
        gl.uniform1f(place(`iChannelTime[${channel}]`), time);
    }
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {ExportedInput} input
 */
function setSampling(gl, { sampler }) {
    const filter = sampler.filter === "nearest" ? gl.NEAREST : gl.LINEAR;
    if (sampler.filter === "mipmap") gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
    const shrinking = sampler.filter === "mipmap" ? gl.LINEAR_MIPMAP_LINEAR : filter;
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, shrinking);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
        gl.texParameteri(gl.TEXTURE_2D, axis, sampler.wrap === "repeat" ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    }
}

/**
 * Returns the last frame as a PNG's data URL.
 * @param {Job} job
 * @param {ExportedPass[]} passes
 */
function drawShader(job, passes) {
    const canvas = Object.assign(document.createElement("canvas"), { width: job.width, height: job.height });
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error("there is no WebGL 2");
    gl.getExtension("EXT_color_buffer_float");
    gl.getExtension("OES_texture_float_linear");

    const ofType = (/** @type {string} */ type) => passes.filter((pass) => pass.type === type);
    const common = ofType("common").map((pass) => `${pass.code}\n`).join("");
    const stages = [...ofType("buffer"), ...ofType("image")].map((pass) => ({
        pass,
        program: link(gl, `${declarations}${common}#line 1\n${pass.code}\n`),
        textures: pass.type === "buffer" ? [floatTexture(gl, job), floatTexture(gl, job)] : [],
    }));
    const framebuffer = gl.createFramebuffer();
    for (let frame = 0; frame < job.frames; ++frame) {
        for (const { pass, program, textures } of stages) {
            if (pass.type === "image" && frame < job.frames - 1) continue;
            gl.useProgram(program);
            setClock(gl, program, job, frame);
            for (let channel = 0; channel < 4; ++channel) {
                const input = pass.inputs.find((one) => one.channel === channel);
                const source = stages.find((one) => one.textures.length > 0 && one.pass.outputs[0].id === input?.id);
                gl.activeTexture(gl.TEXTURE0 + channel);
                gl.bindTexture(gl.TEXTURE_2D, source?.textures[0] ?? null);
                if (!input || !source) continue;
                setSampling(gl, input);
                const size = gl.getUniformLocation(program, `iChannelResolution[${channel}]`);
                gl.uniform3f(size, job.width, job.height, 1);
            }
            gl.bindFramebuffer(gl.FRAMEBUFFER, pass.type === "buffer" ? framebuffer : null);
            if (pass.type === "buffer") {
                gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, textures[1], 0);
            }
            gl.drawArrays(gl.TRIANGLES, 0, 3);
            textures.reverse();
        }
    }
    const picture = canvas.toDataURL();
    if (gl.getError() !== gl.NO_ERROR) throw new Error("WebGL failed, or lost its context");
    gl.getExtension("WEBGL_lose_context")?.loseContext();
    return picture;
}

/** @type {Job} */
const referenceJob = JSON.parse(document.getElementById("job")?.textContent ?? "");
document.body.textContent = JSON.stringify(referenceJob.shaders.map((passes) => {
    try {
        return drawShader(referenceJob, passes);
    } catch (error) {
        return String(error);
    }
}));
