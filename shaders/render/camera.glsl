// The camera, colour and light, as everything that is drawn shares them. Pixels count from the middle
// of the picture. In eye space the eye looks down -z, and a point's depth is its -z.

layout(std140) uniform SiltCamera {
    mat4 to_eye;
    vec2 size; // pixels
    float focal;
    float target_distance;
    vec3 light;
    bool orthographic;

    // For motion vectors and ids.
    mat4 to_earlier; // from eye space now to that of a frame ago
    float earlier_focal;
    float frame_seconds;
    float object; // that is being drawn
} camera;

#ifdef SILT_VERTEX
#define SILT_VARYING out
#else
#define SILT_VARYING in
#endif

// With SILT_DATA, a colour stands for a velocity. Beside it goes the particle's id, in the bits of a normal float.
float silt_tag(uint id) { return uintBitsToFloat(id + 0x800001u); }

#ifdef SILT_TAGGED
flat SILT_VARYING float silt_identity;
#else
float silt_identity = 0.0;
#endif

vec3 silt_up() { return camera.to_eye[1].xyz; }

float silt_mean(vec3 color) { return dot(color, vec3(1.0 / 3.0)); }

// Pixels per metre at this depth.
float silt_zoom(float depth) { return camera.orthographic ? camera.focal : camera.focal / depth; }

vec3 silt_unproject(vec2 pixel, float depth) { return vec3(pixel / silt_zoom(depth), -depth); }

// A pixel's ray starts at silt_eye, and goes this way.
vec3 silt_ray_of(vec2 pixel) {
    return camera.orthographic ? vec3(0.0, 0.0, -1.0) : normalize(vec3(pixel, -camera.focal));
}

vec3 silt_eye(vec2 pixel) { return vec3(camera.orthographic ? pixel / camera.focal : vec2(0.0), 0.0); }

// What the depth buffer holds: it rises with depth, and needs no far plane.
float silt_encode_depth(float depth) { return depth / (depth + camera.target_distance); }

float silt_decode_depth(float held) { return camera.target_distance * held / max(1.0 - held, 1e-12); }

vec3 silt_linear(vec3 srgb) {
    return mix(pow((max(srgb, 0.0) + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}

// Of at most 1. The power of 1 / 2.4 is a minimax fit in the fourth root, good to a hundredth of a byte's step,
// which is several times as fast in software.
vec3 silt_srgb(vec3 linear) {
    vec3 t = sqrt(sqrt(clamp(linear, 0.0, 1.0)));
    vec3 curve = -0.0648004 + t * (0.1978095 + t * (1.1175576 + t * (-0.3290446 + t * 0.0784779)));
    return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

float silt_highlight(vec3 normal, vec3 to_light, vec3 to_eye, int squarings) {
    float gloss = max(dot(normal, normalize(to_light + to_eye + 1e-6)), 0.0);
    for (int k = 0; k < squarings; k++) {
        gloss *= gloss;
    }
    return gloss;
}

// For what is flat: a key light from the viewer's upper left. With no relief, the colour itself.
vec3 silt_shade(vec3 color, vec3 normal, float relief) {
    const vec3 key = vec3(-0.42, 0.57, 0.706);
    float diffuse = 0.20 + 0.10 * normal.y + 0.90 * max(dot(normal, key), 0.0);
    float gloss = silt_highlight(normal, key, vec3(0.0, 0.0, 1.0), 5);
    return min(color * mix(1.0, diffuse, relief) + relief * gloss * (0.04 + 0.2 * color), 1.0);
}
