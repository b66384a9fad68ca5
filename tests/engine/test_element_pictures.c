// Pictures and exports of drawn elements, whose particles the tests place by hand.
#include "base/vector.h"
#include "tests/support/pixels.h"

#include "draper.glsl.h"

static const silt_param params[] = {
    {.name = "cut", .flags = SILT_PARAM_HIDES, .value = {100}, .min = -100, .max = 100}};
static const silt_field patch_fields[] = {{"torn", SILT_INT, .flags = SILT_FIELD_HIDES}};
static const silt_set sets[] = {
    {.name = "cords", .kind = SILT_SET_ELEMENTS, .corners = 2, .flags = SILT_SET_DRAWN},
    {.name = "patches",
     .kind = SILT_SET_ELEMENTS,
     .corners = 3,
     .flags = SILT_SET_DRAWN,
     .fields = SILT_TABLE(patch_fields)},
    {.name = "cells", .kind = SILT_SET_ELEMENTS, .corners = 4, .flags = SILT_SET_DRAWN}};
static const silt_kernel kernels[] = {
    {.name = "drift", &draper_glsl, "position velocity", "position"},
    {.name = "tear", &draper_glsl, "position patches.corners", "torn", .over = "patches"}};

// The elements of the next particles that are added.
static struct {
    uint32_t corners, count;
    const silt_corners *at;
} next;

// The image lies over the square from (-1, -1) to (1, 1).
static void prepare(const silt_host *host, silt_batch *batch) {
    (void)host;
    if (next.count == 0) {
        return;
    }
    silt_corners *made = batch->elements(batch, sets[next.corners - 2].name, next.count);
    const float(*x)[3] = batch->field(batch, "position");
    memcpy(made, next.at, next.count * sizeof *made);
    for (int k = 0; next.corners == 3 && k < 6; k++) {
        float *values = batch->texture_coordinates(batch, k / 2, k % 2);
        for (uint32_t e = 0; e < next.count; e++) {
            values[e] = (x[made[e][k / 2]][k % 2] + 1) / 2;
        }
    }
    next.count = 0;
}

static const silt_solver_desc draper = {
    SILT_SOLVER_HEADER,       .name = "draper",   .params = SILT_TABLE(params),
    .sets = SILT_TABLE(sets), .prepare = prepare, .kernels = SILT_TABLE(kernels)};

// A metre is 20 pixels, and the origin is in the middle.
static void open_draper(int dimensions, silt_wall walls) {
    open_scene(dimensions);
    silt_world_desc world = *silt_world_get_desc(fx.world);
    world.gravity[1] = view.target[0] = view.target[1] = 0;
    world.walls[0] = walls;
    world.min[0] = -(world.max[0] = 4);
    view.span = 5;
    make_world(&world, &draper);
}

static void add_elements(uint32_t points, const void *x, uint32_t corners, uint32_t count,
                         const void *elements) {
    next.corners = corners;
    next.count = count;
    next.at = elements;
    add_particles(points, x, NULL, 0.25F);
}

// Two metres square. Its triangles are wound opposite ways, and the second starts at the right.
static void add_square(float x, float z) {
    add_elements(4,
                 (const float[4][3]){{x - 1, -1, z}, {x + 1, -1, z}, {x - 1, 1, z}, {x + 1, 1, z}},
                 3, 2, (const silt_corners[]){{0, 1, 2}, {1, 2, 3}});
}

// A block of cubes, each of six tetrahedra, half of which are left-handed.
static void add_block(uint32_t side) {
    uint32_t row = side + 1;
    const uint32_t strides[3] = {1, row, row * row};
    float(*x)[3] = test_alloc((size_t)row * row * row, sizeof *x);
    silt_corners *cells = test_alloc((size_t)6 * row * row * row, sizeof *cells);
    uint32_t count = 0;
    for (uint32_t i = 0; i < row * row * row; i++) {
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            x[i][axis] = 2 * (float)(i / strides[axis] % row) / (float)side - 1;
            inside &= i / strides[axis] % row < side;
        }
        for (uint32_t k = 0; inside && k < 6; k++) {
            uint32_t second = i + strides[k % 3];
            memcpy(cells[count++],
                   (const silt_corners){i, second, second + strides[(k + 1 + k / 3) % 3],
                                        i + 1 + row + row * row},
                   sizeof *cells);
        }
    }
    add_elements(row * row * row, x, 4, count, cells);
}

static const uint8_t *at(picture seen, double x, double y) {
    return seen[(int)floor(50 - 20 * y)][(int)floor(100 + 20 * x)];
}

static bool is_only(const uint8_t *pixel, int channel) {
    return pixel[channel] > 70 && pixel[(channel + 1) % 3] < 60 && pixel[(channel + 2) % 3] < 60;
}

static bool is_blank(const uint8_t *pixel) {
    return pixel[0] + pixel[1] + pixel[2] == 0;
}

