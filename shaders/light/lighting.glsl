// Lights what is opaque: by the sun where the shadow map lets it, and by as much sky as is open.

#define albedos silt_input0
#define normals silt_input1
#define depths silt_input2

// Samples on a spiral, dense near the pixel, so that both crevices and whole heaps cast some shade
// (after McGuire et al. 2011).
float ambient_visibility(vec3 x, vec3 normal) {
    const int SAMPLES = 12;
    const mat2 GOLDEN_TURN = mat2(-0.7374, 0.6755, -0.6755, -0.7374);
    float phase = fract(dot(floor(silt_coord), vec2(0.7548777, 0.5698403)));
    vec2 way = vec2(cos(6.2832 * phase), sin(6.2832 * phase));
    float reach = 0.05 * camera.size.y;
    float closed = 0.0;
    for (int k = 0; k < SAMPLES; k++, way *= GOLDEN_TURN) {
        float along = (float(k) + 0.5 + phase) / float(SAMPLES);
        vec2 pixel = silt_this_pixel() + round(way * (1.0 + reach * along * along));
        vec3 to = silt_unproject(pixel, silt_decode_depth(silt_at(depths, pixel).r)) - x;
        float far = length(to) * silt_zoom(-x.z) / reach;
        closed += max(dot(to, normal) / max(length(to), 1e-20) - 0.15, 0.0) / (1.0 + far * far);
    }
    return max(1.0 - 2.2 * closed / float(SAMPLES), 0.15);
}

// Of a pixel that has a surface, premultiplied.
vec4 shade(vec4 albedo) {
    vec4 held = silt_at(normals, silt_this_pixel());
    vec3 normal = normalize(held.xyz - 0.5);
    vec3 ray = silt_ray_of(silt_this_pixel());
    vec3 x = silt_unproject(silt_this_pixel(), silt_decode_depth(silt_at(depths, silt_this_pixel()).r));
    vec3 sun = lights.sun * max(dot(normal, camera.light), 0.0);
    vec3 sky = silt_skylight(normal);
    vec3 lit = vec3(silt_sun_visibility(x, normal, 4));
    float open = 1.0;
#ifdef SILT_SHADOWED
    open = ambient_visibility(x, normal);
#endif
#if defined(SILT_VEILED) || defined(SILT_SMOKY)
    vec3 optical = silt_optical_depth(x);
    lit *= exp(-optical);
#endif
    vec3 received = sun * lit * (0.6 + 0.4 * open) + sky * open;
    vec3 color = albedo.rgb * albedo.rgb;
    color = color * received + held.a * silt_highlight(normal, camera.light, -ray, 5) * lit * lights.sun / 0.7 * (0.04 + 0.2 * color);
#ifdef SILT_ENVIRONMENT
    float fresnel = 0.04 + 0.5 * pow(1.0 + min(dot(ray, normal), 0.0) + 1e-6, 5.0);
    color = mix(color, open * silt_reflection(reflect(ray, normal), 0.4), held.a * fresnel);
#endif
#ifdef SILT_CATCHES
    if (abs(held.a - SILT_CATCHER) < 0.5 / 255.0) {
        return vec4(0.0, 0.0, 0.0, albedo.a * max(1.0 - silt_mean(received + 1e-9) / silt_mean(sun + sky + 1e-9), 0.0));
    }
#endif
    return albedo.a * vec4(min(color, lights.ceiling), 1.0);
}

bool silt_draw() {
    vec4 albedo = silt_at(albedos, silt_this_pixel());
    silt_pixel = vec4(0.0);
    if (albedo.a > 0.0) {
        silt_pixel = shade(albedo);
    }
#ifdef SILT_BACKDROP
    vec4 backdrop = silt_environment_at(silt_ray_of(silt_this_pixel()), 0.0);
    silt_pixel += (1.0 - silt_pixel.a) * vec4(min(backdrop.rgb * backdrop.a, lights.ceiling), 1.0);
#endif
    return true;
}
