// What three.js's <colorspace_fragment> does for an sRGB canvas.
gl_FragColor.rgb = mix(12.92 * gl_FragColor.rgb, 1.055 * pow(gl_FragColor.rgb, vec3(1.0 / 2.4)) - 0.055,
                       greaterThan(gl_FragColor.rgb, vec3(0.0031308)));
