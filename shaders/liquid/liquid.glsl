// Shades a liquid from its depth and thickness (after van der Laan, Green and Sainz 2009), as a layer of the film.

#define depths silt_input0
#define thicknesses silt_input1

// To the neighbour that is nearer in depth, or between the two where both are on the same surface.
vec3 tangent(vec3 x, vec2 step) {
    vec2 pair = vec2(silt_at(depths, silt_this_pixel() + step).r, silt_at(depths, silt_this_pixel() - step).r);
    pair = mix(pair, vec2(1e18), equal(pair, vec2(0.0)));
    vec3 ahead = silt_unproject(silt_this_pixel() + step, pair.x) - x;
    vec3 behind = x - silt_unproject(silt_this_pixel() - step, pair.y);
    if (min(pair.x, pair.y) == 1e18) {
        return vec3(step, 0.0);
    }
    bool both = abs(ahead.z - behind.z) < length(ahead.xy);
    return normalize(both ? ahead + behind : abs(ahead.z) < abs(behind.z) ? ahead : behind);
}

vec3 normal_at(vec3 x) { return normalize(cross(tangent(x, vec2(1.0, 0.0)), tangent(x, vec2(0.0, 1.0)))); }

#ifdef SILT_SURVEY
// Puts the smooth surface in place of the particles', where the second input says that those were seen.
bool silt_draw() {
    float depth = silt_here(depths).r;
    silt_pixel = vec4(normal_at(silt_unproject(silt_this_pixel(), depth)) * mat3(camera.to_eye), depth);
    return depth > 0.0 && silt_here(silt_input1).w == camera.object;
}
#else
// Of the samples at these four offsets, which lie beyond its edge: as two pairs of opposites.
vec4 beyond_edge(float depth, vec2 offset) {
    vec2 across = vec2(-offset.y, offset.x);
    vec4 others = vec4(silt_at(depths, silt_this_pixel() + offset).r, silt_at(depths, silt_this_pixel() - offset).r,
                       silt_at(depths, silt_this_pixel() + across).r, silt_at(depths, silt_this_pixel() - across).r);
    return vec4(equal(others, vec4(0.0))) + step(depth + 4.0 * style.pitch + 8.0 * length(offset) / silt_zoom(depth), others);
}

bool silt_draw() {
    load_film();
    float depth = silt_here(depths).r;
    if (depth == 0.0 || depth >= film_place.z) {
        return true;
    }
    vec3 x = silt_unproject(silt_this_pixel(), depth);
    vec3 ray = silt_ray_of(silt_this_pixel());
    vec3 normal = normal_at(x);
    vec4 absorbed = min(silt_here(thicknesses), 6e4); // absorption and thickness, in lengths of clarity
    float thickness = absorbed.a * style.clarity;

    // A drop or a thread is too fine to be seen through. It sparkles with light from all sides.
    float reach = max(round(0.9 * style.pitch * silt_zoom(depth)), 1.0);
    vec4 straight = beyond_edge(depth, vec2(reach, 0.0));
    vec4 slanted = beyond_edge(depth, vec2(round(0.7 * reach)));
    float fine = min(0.4 * (dot(straight.xz, straight.yw) + dot(slanted.xz, slanted.yw)), 1.0);

    // The outline is drawn where the smooth thickness has it, and not round each particle.
    float coverage = smoothstep(0.1, 0.24, (1.0 + fine) * thickness / style.pitch) *
                     (1.0 - 0.2 * dot(beyond_edge(depth, vec2(1.0, 0.0)), vec4(1.0)));

    // Light enters a little way round what is in shade.
    vec3 lifted = x + style.pitch * (normal + camera.light);
    vec3 sun = lights.sun * silt_sun_visibility(x, normal, 4);
    vec3 sunk = max(silt_optical_depth(lifted), 0.0);
    float wrapped = 0.5 + 0.5 * dot(normal, camera.light);
    vec3 received = 1.15 * silt_skylight(normal) + 0.72 * sun * wrapped * exp(-0.12 * sunk);

    // Beer and Lambert. What is scattered comes back in the liquid's own colour, as does a little of what is absorbed.
    // Many lengths of clarity are opaque, whatever the colour.
    vec3 tint = exp(-absorbed.rgb / max(absorbed.a, 1e-6));
    float scattered = style.scattering * absorbed.a + pow(min(max(thickness, style.pitch) / style.clarity / 12.0, 30.0), 3.0);
    float haze = 1.0 - exp(-scattered);
    float deep = 1.0 - exp(-absorbed.a);
    vec3 body = tint * (received * mix(0.16 * deep * (1.0 - silt_mean(tint)), 1.0, haze) + style.glow * max(deep, haze));

    // Its back reflects too. Which way that faces is not known, so it is taken to show the sky above.
    float fresnel = fresnel_of(style.ior, -dot(ray, normal), style.roughness);
    float from_back = fresnel / (1.0 + fresnel);
    vec3 onward = reflect(ray, normal);
    onward = normalize(onward + silt_up() * (0.5 + 2.0 * max(-dot(onward, silt_up()), 0.0)));
    body += from_back * exp(-absorbed.rgb - scattered) * silt_reflection(onward, style.roughness);
    vec3 light = mix(body, mirrored(ray, normal, style.roughness, sun), fresnel);
    float sparkle = 0.2 * fine * (1.0 - haze) * min(3.0 * style.ior - 3.0, 1.0);
    light = mix(light, 1.4 * received * exp(-2.0 * style.pitch / style.clarity * absorbed.rgb / max(absorbed.a, 1e-6)), sparkle);
    vec3 optical = absorbed.rgb + scattered - log((1.0 - fresnel) * (1.0 - from_back) * (1.0 - sparkle));
    optical += min(2.5 * style.ior - 2.5, 1.0) * pow(1.0 + min(dot(ray, normal), 0.0) + 1e-6, 2.0); // reflected within
    optical = coverage < 1.0 ? -log(mix(vec3(1.0), exp(-optical), coverage)) : optical;

    // What is behind is taken to lie at the back of the liquid, or as far in as can be seen.
    float path = (1.0 - 0.9 * fine) * silt_zoom(depth) * min(thickness, max(0.6 * style.clarity, 0.07 * camera.target_distance)); // in pixels
    add_to_film(coverage * light, optical, path * (refract(ray, normal, 1.0 / style.ior) - ray).xy, depth < film_place.x);
    float back = film_place.y == NO_FILM ? depth + thickness : max(film_place.y, depth + thickness);
    film_place = vec4(min(film_place.x, depth), back, film_place.z, film_place.w + 0.15 * path * style.roughness * style.roughness);
    return true;
}
#endif
