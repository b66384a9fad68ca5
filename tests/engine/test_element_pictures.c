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

static void copy_mesh(const silt_host *host, silt_batch *batch) {
    const silt_welded_mesh *mesh = batch->mesh;
    (void)host;
    batch->resize(batch, mesh->point_count);
    memcpy(batch->field(batch, "position"), mesh->points, mesh->point_count * sizeof *mesh->points);
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        ((float *)batch->field(batch, "radius"))[i] = (float)batch->radius;
    }
    silt_corners *made = batch->elements(batch, "patches", mesh->face_count);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        memcpy(made[f], mesh->faces[f], sizeof *mesh->faces);
        for (int k = 0; mesh->uvs && k < 6; k++) {
            batch->texture_coordinates(batch, k / 2, k % 2)[f] = mesh->uvs[f][k / 2][k % 2];
        }
    }
}

static const silt_generator generators[] = {{"mesh", copy_mesh, "", SILT_GENERATOR_TAKES_MESH}};
static const silt_solver_desc draper = {SILT_SOLVER_HEADER,
                                        .name = "draper",
                                        .params = SILT_TABLE(params),
                                        .sets = SILT_TABLE(sets),
                                        .prepare = prepare,
                                        .generators = SILT_TABLE(generators),
                                        .kernels = SILT_TABLE(kernels)};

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
static void add_block(uint32_t side, const silt_mesh *carried, const double *transform) {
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
    float *radii = test_alloc((size_t)row * row * row, sizeof *radii);
    for (uint32_t i = 0; i < row * row * row; i++) {
        radii[i] = 0.25F;
    }
    next.corners = 4;
    next.count = count;
    next.at = (const silt_corners *)cells;
    OK(silt_group_fill_mesh(fx.group, row * row * row,
                            (const silt_values[]){{"position", x}, {"radius", radii}}, 2, carried,
                            transform, &fx.error));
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

BACKEND_TEST(render, elements_are_filled_in_2d) {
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
    add_block(2, NULL, NULL);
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

// It sticks out of the block, and its faces are far longer than the tetrahedra.
static void add_carried_tetrahedron(void) {
    static const float corners[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const float uvs[4][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    static const uint32_t faces[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    static const double transform[12] = {2.4, 0, 0, -1.2, 0, 2.4, 0, -1.2, 0, 0, 2.4, -1.2};
    silt_mesh *mesh = silt_mesh_create(
        &(silt_mesh_desc){sizeof(silt_mesh_desc), 4, *corners, 4, .indices = *faces, .uvs = *uvs},
        &fx.error);
    add_block(4, mesh, transform);
    silt_mesh_destroy(mesh);
}

// Under an affine motion, a volume grows by the determinant.
BACKEND_TEST(render, a_carried_mesh_moves_with_its_solid_and_outlives_a_checkpoint_and_a_reload) {
    const double volume = pow(2.4, 3) / 6;
    open_draper(3, SILT_WALL_CLOSED);
    add_carried_tetrahedron();
    NEAR(measure().volume, volume, 1e-4);
    REQUIRE(measure().longest < 1.4);
    picture seen = draw(NULL);
    REQUIRE(!is_blank(at(seen, -0.5, -0.5)) && is_blank(at(seen, 0.7, 0.7)));
    const char *whole = exported_topology();
    CONTAINS(whole, "vt 1 1\n");

    particles p = read_particles();
    float(*v)[3] = test_alloc(p.count, sizeof *v);
    for (uint32_t i = 0; i < p.count; i++) {
        v[i][0] = 0.5F * p.x[i][0] + p.x[i][1];
    }
    OK(silt_group_set_values(fx.group, p.count, &(silt_values){"velocity", v}, 1, &fx.error));
    step(1, 1);
    NEAR(measure().volume, 1.5 * volume, 1e-4);

    size_t size = 0;
    void *saved = silt_world_save(fx.world, &size, &fx.error);
    open_draper(3, SILT_WALL_CLOSED);
    OK(saved && silt_world_restore(fx.world, saved, size, NULL, NULL, &fx.error));
    silt_free(saved);
    NEAR(measure().volume, 1.5 * volume, 1e-4);
    OK(silt_group_set_solver(fx.group, silt_registry_add(fx.registry, &draper, &fx.error),
                             &fx.error));
    REQUIRE(strcmp(whole, exported_topology()) == 0);
    add_carried_tetrahedron();
    NEAR(measure().volume, 2.5 * volume, 1e-4);
}

TEST(render, a_carried_polygon_keeps_its_notch) {
    static const float outline[5][2] = {{-1, -1}, {1, -1}, {1, 1}, {0, 0}, {-1, 1}};
    static const float x[4][3] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    static const float radii[4] = {0.1F, 0.1F, 0.1F, 0.1F};
    const silt_values values[] = {{"position", x}, {"radius", radii}};
    open_draper(2, SILT_WALL_CLOSED);
    silt_mesh *polygon = silt_mesh_create_polygon(*outline, 5, &fx.error);
    REFUSED(
        silt_group_fill_mesh(fx.group, 4, values, 2, polygon, (const double[12]){NAN}, &fx.error),
        SILT_ERROR_INPUT, "transform");
    next.corners = 3;
    next.count = 2;
    next.at = (const silt_corners[]){{0, 1, 2}, {1, 2, 3}};
    OK(silt_group_fill_mesh(fx.group, 4, values, 2, polygon, NULL, &fx.error));
    silt_mesh_destroy(polygon);
    NEAR(measure().area, 3, 1e-5);
    picture seen = draw(NULL);
    REQUIRE(is_blank(at(seen, 0, 0.5)) && !is_blank(at(seen, 0, -0.5)));
}

#ifdef SILT_HAVE_ASSIMP
// Red on the left and green on the right, in stripes of light and dark that are a pixel wide.
static void write_halves(const char *name, int width) {
    uint8_t(*pixels)[4] = test_alloc((size_t)width, 4);
    for (int x = 0; x < width; x++) {
        pixels[x][x >= width / 2] = x % 2 ? 255 : 0;
        pixels[x][3] = 255;
    }
    OK(silt_png_write(scratch_path(name), *pixels, width, 1, true, &fx.error));
}

static const silt_style *load_draped(const char *file, const char *style) {
    open_draper(3, SILT_WALL_CLOSED);
    load_scene(
        test_format("domain: {min: [-4, -4, -4], max: [4, 4, 4]}\ngroups: {a: {solver: draper, "
                    "style: {%s}, sources: [{generate: mesh, file: '%s'}]}}",
                    style, scratch_path(file)));
    return silt_group_get_style(fx.group);
}

#define SQUARE_OBJ                                                                                 \
    "v -1 -1 0\nv 1 -1 0\nv -1 1 0\nv 1 1 0\nvt 0.1 0\nvt 0.2 1\nvt 0.8 0\nvt 0.9 1\n"

// The two triangles share an edge, along which the image has a seam.
TEST(render, a_mesh_has_its_own_image_across_a_welded_seam) {
    write_halves("my skin.png", 2048);
    write_scratch("a b.mtl", "\xef\xbb\xbfnewmtl other\r\nmap_Kd absent.png\r\nnewmtl skin\r\n"
                             "\tmap_Kd -s 1 1 1 -clamp on C:\\art\\my skin.png \r\n");
    write_scratch("a.obj",
                  "mtllib a b.mtl\n" SQUARE_OBJ "usemtl skin\nf 1/1 2/1 3/2\nf 2/3 4/4 3/4\n");
    const silt_style *style = load_draped("a.obj", "");
    REQUIRE(stats().count == 4 && !fx.warnings[0] && style->texture_width == 1024 &&
            style->color[2] == 1);
    NEAR(style->texture[0], 255 / sqrt(2), 1);
    picture seen = draw(NULL);
    REQUIRE(is_only(at(seen, -0.15, -0.15), 0) && is_only(at(seen, 0.15, 0.15), 1));
    CONTAINS(exported_topology(), "vt 0.1 0\nvt 0.1 0\nvt 0.2 1\nvt 0.8 0\nvt 0.9 1\nvt 0.9 1\nf "
                                  "1/1 2/2 3/3\nf 2/4 4/5 3/6\n");
    REQUIRE(!load_draped("a.obj", "texture: none")->texture &&
            !load_draped("a.obj", "color: y")->texture);

    write_scratch("a.obj", "mtllib a b.mtl\n" SQUARE_OBJ "usemtl other\nf 1/1 2/1 3/2\n");
    REQUIRE(!load_draped("a.obj", "")->texture);
    CONTAINS(fx.warnings, "drawn without its image: absent.png is not there");
    write_scratch("a.obj",
                  "mtllib a b.mtl\n" SQUARE_OBJ "usemtl other\nf 1/1 2/1 3/2\nusemtl skin\n"
                  "f 2/3 4/4 3/4\nv 2 0 0\nf 2/3 5/4 4/4\n");
    REQUIRE(load_draped("a.obj", "")->texture);
    CONTAINS(fx.warnings, "several images");
    REQUIRE(at(draw(NULL), -0.5, -0.5)[2] > 150 && is_only(at(draw(NULL), 0.5, 0.5), 1));
}

// One triangle, whose corners are at (0.25, 0.75) in the image.
TEST(render, gltf_fbx_and_ply_files_bring_their_images) {
    static const char gltf[] =
        "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}], "
        "\"nodes\": [{\"mesh\": 0}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 1}, "
        "\"material\": 0}]}],"
        "\"materials\": [{\"pbrMetallicRoughness\": {\"baseColorTexture\": {\"index\": 0}}}],"
        "\"textures\": [{\"source\": 0}], \"images\": [{%s}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": "
        "\"VEC3\"},"
        "{\"bufferView\": 0, \"byteOffset\": 36, \"componentType\": 5126, \"count\": 3, \"type\": "
        "\"VEC2\"}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 60}, {\"buffer\": 1, \"byteLength\": "
        "%zu}],"
        "\"buffers\": [{\"uri\": \"a.bin\", \"byteLength\": 60}, {\"uri\": \"inner.png\", "
        "\"byteLength\": %zu}]}";
    static const float numbers[15] = {0, 0,     0,     1,     0,     0,     0,    1,
                                      0, 0.25F, 0.25F, 0.25F, 0.25F, 0.25F, 0.25F};
    size_t size = 0;
    write_halves("my skin.png", 4);
    write_halves("inner.png", 6);
    read_whole_file(scratch_path("inner.png"), &size);
    write_bytes("a.bin", numbers, sizeof numbers);
    write_scratch("a.gltf", test_format(gltf, "\"uri\": \"my%20skin.png\"", size, size));
    write_scratch("inner.gltf",
                  test_format(gltf, "\"bufferView\": 1, \"mimeType\": \"image/png\"", size, size));
    write_scratch(
        "a.ply",
        "ply\nformat ascii 1.0\ncomment TextureFile my skin.png\nelement vertex 3\n"
        "property float x\nproperty float y\nproperty float z\nproperty float s\nproperty float t\n"
        "element face 1\nproperty list uchar uint vertex_indices\nend_header\n"
        "0 0 0 0.25 0.75\n1 0 0 0.25 0.75\n0 1 0 0.25 0.75\n3 0 1 2\n");
    write_scratch(
        "a.fbx",
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n FBXVersion: 7400\n}\nObjects: {\n"
        "Geometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\n"
        "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\nLayerElementUV: 0 {\nMappingInformationType: "
        "\"ByPolygonVertex\"\n"
        "ReferenceInformationType: \"IndexToDirect\"\nUV: *2 {\na: 0.25,0.75\n}\nUVIndex: *3 {\na: "
        "0,0,0\n}\n}\n"
        "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\nReferenceInformationType: "
        "\"IndexToDirect\"\n"
        "Materials: *1 {\na: 0\n}\n}\nLayer: 0 {\nLayerElement: {\nType: "
        "\"LayerElementUV\"\nTypedIndex: 0\n}\n"
        "LayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
        "Model: 2, \"Model::a\", \"Mesh\" {\nVersion: 232\n}\nMaterial: 3, \"Material::m\", \"\" "
        "{\nShadingModel: \"phong\"\n}\n"
        "Texture: 4, \"Texture::t\", \"\" {\nRelativeFilename: \"maps\\my skin.png\"\n}\n}\n"
        "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\nC: \"OO\",3,2\nC: "
        "\"OP\",4,3,\"DiffuseColor\"\n}\n");
    static const char *const files[] = {"inner.gltf", "a.gltf", "a.ply", "a.fbx"};
    for (size_t i = 0; i < SILT_COUNT(files); i++) {
        CHECK(load_draped(files[i], "")->texture_width == (i ? 4 : 6), "%s: %s", files[i],
              fx.warnings);
        CONTAINS(exported_topology(), "vt 0.25 0.75\n");
    }
}
#endif
