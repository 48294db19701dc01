/* global Readings */
/* exported Textures */
"use strict";

/** The inputs and buffers of one running shader. */
class Textures {
    /**
     * @param {WebGL2RenderingContext} gl
     * @param {Program} program
     */
    constructor(gl, program) {
        this.gl = gl;
        this.program = program;
        this.uses = [...program.passes, ...(program.sound?.pass ? [program.sound.pass] : [])].flatMap(
            (pass) => pass.textures,
        );
        /** @type {Map<string, Texture>} By `keyOf`. */
        this.inputs = new Map();
        /** @type {Map<string, Texture[]>} What was drawn last, then the one to draw to. */
        this.buffers = new Map();
        /** @type {{use: TextureUse, video: HTMLVideoElement}[]} */
        this.videos = [];
        /** @type {Map<TextureUse, WebGLSampler>} */
        this.samplers = new Map();
        const drawsFloats = gl.getExtension("EXT_color_buffer_float");
        if (!drawsFloats && program.targets.some((target) => target.isFloat)) throw new Error("no float buffers");
        this.filtersFloats = Boolean(gl.getExtension("OES_texture_float_linear"));
        for (const pass of this.filtersFloats ? [] : program.passes) Textures.dropNeedlessFilters(pass);
    }

    /**
     * Of buffers that are only fetched from, or that Kiln's own last pass copies to the screen.
     * @param {Pass} pass
     */
    static dropNeedlessFilters({glsl, textures}) {
        const sampled = glsl.replace(/(texelFetch|textureSize)\(host_texture\d+|sampler\w+ host_texture\d+/g, "");
        for (const use of textures) {
            const isSampled = new RegExp(`host_texture${use.slot}\\b`).test(sampled) && use.name !== "kiln_shown";
            if (use.from === "pass" && !isSampled) use.filter = "NEAREST";
        }
    }

    /**
     * Where 32-bit floats cannot be filtered, as on iPhones, only a buffer that is filtered falls back to 16 bits.
     * @param {Target} target
     */
    formatOf({name, isFloat}) {
        const {gl} = this;
        const isFiltered = this.uses.some((use) => use.source === name && (use.filter === "LINEAR" || use.mips));
        if (!isFloat) return gl.RGBA8;
        return this.filtersFloats || !isFiltered ? gl.RGBA32F : gl.RGBA16F;
    }

    /** @param {TextureUse} use */
    static keyOf({from, source, shape, flip, premultiply, srgb}) {
        return JSON.stringify([from, source, shape, flip, premultiply, srgb]);
    }

    /**
     * It starts at zero, and is left bound.
     * @param {Shape} shape
     * @param {number} format
     * @param {number[]} size
     * @returns {Texture}
     */
    create(shape, format, [width, height, depth = 1], hasLevels = true) {
        const {gl} = this;
        const kind = {flat: gl.TEXTURE_2D, cube: gl.TEXTURE_CUBE_MAP, volume: gl.TEXTURE_3D}[shape];
        const handle = gl.createTexture();
        const levels = hasLevels ? Math.floor(Math.log2(Math.max(width, height))) + 1 : 1;
        gl.bindTexture(kind, handle);
        if (shape === "volume") gl.texStorage3D(kind, levels, format, width, height, depth);
        else gl.texStorage2D(kind, levels, format, width, height);
        return {handle, kind, size: [width, height, shape === "volume" ? depth : 1]};
    }

    async load() {
        const {gl} = this;
        for (const use of this.uses) {
            const key = Textures.keyOf(use);
            if (this.inputs.has(key)) continue;
            const input = use.from === "input" ? this.program.inputs[use.source] : undefined;
            if (!input?.url) {
                this.inputs.set(key, this.create(use.shape, gl.RGBA8, use.from === "keyboard" ? [256, 3] : [1, 1]));
            } else {
                this.inputs.set(key, await (input.isVideo ? this.loadVideo(use, input) : this.loadPicture(use, input)));
            }
        }
    }

    /**
     * @param {TextureUse} use
     * @param {Input} input
     */
    async loadPicture(use, input) {
        const {gl} = this;
        const image = Object.assign(new Image(), {crossOrigin: "anonymous", src: input.url});
        await image.decode();
        const [width, height] = [image.naturalWidth, image.naturalHeight / input.layers];
        const fit = Math.min(1, gl.getParameter(gl.MAX_TEXTURE_SIZE) / Math.max(width, height));
        const size = [Math.floor(width * fit), Math.floor(height * fit), input.layers];
        /** @type {ImageBitmapOptions} */
        const options = {
            ...(use.flip ? {imageOrientation: "flipY"} : {}),
            ...(fit < 1 ? {resizeWidth: size[0], resizeHeight: size[1], resizeQuality: "high"} : {}),
            premultiplyAlpha: use.premultiply ? "premultiply" : "none",
            colorSpaceConversion: "none",
        };
        const tops = Array.from({length: input.layers}, (_, i) => i * height);
        const layers = await Promise.all(tops.map((top) => createImageBitmap(image, 0, top, width, height, options)));
        const texture = this.create(use.shape, use.srgb ? gl.SRGB8_ALPHA8 : gl.RGBA8, size);
        layers.forEach((layer, i) => {
            const flat = use.shape === "cube" ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + i : gl.TEXTURE_2D;
            if (use.shape !== "volume") gl.texSubImage2D(flat, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, layer);
            else gl.texSubImage3D(texture.kind, 0, 0, 0, i, size[0], size[1], 1, gl.RGBA, gl.UNSIGNED_BYTE, layer);
            layer.close();
        });
        // WebGL cannot make the smaller levels of an sRGB texture.
        if (use.srgb) gl.texParameteri(texture.kind, gl.TEXTURE_MAX_LEVEL, 0);
        else gl.generateMipmap(texture.kind);
        return texture;
    }

    /**
     * @param {TextureUse} use
     * @param {Input} input
     */
    async loadVideo(use, input) {
        const video = Object.assign(document.createElement("video"), {muted: true, loop: true, playsInline: true});
        // iOS fetches nothing unless it is told to, and no pictures until the video plays.
        await new Promise((onloadedmetadata, onerror) => {
            Object.assign(video, {onloadedmetadata, onerror, preload: "auto", src: input.url}).load();
        });
        this.videos.push({use, video});
        return this.create("flat", this.gl.RGBA8, [video.videoWidth, video.videoHeight]);
    }

    /**
     * Keeps the videos with the shader's clock.
     * @param {number} time
     * @param {boolean} isPlaying
     * @param {() => void} onSought
     */
    steerVideos(time, isPlaying, onSought) {
        for (const {video} of this.videos) {
            const wanted = time % video.duration;
            video.onseeked = video.onloadeddata = onSought;
            if (Math.abs(video.currentTime - wanted) > (isPlaying ? 0.3 : 0.001) && !video.seeking) {
                video.currentTime = wanted;
            }
            if (!isPlaying) video.pause();
            else if (video.paused) video.play().catch(() => {});
        }
    }

    /**
     * @param {Moment} moment
     * @returns {boolean} Whether a buffer starts anew.
     */
    advance(moment) {
        const {gl} = this;
        for (const {use, video} of this.videos) {
            if (video.readyState < video.HAVE_CURRENT_DATA) continue;
            gl.bindTexture(gl.TEXTURE_2D, this.find(use).handle);
            gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, use.flip);
            gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, video);
            gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
            if (use.mips) gl.generateMipmap(gl.TEXTURE_2D);
        }
        for (const use of this.uses) {
            if (use.from !== "keyboard" || !moment.keys) continue;
            gl.bindTexture(gl.TEXTURE_2D, this.find(use).handle);
            gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 256, 3, gl.RGBA, gl.UNSIGNED_BYTE, moment.keys);
        }
        const readings = new Readings(this.program, moment);
        let isAnyNew = false;
        for (const target of this.program.targets) {
            const size = [target.width, target.height]
                .map((expression) => Math.max(1, Math.floor(readings.numbersFor({expression})[0])));
            const old = this.buffers.get(target.name) ?? [];
            if (old[0]?.size[0] === size[0] && old[0].size[1] === size[1]) continue;
            for (const {handle} of old) gl.deleteTexture(handle);
            const format = this.formatOf(target);
            const create = () => this.create(target.shape, format, size, this.wantsLevels(target.name));
            this.buffers.set(target.name, [create(), create()]);
            isAnyNew = true;
        }
        return isAnyNew;
    }

    /** @param {string} target */
    wantsLevels(target) {
        return this.uses.some((use) => use.from === "pass" && use.source === target && use.mips);
    }

    clearBuffers() {
        for (const {handle} of [...this.buffers.values()].flat()) this.gl.deleteTexture(handle);
        this.buffers.clear();
    }

    /** @param {TextureUse} use */
    find(use) {
        const drawn = use.from === "pass" ? this.buffers.get(use.source)?.[0] : undefined;
        return drawn ?? /** @type {Texture} */ (this.inputs.get(Textures.keyOf(use)));
    }

    /**
     * @param {TextureUse} use
     * @param {number} unit
     */
    bind(use, unit) {
        const {gl} = this;
        const {kind, handle} = this.find(use);
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(kind, handle);
        gl.bindSampler(unit, this.samplerFor(use));
    }

    /**
     * A pass may read one texture in several ways, so the way cannot be kept in the texture.
     * @param {TextureUse} use
     */
    samplerFor(use) {
        const {gl} = this;
        const known = this.samplers.get(use);
        if (known) return known;
        const sampler = gl.createSampler();
        gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, gl[use.filter]);
        const shrinking = use.mips ? gl[`${use.filter}_MIPMAP_${use.mips}`] : gl[use.filter];
        gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, shrinking);
        gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_S, gl[use.wrapS]);
        gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_T, gl[use.wrapT]);
        gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_R, gl[use.wrapT]);
        this.samplers.set(use, sampler);
        return sampler;
    }
}
