// Adds up a liquid's thickness, or in 2D its blobs, in whole quanta so that the order does not matter. Of a
// particle's colour, only how it differs from the style's first is added, which is mostly nothing.

#if DIMENSIONS == 3
uniform sampler2D silt_input0; // the depths of what is opaque
#endif

vec3 own_tint;

bool silt_is_wanted(vec4 sphere, ivec4 box) { return true; }

void silt_begin_particle(int i) {
    vec3 color = silt_color_of(i, silt_life(i));
    own_tint = silt_absorption(color) - silt_absorption(silt_linear(style.stops[0].rgb));
}

void silt_splat(int i, vec4 sphere, ivec2 pixel) {
#if DIMENSIONS == 2
    float amount = silt_blob(sphere, silt_from_middle(pixel));
#else
    vec3 normal;
    float chord;
    float depth = silt_trace(sphere, silt_from_middle(pixel), normal, chord);
    bool seen = depth > 0.0 && silt_encode_depth(depth) < texelFetch(silt_input0, pixel, 0).r;
    float amount = seen ? chord : 0.0;
#endif
    float quanta = round(amount / style.quantum);
    int at = silt_index_of(pixel);
    if (quanta > 0.0) {
        atomicAdd(sums[at], uint(quanta));
    }
    if (quanta > 0.0 && dot(own_tint, own_tint) > 1e-8) {
        uvec3 tint = uvec3(ivec3(round(quanta * own_tint)));
        atomicAdd(tints[at].r, tint.r);
        atomicAdd(tints[at].g, tint.g);
        atomicAdd(tints[at].b, tint.b);
    }
}
