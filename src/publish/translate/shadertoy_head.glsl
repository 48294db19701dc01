#version 300 es
precision highp float;
precision highp int;
precision highp sampler3D;
// What Shadertoy declares, against which a translation is checked.
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform float iTime;
