// Lays the film over what has been drawn.

#define scene silt_input0
#define film_places silt_input1
#define film_lights silt_input2
#define film_optical_depths silt_input3

#if SILT_COLORS == 0
bool silt_draw() {
    float front = silt_here(film_places).x;
    silt_depth = silt_encode_depth(front);
    return front < 3e38;
}
#else
// It looks aside, though not at something that is in front of the film.
vec4 behind_at(vec2 shift, float front) {
    shift *= step(front, silt_at(film_places, silt_this_pixel() + shift).z);
    return min(textureLod(scene, (silt_coord + shift) / camera.size, 0.0), 6e4);
}

bool silt_draw() {
    vec4 place = silt_here(film_places);
    silt_pixel = silt_here(scene);
    if (place.x == 3e38) {
        return true;
    }
    vec4 light = silt_here(film_lights);
    vec4 optical = silt_here(film_optical_depths);
    vec2 shift = vec2(light.w, optical.w);
    vec2 aside = (0.4 + place.w) * vec2(0.9, 0.4);
    vec4 behind = 0.25 * (behind_at(shift + aside, place.x) + behind_at(shift - aside, place.x) +
                          behind_at(shift + vec2(-aside.y, aside.x), place.x) + behind_at(shift + vec2(aside.y, -aside.x), place.x));

    // One alpha cannot tint, so a background is taken in here. Without one, what will lie behind is taken for grey.
    behind += style.background.a * max(1.0 - behind.a, 0.0) * vec4(style.background.rgb, 1.0);
    vec3 through = exp(-optical.rgb);
    float open = max(1.0 - behind.a, 0.0);
    vec3 tint = 0.4 * open * max(through - silt_mean(through), 0.0);
    silt_pixel = vec4(light.rgb + through * behind.rgb + tint, 1.0 - open * silt_mean(through));
    return true;
}
#endif
