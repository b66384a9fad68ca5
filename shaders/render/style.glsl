// A particle's colour, size and opacity, as its style has them.

// Where a share from 0 to 1 falls among evenly spaced stops: after which, and how far to the next.
float silt_locate(float share, int stops, out int stop) {
    float along = share > 0.0 ? min(share, 1.0) * float(stops - 1) : 0.0;
    stop = min(int(along), SILT_STOPS - 2);
    return along - float(stop);
}

float silt_curve(int which, float life) {
    int stop;
    float rest = silt_locate(life, style.counts[which + 1], stop);
    return mix(style.curves[stop][which], style.curves[stop + 1][which], rest);
}

// From 0 at birth to 1 at death.
float silt_life(int i) {
#ifdef SILT_AGES
    return lifetime(i) > 0.0 ? age(i) / lifetime(i) : 0.0;
#else
    return 0.0;
#endif
}

// As drawn. Only what is at least half opaque has a depth, a motion and an id.
float silt_size(float life) {
#ifdef SILT_DATA
    return silt_curve(0, life) * step(0.5, silt_curve(1, life));
#else
    return silt_curve(0, life);
#endif
}

vec3 silt_color_of(int i, float life) {
#ifdef SILT_DATA
    return silt_vec3(velocity(i));
#endif
#ifdef SILT_OWN_COLOR
    if (style.counts.x == 1 && SILT_OWN_COLOR(i) != 0u) {
        return silt_linear(vec3(uvec3(SILT_OWN_COLOR(i)) >> uvec3(16u, 8u, 0u) & 255u) / 255.0);
    }
#endif
#ifdef SILT_COLOR_BY_LIFE
    float share = life;
#else
    float share = (silt_quantity(i) - style.low) * style.scale;
#endif
    int stop;
    float rest = silt_locate(share, style.counts.x, stop);
    return silt_linear(mix(style.stops[stop].rgb, style.stops[stop + 1].rgb, rest));
}

// Its colour and opacity, for a vertex to pass on.
vec4 silt_paint(int i, float life) {
#ifdef SILT_DATA
    silt_identity = silt_tag(id(i));
#endif
    return vec4(silt_color_of(i, life), silt_curve(1, life));
}
