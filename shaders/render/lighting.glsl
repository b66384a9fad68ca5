// Lights what is opaque: by the sun where the shadow map lets it, and by as much sky as is open.

#define albedos silt_input0
#define normals silt_input1
#define depths silt_input2
#define shadows silt_input3

// The share of the four nearest texels of the shadow map that lie no nearer the sun than `held`.
#ifdef SILT_COMPUTING
uniform sampler2D shadows;

float lit_share(vec2 place, float held) {
    vec2 size = vec2(textureSize(shadows, 0));
    vec2 corner = floor(place * size + 0.5);
    vec2 along = place * size + 0.5 - corner;
    vec4 lit = step(held, textureGather(shadows, corner / size));
    return mix(mix(lit.w, lit.z, along.x), mix(lit.x, lit.y, along.x), along.y);
}
#else
uniform highp sampler2DShadow shadows;

float lit_share(vec2 place, float held) { return texture(shadows, vec3(place, held)); }
#endif

float sun_visibility(vec3 x, vec3 normal) {
    float texel = 1.0 / float(textureSize(shadows, 0).x);
    float metres = texel / length(vec3(style.to_shadow[0].x, style.to_shadow[1].x, style.to_shadow[2].x));
    vec3 place = (style.to_shadow * vec4(x + 2.0 * metres * normal, 1.0)).xyz;
    float held = (place.z - 1.5 * metres) / (place.z - 1.5 * metres + style.sun_distance);
    float lit = 0.0;
    for (int k = 0; k < 4; k++) {
        lit += lit_share(place.xy + texel * (1.5 * vec2(k & 1, k >> 1) - 0.75), min(held, 1.0));
    }
    vec2 edge = smoothstep(0.45, 0.5, abs(place.xy - 0.5));
    return max(lit / 4.0, max(edge.x, edge.y));
}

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

bool silt_draw() {
    vec4 albedo = silt_at(albedos, silt_this_pixel());
    silt_pixel = vec4(0.0);
    if (albedo.a > 0.0) {
        vec4 held = silt_at(normals, silt_this_pixel());
        vec3 normal = normalize(held.xyz - 0.5);
        vec3 x = silt_unproject(silt_this_pixel(), silt_decode_depth(silt_at(depths, silt_this_pixel()).r));
        float sun = max(dot(normal, camera.light), 0.0);
        float sky = 0.34 + 0.12 * dot(normal, silt_up());
        float gloss = held.a * silt_highlight(normal, camera.light, -silt_ray_of(silt_this_pixel()), 5);
        if (style.sun_distance > 0.0) {
            float lit = sun_visibility(x, normal);
            float open = ambient_visibility(x, normal);
            sun *= lit * (0.6 + 0.4 * open);
            gloss *= lit;
            sky *= open;
        }
        vec3 color = albedo.rgb * albedo.rgb;
        silt_pixel = albedo.a * vec4(min(color * (0.7 * sun + sky) + gloss * (0.04 + 0.2 * color), 1.0), 1.0);
    }
    return true;
}
