// Draws a fragment shader over a picture with p5.js, PixiJS or three.js, each as its own manual shows.
/* global p5, PIXI, exports */
"use strict";

/** @typedef {(code: string, picture: HTMLImageElement) => Promise<string>} Drawer Gives a PNG's data URL. */

/**
 * @param {HTMLImageElement} picture
 * @param {(sketch: any, image: any) => void} draw
 * @returns {Promise<string>}
 */
function drawSketch(picture, draw) {
    return new Promise((resolve) => new p5((/** @type {any} */ sketch) => {
        sketch.setup = () => sketch.loadImage(picture.src, (/** @type {any} */ image) => {
            sketch.setAttributes({alpha: true, antialias: false});
            sketch.pixelDensity(1);
            const {elt} = sketch.createCanvas(picture.width, picture.height, sketch.WEBGL);
            sketch.noStroke();
            draw(sketch, image);
            resolve(elt.toDataURL());
        });
    }));
}

/** @type {Record<string, Drawer>} */
globalThis.drawWith = {
    p5: (code, picture) => drawSketch(picture, (sketch, image) => {
        const shader = sketch.createShader(`attribute vec3 aPosition; attribute vec2 aTexCoord; varying vec2 vTexCoord;
            void main() { vTexCoord = aTexCoord; gl_Position = vec4(aPosition.xy * 2.0 - 1.0, 0.0, 1.0); }`, code);
        sketch.shader(shader);
        shader.setUniform("tex0", image);
        sketch.rect(0, 0, sketch.width, sketch.height);
    }),

    p5filter: (code, picture) => drawSketch(picture, (sketch, image) => {
        sketch.image(image, -sketch.width / 2, -sketch.height / 2);
        sketch.filter(sketch.createFilterShader(code));
    }),

    async pixi(code, picture) {
        const {width, height} = picture;
        const application = new PIXI.Application({width, height, backgroundAlpha: 0, preserveDrawingBuffer: true,
                                                  autoStart: false});
        application.stage.addChild(PIXI.Sprite.from(picture)).filters = [new PIXI.Filter(undefined, code)];
        application.render();
        return application.view.toDataURL();
    },

    async three(code, picture) {
        const three = exports;
        const renderer = new three.WebGLRenderer({preserveDrawingBuffer: true});
        renderer.setSize(picture.width, picture.height);
        const [plain, tagged] = [three.NoColorSpace, three.SRGBColorSpace].map(
            (colorSpace) => Object.assign(new three.Texture(picture), {colorSpace, needsUpdate: true}));
        const material = new three.ShaderMaterial({
            uniforms: {maps: {value: [plain, tagged]}, toneMappingExposure: {value: 1}},
            vertexShader: "varying vec2 vUv; void main() { vUv = uv; gl_Position = vec4(position, 1.0); }",
            fragmentShader: code,
        });
        renderer.render(new three.Mesh(new three.PlaneGeometry(2, 2), material), new three.Camera());
        return renderer.domElement.toDataURL();
    },
};
