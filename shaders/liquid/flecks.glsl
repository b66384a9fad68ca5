// Foam is a sum of soft flecks, so it needs no order. Its image has, for what is in the air or on a surface, the amount
// that the sun reaches in r and all of it in a; and for what is under one, the amount in g, and that times its share of
// the film's depth in b.

const float SILT_FOAM_QUANTUM = 1.0 / 1024.0;

#ifdef SILT_PROJECTS
// Makes the sphere one that holds the fleck, which is drawn out along its path. Returns its share of the sun, its
// density, and its length over its width as a vector across it.
vec4 silt_begin_fleck(inout vec4 sphere, vec3 velocity, uint id) {
    const float HALO = 1.7, STREAK_SECONDS = 1.0 / 300.0;
    vec2 shares = vec2(uvec2(id) * uvec2(3242174889u, 2447445414u) >> 8u) / 16777216.0; // no two are alike
    float own = sphere.w * (0.5 + shares.x * shares.x);
    float width = max(HALO * own, 1.25 / silt_zoom(max(-sphere.z, 1e-20)));
    vec2 path = (mat3(camera.to_eye) * velocity).xy + 1e-12;
    float stretch = 1.0 + min(length(path) * STREAK_SECONDS / width, 1.2);
    sphere.w = stretch * width;
    vec3 x = sphere.xyz + 3.0 * own * camera.light;
    float lit = silt_sun_visibility(x, vec3(0.0), 1) * min(exp(-silt_mean(silt_optical_depth(x))), 1.0);
    return vec4(lit, (0.6 + 2.6 * shares.y * (1.0 - 0.6 * shares.x)) * own * own / (width * sphere.w), stretch * normalize(vec2(-path.y, path.x)));
}
#endif

uniform sampler2D silt_input0; // the film's place

vec4 silt_fleck(vec4 sphere, vec4 fleck, float opacity, vec2 pixel) {
    float depth = -sphere.z;
    vec2 offset = (pixel / silt_zoom(depth) - sphere.xy) / sphere.w;
    offset = vec2(dot(offset, fleck.zw), dot(offset, normalize(vec2(-fleck.w, fleck.z))));
    float blob = max(1.0 - dot(offset, offset), 0.0);
    vec4 place = texelFetch(silt_input0, ivec2(pixel + 0.5 * camera.size), 0);
    float amount = depth > 0.0 && depth - 0.5 * sphere.w < place.z ? opacity * fleck.y * blob * blob : 0.0;

    // A liquid's surface is drawn somewhat above its particles.
    float sunk = max(min(depth, place.y) - place.x, 0.0);
    float under = smoothstep(1.0, 3.5, sunk / style.pitch);
    vec2 amounts = amount * vec2(1.0 - under, 0.45 * under);
    return vec4(amounts.x * fleck.x, amounts.y, amounts.y * sunk / max(place.y - place.x, 1e-20), amounts.x);
}
