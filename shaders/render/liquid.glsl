// Shades a liquid from its buffers (after van der Laan, Green and Sainz 2009), or in 2D as metaballs.

#define thicknesses silt_input1

#if DIMENSIONS == 2
// The thickness image is a sum of blobs, about 1.8 within the liquid, and their colours.
bool silt_draw() {
    vec4 absorbed = silt_at(thicknesses, silt_this_pixel());
    if (absorbed.a < 0.2) {
        return false;
    }
    vec2 slope = 0.5 * vec2(silt_at(thicknesses, silt_this_pixel() + vec2(1, 0)).a - silt_at(thicknesses, silt_this_pixel() - vec2(1, 0)).a,
                            silt_at(thicknesses, silt_this_pixel() + vec2(0, 1)).a - silt_at(thicknesses, silt_this_pixel() - vec2(0, 1)).a);
    float coverage = clamp(0.5 + (absorbed.a - 0.7) / max(length(slope), 1e-4), 0.0, 1.0);
    float rim = 1.0 - smoothstep(0.7, 1.35, absorbed.a);
    vec3 normal = normalize(vec3(-1.2 * rim * slope / max(length(slope), 1e-6), 1.0));
    silt_pixel = coverage * vec4(silt_shade(absorbed.rgb / absorbed.a, normal, 0.7) + 0.2 * rim * max(normal.y, 0.0), 1.0);
    return true;
}
#else
#define depths silt_input0
#define scene silt_input2
#define scene_depths silt_input3

uniform sampler2D scene_depths;

const float WATER_F0 = 0.02; // ((n - 1) / (n + 1))^2

// To the neighbour that is nearer in depth, which is on the same surface.
vec3 tangent(vec3 x, vec2 step) {
    vec2 pair = vec2(silt_at(depths, silt_this_pixel() + step).r, silt_at(depths, silt_this_pixel() - step).r);
    pair = mix(pair, vec2(1e18), equal(pair, vec2(0.0)));
    vec3 ahead = silt_unproject(silt_this_pixel() + step, pair.x) - x;
    vec3 behind = x - silt_unproject(silt_this_pixel() - step, pair.y);
    if (min(pair.x, pair.y) == 1e18) {
        return vec3(step, 0.0);
    }
    return normalize(abs(ahead.z) < abs(behind.z) ? ahead : behind);
}

// A sky with banks of cloud, whose edges show a surface's shape, over dark ground.
vec3 sky(vec3 way) {
    way = way * mat3(camera.to_eye);
    vec2 place = way.xz / (abs(way.y) + 0.25);
    float cloud = smoothstep(-0.1, 0.6, sin(2.1 * place.x + 1.7 * sin(1.3 * place.y)) * sin(1.7 * place.y + 1.4 * sin(1.9 * place.x)));
    vec3 above = mix(vec3(0.9, 1.15, 1.4), vec3(0.35, 0.6, 1.1), sqrt(abs(way.y)));
    return mix(vec3(0.1, 0.11, 0.12), mix(above, vec3(2.6), cloud), smoothstep(-0.1, 0.1, way.y));
}

bool silt_draw() {
    float depth = silt_at(depths, silt_this_pixel()).r;
    silt_depth = silt_at(scene_depths, silt_this_pixel()).r;
    silt_pixel = silt_at(scene, silt_this_pixel());
    if (depth == 0.0 || silt_encode_depth(depth) >= silt_at(scene_depths, silt_this_pixel()).r) {
        return true;
    }
    silt_depth = silt_encode_depth(depth);
    vec3 x = silt_unproject(silt_this_pixel(), depth);
    vec3 ray = silt_ray_of(silt_this_pixel());
    vec3 normal = normalize(cross(tangent(x, vec2(1.0, 0.0)), tangent(x, vec2(0.0, 1.0))));
    vec4 absorbed = silt_at(thicknesses, silt_this_pixel()); // absorption and thickness, in lengths of clarity
    float thickness = absorbed.a * style.clarity;

    // Refraction looks aside, though not at something that is in front of the liquid.
    vec2 aside = (refract(ray, normal, 1.0 / 1.333) - ray).xy * min(thickness, 0.6 * style.clarity) * silt_zoom(depth);
    aside *= step(depth, silt_decode_depth(silt_at(scene_depths, silt_this_pixel() + aside).r));
    vec4 behind = silt_at(scene, silt_this_pixel() + aside);
    bool overlay = style.planes.x > 0.0; // the host's picture is behind, and shows through by alpha
    vec3 seen = behind.rgb + (overlay ? 0.0 : 1.0 - behind.a) * style.background.rgb;

    // Beer and Lambert, with some of the light that is lost scattered back in the liquid's own colour.
    vec3 tint = exp(-absorbed.rgb / max(absorbed.a, 1e-6));
    float sun = max(dot(normal, camera.light), 0.0);
    vec3 body = seen * exp(-absorbed.rgb) + tint * (0.08 + 0.2 * sun) * (1.0 - exp(-1.2 * absorbed.a));
    float spray = smoothstep(0.02, 0.5, silt_at(depths, silt_this_pixel()).g); // which is full of air
    body = mix(body, mix(tint, vec3(1.0), 0.85) * (0.7 + 0.15 * dot(normal, silt_up()) + 0.3 * sun), 0.3 * spray);

    float glancing = 1.0 - clamp(-dot(ray, normal), 0.0, 1.0);
    float fresnel = WATER_F0 + (1.0 - WATER_F0) * pow(glancing + 1e-6, 5.0); // Schlick 1994
    vec3 color = mix(body, sky(reflect(ray, normal)), min(fresnel, 0.6)) + 1.5 * silt_highlight(normal, camera.light, -ray, 8);
    float through = overlay ? (1.0 - behind.a) * exp(-dot(absorbed.rgb, vec3(1.0 / 3.0))) * (1.0 - 0.3 * spray) * (1.0 - min(fresnel, 0.6)) : 0.0;
    silt_pixel = mix(silt_pixel, vec4(min(color, 1.0), 1.0 - through), smoothstep(0.02, 0.3, thickness / style.pitch));
    return true;
}
#endif
