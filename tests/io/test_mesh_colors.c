// `color: mesh`, for fills and emitters.
#include "tests/support/harness.h"

#ifdef SILT_HAVE_ASSIMP

// A unit cube. With colours, each vertex's is its position.
static const char *cube(bool colored, const char *before_top, const char *before_rest) {
    const char *text = "mtllib m.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
    for (int k = 0; k < 8; k++) {
        const char *point = test_format(" %d %d %d", k & 1, k >> 1 & 1, k >> 2);
        text = test_format("%sv%s%s\n", text, point, colored ? point : "");
    }
    return write_scratch(
        "m.obj",
        test_format(
            "%s%s\nf 7/1 8/2 4/3 3/4\n%s\nf 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 1 5 7 3\nf 2 4 8 6\n",
            text, before_top, before_rest));
}

static bool try_source(const char *solver, const char *keys, const char *file) {
    return try_scene(
        test_format("gravity: [0, 0, 0]\ndomain: {min: [-3, -3, -3], max: [3, 3, 3]}\ngroups: {a: "
                    "{solver: %s, radius: 0.05, sources: [{%s, file: '%s', color: mesh}]}}",
                    solver, keys, file));
}

static void check_color(particles p, uint32_t i, const double expected[3], double tolerance) {
    const uint32_t *colors = silt_snapshot_field(p.snapshot, "color");
    REQUIRE(colors && colors[i] >> 24 == 1);
    for (int k = 0; k < 3; k++) {
        NEAR((colors[i] >> (16 - 8 * k) & 255) / 255.0, fmin(fmax(expected[k], 0), 1), tolerance);
    }
}

TEST(mesh_colors, a_fill_takes_the_nearest_vertex_colours) {
    OK(try_source("vfx", "fill: mesh, rotation: [0, 0, 90], scale: 2, position: [1, 0, 0]",
                  cube(true, "", "")));
    particles p = read_particles();
    REQUIRE(p.count == 8000);
    for (uint32_t i = 0; i < p.count; i++) {
        double own[3] = {p.x[i][1] / 2, (1 - p.x[i][0]) / 2, p.x[i][2] / 2};
        for (int k = 0; k < 3; k++) {
            if (0.5 - fabs(own[k] - 0.5) <
                0.9 * (0.5 - fmax(fabs(own[(k + 1) % 3] - 0.5), fabs(own[(k + 2) % 3] - 0.5)))) {
                own[k] = round(own[k]);
                check_color(p, i, own, 0.003);
                break;
            }
        }
    }
    REFUSED(try_source("vfx", "fill: mesh", cube(false, "", "")), SILT_ERROR_INPUT, "no colours");
    REFUSED(
        try_scene("groups: {a: {solver: soft, radius: 0.2, sources: [{fill: box, color: mesh}]}}"),
        SILT_ERROR_INPUT, "that is a mesh");
}

// The top has a texture of four colours, and the rest a plain material.
static void check_faces(double margin) {
    static const double quarters[4][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}};
    particles p = read_particles();
    int seen[2] = {0};
    for (uint32_t i = 0; i < p.count; i++) {
        const float *x = p.x[i];
        double across[2] = {fabs(x[0] - 0.5), fabs(x[2] - 0.5)};
        if (x[1] > 0.9 && fmax(across[0], across[1]) < 0.4 && fmin(across[0], across[1]) > margin) {
            check_color(p, i, quarters[(x[0] > 0.5) + 2 * (x[2] > 0.5)], 0);
            seen[0]++;
        } else if (x[1] < 0.4) {
            check_color(p, i, (double[]){0.2, 0.4, 0.6}, 1e-6);
            seen[1]++;
        }
    }
    CHECK(seen[0] > 10 && seen[1] > 10, "%d and %d were seen", seen[0], seen[1]);
}

static const char *painted_cube(void) {
    uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255};
    OK(silt_png_write(scratch_path("t.png"), pixels, 2, 2, true, &fx.error));
    write_scratch("m.mtl", "newmtl top\nKd 0.5\nmap_Kd t.png\nnewmtl rest\nKd .2 0.4 0.6\n");
    return cube(false, "usemtl top", "usemtl rest");
}

GPU_TEST(mesh_colors, fills_and_emitters_take_textures_and_materials) {
    OK(try_source("vfx", "fill: mesh", painted_cube()));
    check_faces(0);
    OK(try_source("vfx", "emit: mesh, bursts: [{count: 600}]", painted_cube()));
    step(1, 1e-3);
    check_faces(1e-5);
}

VALIDATION_TEST(physics, liquids_and_deforming_emitters_take_a_meshs_colours) {
    OK(try_source("sph", "emit: mesh, speed: 0.1, bursts: [{count: 400}]", painted_cube()));
    step(1, 1e-3);
    check_faces(0.01);
    const char *text = read_whole_file(painted_cube(), NULL);
    write_scratch("m_1.obj", text);
    write_scratch("m_2.obj", text);
    OK(try_source("vfx", "emit: mesh, bursts: [{count: 600}]", scratch_path("m_%d.obj")));
    step(1, 1e-3);
    check_faces(1e-5);
}

// Its factor of 0.5 and its vertices' 0.5 are linear, and make 0.25, which is 0.537 in sRGB.
TEST(mesh_colors, gltf_colours_are_linear_and_multiply) {
    const float data[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0.5F, 1, 0, 0.5F, 1, 0, 0.5F, 1, 0};
    write_bytes("a.bin", data, sizeof data);
    char *text = test_format(
        "%s", "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': "
              "[{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'COLOR_0': "
              "1}, 'material': 0}]}], 'materials': [{'pbrMetallicRoughness': {'baseColorFactor': "
              "[0.5, 1, 1, 1]}}], 'buffers': [{'uri': 'a.bin', 'byteLength': 72}], 'bufferViews': "
              "[{'buffer': 0, 'byteLength': 72}], 'accessors': [{'bufferView': 0, 'componentType': "
              "5126, 'count': 3, 'type': 'VEC3'}, {'bufferView': 0, 'byteOffset': 36, "
              "'componentType': 5126, 'count': 3, 'type': 'VEC3'}]}");
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    silt_mesh *mesh = silt_mesh_load(write_scratch("a.gltf", text), &fx.error);
    uint32_t color = 0;
    OK(mesh && silt_mesh_get_colors(mesh, (const float[]){0.2F, 0.2F, 1}, 1, &color, &fx.error));
    silt_mesh_destroy(mesh);
    CHECK(color == 0x189ff00, "%x", color);
}
#endif
