// What the passes over the whole picture share.

layout(std140) uniform SiltStyle {
    vec4 background; // linear, as every colour here is; a is 0 if it is to be left out
    vec4 floor_color; // and its gloss
    vec4 floor_place; // its middle, and how far it reaches
    vec2 planes;      // near and far, of the framebuffer that is overlaid; or 0
    vec2 blur;        // the direction, of the length of the filter's radius in metres
    float pitch;      // of a liquid's particles
    float clarity;
    float roughness;
    float ior;
    float scattering;
    float glow;
    float share; // of what the pass adds
    float exposure;
    vec3 foam_color;
    int tonemap;
    bool layered; // the film has a layer already
    bool far_side;
} style;

uniform sampler2D silt_input0;
uniform sampler2D silt_input1;
uniform sampler2D silt_input2;
uniform sampler2D silt_input3;
uniform sampler2D silt_input4;

vec4 silt_at(sampler2D image, vec2 pixel) {
    return texelFetch(image, ivec2(clamp(pixel + 0.5 * camera.size, vec2(0.0), camera.size - 0.5)), 0);
}

vec4 silt_here(sampler2D image) { return texelFetch(image, ivec2(silt_coord), 0); }
