// Shades the sums of flecks.glsl.

#define amounts silt_input0
#define optical_depths silt_input1

bool silt_draw() {
    vec4 sum = min(silt_here(amounts), 6e4);
    if (sum.a + sum.g == 0.0) {
        return false;
    }
    vec3 sky = 0.95 * silt_skylight(silt_up());
    vec3 sun = lights.sun * (0.4 + 0.3 * max(dot(camera.light, silt_up()), 0.0));

    // Where the foam thins out towards the sun it is brighter, which gives it relief.
    vec2 step = 0.004 * camera.size.y * camera.light.xy;
    float slope = exp(-0.5 * silt_at(amounts, silt_this_pixel() + step).a) - exp(-0.5 * silt_at(amounts, silt_this_pixel() - step).a);
    float cover = 1.0 - exp(-sum.a);
    vec3 above = cover * style.foam_color * (sky + sun * (1.0 + 0.7 * slope) * sum.r / max(sum.a, 1e-6) + style.glow);

    vec3 through = (1.0 - exp(-sum.g)) * exp(-min(sum.b / max(sum.g, 1e-6), 1.0) * silt_here(optical_depths).rgb);
    vec4 below = vec4(through * style.foam_color * (sky + 0.5 * sun + style.glow), silt_mean(through));
    silt_pixel = vec4(above, cover) + (1.0 - cover) * below;
    return true;
}
