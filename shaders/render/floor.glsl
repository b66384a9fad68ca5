// A floor of faint tiles, which show distance and refraction, fading into the background.

// Where a pixel's ray meets it, as a share of its reach from its middle, and at what depth.
vec3 meet(vec2 pixel) {
    vec3 ray = vec3(camera.orthographic ? vec2(0.0) : pixel / camera.focal, -1.0);
    vec3 eye = silt_eye(pixel) - (camera.to_eye * vec4(style.floor_place.xyz, 1.0)).xyz;
    float depth = -dot(eye, silt_up()) / min(dot(ray, silt_up()), -1e-9);
    return vec3(((eye + depth * ray) * mat3(camera.to_eye)).xz / style.floor_place.w, depth);
}

bool silt_draw() {
    vec2 pixel = silt_this_pixel();
    vec3 place = meet(pixel);
    vec2 footprint = abs(meet(pixel + vec2(1.0, 0.0)).xy - place.xy) + abs(meet(pixel + vec2(0.0, 1.0)).xy - place.xy);
    vec2 sides = clamp(sin(22.0 * place.xy) / (22.0 * footprint + 1e-6), -1.0, 1.0);
    float fade = 1.0 - smoothstep(0.9, 2.6, length(place.xy));
    vec3 color = style.floor_color.rgb * (0.93 + 0.07 * sides.x * sides.y);
#ifdef SILT_DATA
    color = vec3(0.0);
    fade = step(0.5, fade);
#endif
    silt_write_gbuffer(vec4(color, fade), silt_up(), style.floor_color.a, place.z);
    return place.z > 0.0 && fade > 0.0;
}
