// Adds a layer to the film. See gl/optics/film.h.

#define film_places silt_input2 // or, for the first layer, the depths of what is opaque
#define film_lights silt_input3
#define film_optical_depths silt_input4

// The light that it sends to the eye, and its optical depth. Each has in w one part of the pixels by which it shifts
// what is behind. Its place is the depths of its front, its back and what is opaque, and its blur in pixels.
#define film_light silt_pixel
#define film_optical silt_second_pixel
#define film_place silt_third_pixel

const float NO_FILM = 3e38;

void load_film() {
    film_light = film_optical = vec4(0.0);
    film_place = vec4(NO_FILM, NO_FILM, silt_decode_depth(silt_here(film_places).r), 0.0);
    if (style.layered) {
        film_light = silt_here(film_lights);
        film_optical = silt_here(film_optical_depths);
        film_place = silt_here(film_places);
    }
}

void add_to_film(vec3 light, vec3 optical, vec2 shift, bool in_front) {
    light = in_front ? light + exp(-optical) * film_light.rgb : film_light.rgb + exp(-film_optical.rgb) * light;
    shift *= in_front ? 1.0 : exp(-silt_mean(film_optical.rgb));
    film_light = vec4(min(light, 6e4), film_light.w + shift.x);
    film_optical = vec4(min(film_optical.rgb + optical, 6e4), film_optical.w + shift.y);
}

// After Schlick 1994. A rough surface reflects less at a glancing angle.
float fresnel_of(float ior, float cosine, float roughness) {
    float head_on = (ior - 1.0) * (ior - 1.0) / ((ior + 1.0) * (ior + 1.0));
    float glancing = min(max(0.9 - roughness, head_on), 200.0 * head_on);
    return mix(head_on, glancing, pow(1.0 - clamp(cosine, 0.0, 1.0) + 1e-6, 5.0));
}

// What a perfect mirror of this roughness shows of the sky, and of the sun by the GGX distribution.
vec3 mirrored(vec3 ray, vec3 normal, float roughness, vec3 sun) {
    float width = 0.035 + roughness * roughness;
    vec3 between = normalize(camera.light - ray + 1e-6);
    float cosine = max(dot(normal, between), 0.0);
    float lobe = width / (cosine * cosine * (width * width - 1.0) + 1.0);
    float facing = smoothstep(0.0, 0.15, dot(normal, camera.light));
    return silt_reflection(reflect(ray, normal), roughness) + sun * facing * lobe * lobe / (4.0 * max(-dot(ray, normal), 0.25));
}

#ifdef SILT_EMPTY
bool silt_draw() {
    load_film();
    return true;
}
#endif
