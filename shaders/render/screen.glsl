// What the passes over the whole picture share.

layout(std140) uniform SiltStyle {
    mat4 to_shadow;  // from eye space to the shadow map, with the depth from the sun as z
    vec4 background; // linear, as the floor's is; a is 0 if it is to be left out
    vec4 floor_color;
    vec4 floor_place;    // its middle, and how far it reaches
    vec2 planes;         // near and far, of the framebuffer that is overlaid; or 0
    float sun_distance;  // 0 without shadows
    vec2 blur;    // the direction, of the length of the filter's radius in metres
    float pitch;  // of a liquid's particles
    float clarity;
} style;

uniform sampler2D silt_input0;
uniform sampler2D silt_input1;
uniform sampler2D silt_input2;
// The pass that reads silt_input3 declares it, since it may be a shadow map.

vec4 silt_at(sampler2D image, vec2 pixel) {
    return texelFetch(image, ivec2(clamp(pixel + 0.5 * camera.size, vec2(0.0), camera.size - 0.5)), 0);
}

vec3 silt_up() { return camera.to_eye[1].xyz; }
