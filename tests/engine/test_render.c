// Properties of pictures.
#include "tests/support/pixels.h"

GPU_TEST(render, a_disc_lands_on_its_pixels_with_a_soft_edge) {
    open_scene(2);
    add_particles(1, (const float[]){0.503F, 0.7F, 0}, NULL, 0.2F);
    for (int channel = 0; channel < 3; channel++) {
        view.background[channel] = channel == 2 ? 1.0F : 0.0F;
    }
    // The disc has no blue of its own, so what blue is missing is its coverage.
    silt_style red = plain(SILT_DRAW_QUADS, 1, 0, 0);
    picture seen = draw(&red);
    int partial = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double outside = hypot(x + 0.5 - 50.3, y + 0.5 - 30) - 20;
            if (outside > -1) {
                NEAR(seen[y][x][2] / 255.0, fmin(fmax(outside + 0.5, 0), 1), 0.02);
            }
            partial += outside > -1 && seen[y][x][2] > 30 && seen[y][x][2] < 225;
            REQUIRE(seen[y][x][3] == 255 && (outside > -1 || seen[y][x][0] > 60));
        }
    }
    REQUIRE(partial > 60);
    REQUIRE(seen[20][42][0] > seen[42][62][0] + 40); // lit from the upper left
}

// A pixel's ray meets the sphere if it passes within the radius of its centre. Returns how far
// away.
static double hit_distance(int x, int y, const float *centre, double radius, double *margin) {
    double ray[3] = {x + 0.5 - WIDTH / 2.0, HEIGHT / 2.0 - y - 0.5, -100};
    double to[3] = {centre[0], centre[1], centre[2] - 5};
    double along = (ray[0] * to[0] + ray[1] * to[1] + ray[2] * to[2]) /
                   sqrt(ray[0] * ray[0] + ray[1] * ray[1] + ray[2] * ray[2]);
    double inside =
        radius * radius - (to[0] * to[0] + to[1] * to[1] + to[2] * to[2]) + along * along;
    *margin = fmin(*margin, fabs(inside));
    return inside < 0 || along < 0 ? INFINITY : along - sqrt(inside);
}

// Two spheres that cut through each other, one far off the axis, and one beside the eye.
GPU_TEST(render, spheres_match_a_ray_tracer_pixel_for_pixel) {
    const float x[4][3] = {{-0.4F, 0, 0}, {0.5F, 0.2F, -0.3F}, {4.4F, -1.9F, 0}, {-1.25F, 0, 4.2F}};
    const float v[4][3] = {{0}, {1}, {0}, {1}};
    open_scene(3);
    add_particles(4, x, v, 1);
    for (silt_draw how = SILT_DRAW_QUADS; how <= SILT_DRAW_POINTS; how++) {
        silt_style style = plain(how, 0, 0, 0);
        style.color_by = "speed"; // purple at 0, yellow at 1
        picture seen = draw(&style);
        int hits[4] = {0};
        for (int i = 0; i < PIXELS; i++) {
            double margin = INFINITY;
            double nearest = INFINITY;
            int owner = -1;
            for (int s = 0; s < 4; s++) {
                double distance = hit_distance(i % WIDTH, i / WIDTH, x[s], 1, &margin);
                margin = fmin(margin, fabs(distance - nearest));
                owner = distance < nearest ? s : owner;
                nearest = fmin(nearest, distance);
            }
            const uint8_t *pixel = seen[i / WIDTH][i % WIDTH];
            int shown = pixel[0] == 0 ? -1 : pixel[1] > pixel[2];
            CHECK(margin < 1e-3 || shown == (owner < 0 ? -1 : owner % 2), "pixel %d, %d", i % WIDTH,
                  i / WIDTH);
            hits[owner < 0 ? 0 : owner] += owner >= 0;
        }
        REQUIRE(hits[0] > 300 && hits[1] > 300 && hits[2] > 300 && hits[3] > 300);
    }
}