// The square has its image the right way up, a cord is as thick as its particles, and the one loose
// particle is a ball with no image.
static void check_sheet_cord_and_ball(int dimensions) {
    static const uint8_t image[2][2][4] = {{{255, 0, 0, 255}, {0, 255, 0, 255}},
                                           {{0, 0, 255, 255}, {0, 0, 0, 0}}};
    open_draper(dimensions, SILT_WALL_CLOSED);
    add_square(0, 0);
    add_elements(2, (const float[2][3]){{2, -1.5F}, {2, 1.5F}}, 2, 1,
                 (const silt_corners[]){{0, 1}});
    add_particles(1, (const float[3]){-3, 0}, NULL, 0.5F);
    silt_style style = plain(SILT_DRAW_QUADS, 1, 1, 1);
    style.texture = **image;
    style.texture_width = style.texture_height = 2;
    picture seen = draw(&style);
    REQUIRE(is_only(at(seen, -0.8, 0.8), 0) && is_only(at(seen, 0.8, 0.8), 1) &&
            is_only(at(seen, -0.8, -0.8), 2) && is_blank(at(seen, 0.8, -0.8)));
    REQUIRE(is_blank(at(seen, -1.1, 1)) && is_blank(at(seen, 0, 1.1)));
    REQUIRE(!is_blank(at(seen, 1.82, 0)) && !is_blank(at(seen, 2.18, 0)) &&
            !is_blank(at(seen, 2, 1.68)));
    REQUIRE(is_blank(at(seen, 1.62, 0)) && is_blank(at(seen, 2.38, 0)) &&
            is_blank(at(seen, 2, 1.88)));
    REQUIRE(at(seen, -3, 0)[0] > 100 && at(seen, -3, 0)[0] == at(seen, -3, 0)[2]);

    style.draw = SILT_DRAW_PARTICLES;
    seen = draw(&style);
    REQUIRE(is_blank(at(seen, 0, 0)) && is_blank(at(seen, 2, 0)) && !is_blank(at(seen, -1.1, 1)));

    style = plain(SILT_DRAW_QUADS, 1, 1, 1);
    style.color_by = "y";
    style.gradient = (silt_gradient){2, {{1, 0, 0}, {0, 0, 1}}};
    memcpy(style.range, (const float[]){-1, 1}, sizeof style.range);
    set_param("cut", 0);
    step(1, 0.01);
    OK(silt_group_remove(fx.group, &(uint32_t){5}, 1, &fx.error));
    seen = draw(&style);
    REQUIRE(at(seen, -0.9, -0.9)[0] > 2 * at(seen, -0.9, -0.9)[2] &&
            at(seen, -0.92, 0.8)[2] > 2 * at(seen, -0.92, 0.8)[0]);
    REQUIRE(is_blank(at(seen, 0.6, 0.6)) && is_blank(at(seen, 2, 0)));
}

GPU_TEST(render, elements_are_drawn_as_surfaces_and_tubes) {
    check_sheet_cord_and_ball(3);
}

GPU_TEST(render, elements_are_filled_in_2d) {
    check_sheet_cord_and_ball(2);
}

// As a GPU draws: with compute shaders for all but the triangles.
TEST(render, a_sheet_is_lit_from_either_side_and_casts_a_shadow) {
    use_device_flags(SILT_DEVICE_MINIMUM_LIMITS);
    open_draper(3, SILT_WALL_CLOSED);
    add_square(0, 0);
    add_particles(1, (const float[3]){-3, 0}, NULL, 0.5F);
    silt_style style = plain(SILT_DRAW_QUADS, 1, 1, 1);
    view.orthographic = true;
    memcpy(view.light, (const float[]){1, 0, 1}, sizeof view.light);
    picture front = draw(&style);
    view.position[2] = -5;
    view.light[2] = -1;
    picture back = draw(NULL);
    REQUIRE(at(front, 0.5, 0.5)[0] > 200 && is_blank(at(front, 1.1, 1)) &&
            at(front, -3, 0)[0] > 150);
    NEAR(at(front, -0.5, -0.5)[0], at(front, 0.5, 0.5)[0], 2);
    NEAR(at(back, -0.5, -0.5)[0], at(front, 0.5, 0.5)[0], 6);

    add_square(2, -1); // towards the sun, so that it shades the half from 0 to 1
    back = draw(NULL);
    REQUIRE(at(back, -0.4, 0)[0] < 170 && at(back, 0.6, 0)[0] > 200);

    style.opacity = 0.5F;
    NEAR(at(draw(&style), 0.6, 0)[0], 0.5 * 255 * to_srgb(0.2 + 0.9 * 0.706), 2); // the key light
}

static silt_surface *copy_surface(void) {
    silt_surface *surface = silt_surface_create(fx.group, &fx.error);
    OK(surface);
    return surface;
}

typedef struct measures {
    double area, volume, longest;
} measures;

