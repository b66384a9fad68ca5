// What a shader sets to draw a pixel: `silt_pixel` and `silt_second_pixel` for as many colours as the
// targets have, and `silt_depth` if they have a depth. `silt_coord` is the pixel's centre, from the corner.

#ifdef SILT_COMPUTING
vec2 silt_coord;
float silt_depth;
#else
#define silt_coord gl_FragCoord.xy
#define silt_depth gl_FragDepth
#endif

#if defined(SILT_COMPUTING) || SILT_COLORS < 1
vec4 silt_pixel;
#else
layout(location = 0) out vec4 silt_pixel;
#endif

#if defined(SILT_COMPUTING) || SILT_COLORS < 2
vec4 silt_second_pixel;
#else
layout(location = 1) out vec4 silt_second_pixel;
#endif

vec2 silt_this_pixel() { return silt_coord - 0.5 * camera.size; }

#if SILT_DEPTHS
// What is opaque in 3D is lit later, by lighting.glsl. The root of a colour keeps its darks in a byte.
void silt_write_gbuffer(vec4 color, vec3 normal, float gloss, float depth) {
    silt_pixel = vec4(sqrt(color.rgb), color.a);
    silt_second_pixel = vec4(0.5 + 0.5 * normal, gloss);
    silt_depth = silt_encode_depth(depth);
}
#endif
