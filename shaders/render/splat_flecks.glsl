// Adds up foam, in whole quanta so that the order does not matter.

float own_opacity;

bool silt_is_wanted(vec4 sphere, ivec4 box) { return true; }

void silt_begin_particle(int i) { own_opacity = silt_curve(1, silt_life(i)); }

void silt_splat(int i, vec4 sphere, ivec2 pixel) {
    uvec4 quanta = uvec4(round(silt_fleck(sphere, silt_own_fleck, own_opacity, silt_from_middle(pixel)) / SILT_FOAM_QUANTUM));
    int at = silt_index_of(pixel);
    if (quanta.a > 0u) {
        atomicAdd(tints[at].r, quanta.r);
        atomicAdd(tints[at].a, quanta.a);
    }
    if (quanta.g > 0u) {
        atomicAdd(tints[at].g, quanta.g);
        atomicAdd(tints[at].b, quanta.b);
    }
}
