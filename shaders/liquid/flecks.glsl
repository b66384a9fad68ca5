// Foam is a sum of soft flecks, so it needs no order. Its image has, for what is in the air or on a surface, the amount
// that the sun reaches in r and all of it in a; and for what is under one, the amount in g, and that times its share of
// the film's depth in b.

const float SILT_FOAM_QUANTUM = 1.0 / 1024.0;

#ifdef SILT_PROJECTS
// Widens one that could fall between pixels. Returns its share of the sun, and what keeps its area.
vec2 silt_begin_fleck(inout vec4 sphere) {
    float own = sphere.w;
    sphere.w = max(own, 1.25 / silt_zoom(max(-sphere.z, 1e-20)));
    vec3 x = sphere.xyz + 3.0 * own * camera.light;
    float lit = silt_sun_visibility(x, vec3(0.0), 1) * min(exp(-silt_mean(silt_optical_depth(x))), 1.0);
    return vec2(lit, own * own / (sphere.w * sphere.w));
}
#endif

uniform sampler2D silt_input0; // the film's place

vec4 silt_fleck(vec4 sphere, vec2 lighting, float opacity, vec2 pixel) {
    float depth = -sphere.z;
    vec2 offset = (pixel / silt_zoom(depth) - sphere.xy) / sphere.w;
    float blob = max(1.0 - dot(offset, offset), 0.0);
    vec4 place = texelFetch(silt_input0, ivec2(pixel + 0.5 * camera.size), 0);
    float amount = depth > 0.0 && depth - sphere.w < place.z ? 2.5 * opacity * lighting.y * blob * blob : 0.0;

    // A liquid's surface is drawn somewhat above its particles.
    float sunk = max(min(depth, place.y) - place.x, 0.0);
    float under = smoothstep(1.5, 4.0, sunk / style.pitch);
    vec2 amounts = amount * vec2(1.0 - under, 0.35 * under);
    return vec4(amounts.x * lighting.x, amounts.y, amounts.y * sunk / max(place.y - place.x, 1e-20), amounts.x);
}