// llvmpipe draws points for quads where it can, and under the minimum limits it cannot.
GPU_TEST(render, points_and_quads_agree_even_at_the_edge) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        float x[300][3];
        for (int i = 0; i < 300; i++) {
            x[i][0] = (float)(dimensions == 2 ? test_random(-0.1, 2.1) : test_random(-6, 6));
            x[i][1] = (float)(dimensions == 2 ? test_random(-0.1, 1.1) : test_random(-3, 3));
            x[i][2] = (float)test_random(-1, 1);
        }
        const uint8_t *seen[2];
        for (silt_draw how = SILT_DRAW_QUADS; how <= SILT_DRAW_POINTS; how++) {
            use_device_flags(how == SILT_DRAW_QUADS ? SILT_DEVICE_MINIMUM_LIMITS : 0);
            open_scene(dimensions);
            add_particles(200, x, NULL, dimensions == 2 ? 0.06F : 0.3F);
            add_particles(100, x[200], NULL, 0.004F);
            silt_style style = plain(how, 1, 0.5F, 0.2F);
            seen[how] = (const uint8_t *)draw(&style);
        }
        const uint8_t *quads = seen[SILT_DRAW_QUADS];
        const uint8_t *points = seen[SILT_DRAW_POINTS];
        int lit = 0;
        for (int i = 0; i < 4 * PIXELS; i++) {
            NEAR(points[i], quads[i], 1);
            lit += i % 4 == 0 && quads[i] > 0;
        }
        REQUIRE(lit > PIXELS / 4);
    }
}

GPU_TEST(render, points_larger_than_the_driver_allows_are_drawn_whole) {
    fx.device_flags = SILT_DEVICE_MINIMUM_LIMITS;
    open_scene(2);
    add_particles(1, (const float[]){1, 0.5F, 0}, NULL, 3);
    silt_style style = plain(SILT_DRAW_POINTS, 1, 1, 1);
    picture seen = draw(&style);
    REQUIRE(seen[0][0][0] > 100 && seen[HEIGHT - 1][WIDTH - 1][0] > 100);
}

static double lightness(const uint8_t *pixel) {
    static const double weights[3] = {0.2126, 0.7152, 0.0722};
    double luminance = 0;
    for (int channel = 0; channel < 3; channel++) {
        luminance += weights[channel] * pow((pixel[channel] / 255.0 + 0.055) / 1.055, 2.4);
    }
    return 116 * cbrt(luminance) - 16; // CIE L*
}

GPU_TEST(render, colour_maps_rise_evenly_in_lightness) {
    open_scene(2);
    float x[10][3] = {{0}};
    for (int i = 0; i < 10; i++) {
        x[i][0] = 0.105F + 0.2F * (float)i;
        x[i][1] = 0.505F;
    }
    add_particles(10, x, NULL, 0.09F);
    silt_style style = silt_style_defaults();
    for (style.colormap = 0; style.colormap <= SILT_COLORMAP_MAGMA; style.colormap++) {
        style.color_by = style.colormap % 2 ? "x" : "id";
        picture seen = draw(&style);
        double rise = (lightness(seen[49][190]) - lightness(seen[49][10])) / 9;
        REQUIRE(rise > 6);
        for (int i = 1; i < 10; i++) {
            NEAR(lightness(seen[49][10 + 20 * i]) - lightness(seen[49][20 * i - 10]), rise,
                 0.4 * rise);
        }
    }
    style.color_by = "colour";
    REFUSED(silt_group_set_style(fx.group, &style, &fx.error), SILT_ERROR_INPUT, "overlap");
}

GPU_TEST(render, the_default_camera_frames_the_domain) {
    load_scene("domain: {min: [5, 1, -2], max: [8, 2, 0]}\n"
               "groups: {a: {solver: elastic, radius: 0.05, sources: [{fill: box}]}}");
    view = silt_view_defaults();
    view.width = WIDTH;
    view.height = HEIGHT;
    view.background[0] = 0;
    silt_style style = plain(SILT_DRAW_QUADS, 1, 1, 1);
    picture seen = draw(&style);
    int lit = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            lit += seen[y][x][0] > 0;
            REQUIRE(!seen[y][x][0] || (x > 0 && y > 0 && x < WIDTH - 1 && y < HEIGHT - 1));
        }
    }
    REQUIRE(lit > PIXELS / 4);
}
