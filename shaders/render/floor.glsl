// A floor of faint tiles, which show distance and refraction, fading into the background.

void main() {
    vec3 eye = silt_eye(silt_this_pixel());
    vec3 ray = silt_ray_of(silt_this_pixel());
    vec3 middle = (camera.to_eye * vec4(style.floor_place.xyz, 1.0)).xyz;
    float t = dot(middle - eye, silt_up()) / min(dot(ray, silt_up()), -1e-9);
    vec2 place = ((eye + t * ray - middle) * mat3(camera.to_eye)).xz / style.floor_place.w;
    vec2 waves = sin(22.0 * place);
    vec2 sides = clamp(waves / (22.0 * fwidth(place) + 1e-6), -1.0, 1.0);
    float fade = 1.0 - smoothstep(0.9, 2.6, length(place));
    if (!(t > 0.0 && fade > 0.0)) {
        discard;
    }
    vec3 color = silt_linear(style.floor_color.rgb) * (0.93 + 0.07 * sides.x * sides.y);
    silt_write_gbuffer(vec4(color, fade), silt_up(), 0.0, -(eye + t * ray).z);
}
