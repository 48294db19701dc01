// What live_shader.cpp writes, and what the page's scripts share. This file is only for the type checker.

/**
 * @typedef {{scalar: "float" | "bool" | "int" | "uint", rows: number, columns: number, count: number}} ValueType
 * @typedef {(at: Readings) => number[]} Expression Elsewhere, its index in `Program.expressions`.
 * @typedef {{name: string, label: string, stage: number, type: ValueType, description: string, isColor: boolean,
 *     range?: number[], value?: number[], expression?: number, length?: number,
 *     menu?: {value: number, label: string}[], isEvent?: boolean}} Parameter
 * @typedef {{type: ValueType, offset: number, arrayStride: number, columnStride: number, parameter?: string,
 *     expression?: number, isFace?: boolean}} Uniform
 * @typedef {"flat" | "cube" | "volume"} Shape
 * @typedef {"CLAMP_TO_EDGE" | "REPEAT" | "MIRRORED_REPEAT"} Wrap
 * @typedef {{name: string, slot: number, shape: Shape, from: "nothing" | "input" | "pass" | "keyboard",
 *     source: string, filter: "LINEAR" | "NEAREST", mips: "" | "LINEAR" | "NEAREST", wrapS: Wrap, wrapT: Wrap,
 *     flip: boolean, premultiply: boolean, srgb: boolean}} TextureUse
 * @typedef {"eachStep" | "firstStep" | "eachFrame"} Schedule
 * @typedef {{glsl: string, target: string, uniforms: Uniform[], textures: TextureUse[], schedule: Schedule,
 *     repeats: number, stage: number, keepsDiscarded: boolean}} Pass
 * @typedef {{name: string, shape: Shape, isFloat: boolean, width: number, height: number}} Target
 * @typedef {{name: string, rate: number, isFromTop: boolean, isInPoints: boolean}} Stage
 * @typedef {{url: string, layers: number, isVideo: boolean}} Input
 * @typedef {{rate: number, levels: Record<string, string>, decoded?: Record<string, string>, hits: number[],
 *     beats: number[], secondsPerBeat: number}} Music Levels are bytes in base 64, `rate` to a second, by band.
 * @typedef {{text: string, from: number, to: number, fade: number, size: number, color: number[], across: number,
 *     down: number, hasShadow: boolean, family: string, weight: number, isItalic: boolean}} Title
 * @typedef {{passes: Pass[], targets: Target[], parameters: Parameter[], inputs: Record<string, Input>,
 *     sound?: {rate: number, moving: string[], parameters?: string[], pass?: Pass}, soundtrack?: string,
 *     music?: Music, taps: number[], titles: Title[], isStraightAlpha: boolean, stages: Stage[],
 *     readsPixels: boolean, isOrbited: boolean, isStill: boolean, hasFeedback: boolean, followsTime: boolean,
 *     expressions: Expression[], length: number, still: number}} Program
 * @typedef {{program: Program, expressions: Expression[], reveals: string, blank: string}} Embeddable
 * @typedef {{set: (values: number[][]) => void, call: (time: number) => number[]}} SoundScript
 */

/**
 * Places are shares of the picture, from the bottom left.
 * @typedef {{at: number[], drag: number[], click: number[], isDown: boolean, isNew: boolean}} Pointer
 */

/**
 * Everything outside a shader that a frame depends on. `scale` is pixels to a point. `isInPoints` overrides what the
 * stage says. `tapped` is the time of the visitor's last click.
 * @typedef {{width: number, height: number, scale: number, isInPoints?: boolean, stage?: number, time: number,
 *     delta: number, frame: number, progress: number, pointer?: Pointer, keys?: Uint8Array, face?: number,
 *     firstSample?: number, tapped?: number}} Moment
 * @typedef {{handle: WebGLTexture, kind: number, size: number[]}} Texture
 */
