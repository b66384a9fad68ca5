#include "pixels.h"

silt_view view;

void open_scene(int dimensions) {
    silt_world_desc world = silt_world_defaults();
    world.dimensions = dimensions;
    view = silt_view_defaults();
    view.width = WIDTH;
    view.height = HEIGHT;
    for (int axis = 0; axis < 3; axis++) {
        world.min[axis] = -20;
        world.max[axis] = 20;
        view.background[axis] = 0;
    }
    view.fit = false;
    view.target[0] = dimensions == 2 ? 1 : 0;
    view.target[1] = dimensions == 2 ? 0.5F : 0;
    view.position[2] = 5;
    view.fov = (float)(2 * atan(0.5) * 180 / M_PI);
    make_world(&world, NULL);
}

bool try_to_draw(uint8_t *pixels) {
    silt_canvas *canvas = silt_canvas_create(fx.device, WIDTH, HEIGHT, &fx.error);
    bool drawn = canvas && silt_canvas_draw(canvas, fx.world, &view, &fx.error) &&
                 silt_canvas_take(canvas, pixels, &fx.error);
    silt_canvas_destroy(canvas);
    return drawn;
}

picture draw(const silt_style *style) {
    uint8_t *pixels = test_alloc(PIXELS, 4);
    OK(!style || silt_group_set_style(fx.group, style, &fx.error));
    OK(try_to_draw(pixels));
    return (picture)pixels;
}

linear_picture draw_light(const silt_style *style) {
    silt_layers layers = {.size = sizeof layers, .color = test_alloc(PIXELS, sizeof(float[4]))};
    OK(!style || silt_group_set_style(fx.group, style, &fx.error));
    OK(silt_world_draw_layers(fx.world, &view, &layers, &fx.error));
    for (int i = 0; i < 4 * PIXELS; i++) {
        REQUIRE(isfinite(layers.color[i]));
    }
    return (linear_picture)layers.color;
}

double total_light(linear_picture seen, int channel) {
    double sum = 0;
    for (int i = 0; i < PIXELS; i++) {
        sum += seen[i / WIDTH][i % WIDTH][channel];
    }
    return sum;
}

void load_flat_on(const char *yaml) {
    open_scene(3);
    load_scene(test_format("domain: {min: [-9, -9, -9], max: [9, 9, 9]}\n%s", yaml));
    view.orthographic = true;
    view.span = 5;
    view.shadows = false;
}

void set_even_sky(float light) {
    OK(silt_world_set_environment(fx.world, (const float[]){light, light, light}, 1, 1, &fx.error));
    view.hide_environment = true;
}

silt_style plain(silt_draw how, float red, float green, float blue) {
    silt_style style = silt_style_defaults();
    style.draw = how;
    style.color[0] = red;
    style.color[1] = green;
    style.color[2] = blue;
    return style;
}

double to_linear(double srgb) {
    return srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
}

double to_srgb(double linear) {
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}