static measures measure(void) {
    silt_surface *surface = copy_surface();
    measures found = {0};
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        dvec3 x[3];
        for (int k = 0; k < 3; k++) {
            x[k] = from_floats(surface->positions[surface->triangles[t][k]]);
        }
        found.area += length(cross(vsub(x[1], x[0]), vsub(x[2], x[0]))) / 2;
        found.volume += dot(x[0], cross(x[1], x[2])) / 6;
        for (int k = 0; k < 3; k++) {
            found.longest = fmax(found.longest, length(vsub(x[k], x[(k + 1) % 3])));
        }
    }
    silt_free(surface);
    return found;
}

// All of an OBJ file but where its vertices are and which way they face.
static const char *exported_topology(void) {
    OK(silt_export(fx.world, scratch_path("a.obj"), &fx.error));
    char *text = read_whole_file(scratch_path("a.obj"), &(size_t){0});
    char *kept = test_alloc(strlen(text) + 1, 1);
    for (char *end = kept; *text;) {
        size_t size = strcspn(text, "\n") + 1;
        size_t wanted = text[0] == 'v' && text[1] != 't' ? 2 : size;
        end = (char *)memcpy(end, text, wanted) + wanted;
        text += size;
    }
    return kept;
}

TEST(render, tetrahedra_show_their_boundary_and_then_what_is_laid_bare) {
    open_draper(3, SILT_WALL_CLOSED);
    add_block(2);
    NEAR(measure().area, 24, 1e-5);
    NEAR(measure().volume, 8, 1e-5);
    const char *whole = exported_topology();
    view.orthographic = true;
    silt_style style = plain(SILT_DRAW_QUADS, 1, 1, 1);
    view.shadows = false;
    picture seen = draw(&style);
    NEAR(at(seen, 0.9, 0.9)[0], at(seen, 0.1, -0.1)[0], 2); // its edges are sharp
    REQUIRE(at(seen, 0.5, 0.5)[0] > 150 && is_blank(at(seen, 1.1, 0)));

    uint32_t front[9];
    for (uint32_t i = 0; i < 9; i++) {
        front[i] = 18 + i;
    }
    OK(silt_group_remove(fx.group, front, 9, &fx.error));
    NEAR(at(draw(NULL), 0.5, 0.5)[0], at(seen, 0.5, 0.5)[0], 2);
    view.orthographic = false;
    REQUIRE(!is_blank(at(draw(NULL), 0.9, 0)) && is_blank(at(draw(NULL), 1.1, 0)));
    REQUIRE(strcmp(whole, exported_topology()) == 0);
}

BACKEND_TEST(render, a_torn_sheet_keeps_its_topology_and_has_no_slivers) {
    open_draper(3, SILT_WALL_CLOSED);
    add_square(0, 0);
    add_elements(2, (const float[2][3]){{2, -1}, {2, 1}}, 2, 1, (const silt_corners[]){{0, 1}});
    CONTAINS(exported_topology(), "vt 1 1\nf 1/1 2/2 3/3\nf 2/2 4/4 3/3\nl 5 6\n");
    OK(silt_group_remove(fx.group, &(uint32_t){5}, 1, &fx.error));
    set_param("cut", 0);
    const char *whole = exported_topology();
    CONTAINS(whole, "f 1/1/1 2/2/2 3/3/3\nf 4/4/4 5/5/5 6/6/6\nl 7 8\n");
    NEAR(measure().area, 4, 1e-6);
    const float v[5][3] = {[3] = {0, 15, 0}};
    OK(silt_group_set_values(fx.group, 5, &(silt_values){"velocity", v}, 1, &fx.error));
    step(1, 1);
    REQUIRE(strcmp(whole, exported_topology()) == 0);
    NEAR(measure().area, 2, 1e-6);
    NEAR(measure().longest, sqrt(8), 1e-6);

    set_param("cut", 100);
    OK(silt_group_remove(fx.group, &(uint32_t){3}, 1, &fx.error));
    NEAR(measure().area, 2, 1e-6);
    NEAR(measure().longest, sqrt(8), 1e-6);
}

TEST(render, a_periodic_wall_stretches_no_element) {
    open_draper(2, SILT_WALL_PERIODIC);
    add_square(3.5F, 0);
    add_elements(2, (const float[2][3]){{3.5F, 2}, {4.5F, 2}}, 2, 1,
                 (const silt_corners[]){{0, 1}});
    picture seen = draw(NULL);
    REQUIRE(is_blank(at(seen, 0, 0)) && is_blank(at(seen, 0, -0.9)) && is_blank(at(seen, 0, 2)));
    REQUIRE(!is_blank(at(seen, 3, -0.5)) && !is_blank(at(seen, -3.7, 0.8)) &&
            !is_blank(at(seen, 3.9, 2)));
    NEAR(measure().area, 4, 1e-5);
}
