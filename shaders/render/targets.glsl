// What a shader sets to draw a pixel: `silt_pixel`, `silt_second_pixel` and `silt_third_pixel` for as many
// colours as the targets have, and `silt_depth` if they have a depth.
// `silt_coord` is the pixel's centre, from the corner.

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

#if defined(SILT_COMPUTING) || SILT_COLORS < 3
vec4 silt_third_pixel;
#else
layout(location = 2) out vec4 silt_third_pixel;
#endif

vec2 silt_this_pixel() { return silt_coord - 0.5 * camera.size; }

const float SILT_CATCHER = 1.0 / 255.0; // the gloss that marks a shadow catcher

#if defined(SILT_DATA)
// The normal and depth, and then the motion vector, the id and the object.
void silt_write_gbuffer(vec4 velocity, vec3 normal, float gloss, float depth) {
    vec3 x = silt_unproject(silt_this_pixel(), depth);
    vec3 earlier = (camera.to_earlier * vec4(x, 1.0)).xyz - camera.frame_seconds * (mat3(camera.to_eye) * velocity.xyz);
    // The rate of focal * xy / depth, by the product and quotient rules.
    vec2 motion = silt_this_pixel() * ((camera.orthographic ? 2.0 : 1.0 - earlier.z / depth) - camera.earlier_focal / camera.focal) -
                  earlier.xy * camera.focal / (camera.orthographic ? 1.0 : depth);
    silt_pixel = DIMENSIONS == 2 ? vec4(0.0, 0.0, 1.0, 0.0) : vec4(normal * mat3(camera.to_eye), depth);
    silt_second_pixel = vec4(motion, silt_identity, camera.object);
#if SILT_DEPTHS
    silt_depth = silt_encode_depth(depth);
#endif
}
#elif SILT_DEPTHS
// What is opaque in 3D is lit later, by lighting.glsl. The root of a colour keeps its darks in a byte.
void silt_write_gbuffer(vec4 color, vec3 normal, float gloss, float depth) {
    silt_pixel = vec4(sqrt(color.rgb), color.a);
    silt_second_pixel = vec4(0.5 + 0.5 * normal, gloss);
    silt_depth = silt_encode_depth(depth);
}
#endif
