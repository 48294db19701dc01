// p5.js draws a filter into a framebuffer whose first row is the picture's top.
vec4 kiln_FragCoord = vec4(gl_FragCoord.x, kiln_size.y - gl_FragCoord.y, gl_FragCoord.zw);
