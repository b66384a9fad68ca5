// Mesh files: whole, cut short at every byte, and as real programs export them.
#include "tests/support/harness.h"

#include <stdlib.h>

#ifdef SILT_HAVE_ASSIMP

// Assimp leaks when it gives up on a broken FBX file or glTF buffer.
SILT_API const char *__lsan_default_suppressions(void); // NOLINT(bugprone-reserved-identifier)
const char *__lsan_default_suppressions(void) {         // NOLINT(bugprone-reserved-identifier)
    return "leak:libassimp.so\n";
}

typedef struct bytes {
    const char *data;
    size_t size;
} bytes;

// A tetrahedron with its right angle at the origin, and sides of 1 along the axes.
#define TETRAHEDRON_AREA (1.5 + sqrt(0.75))
static const float CORNERS[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const uint32_t FACES[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};

#define OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
#define PLY_VERTEX "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACE "element face 4\nproperty list uchar uint vertex_indices\n"
#define PLY_VERTICES "0 0 0\n1 0 0\n0 1 0\n0 0 1\n"
#define PLY_FACES "3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n"

// Both put one copy at x = 5, and one twice the size at y = -3.
#define GLTF                                                                                       \
    "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0, 1]}],"         \
    "\"nodes\": [{\"mesh\": 0, \"translation\": [5, 0, 0]},"                                       \
    "{\"children\": [2], \"scale\": [2, 2, 2]}, {\"mesh\": 0, \"translation\": [0, -1.5, 0]}],"    \
    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 1}]}],"       \
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 4, "                  \
    "\"type\": \"VEC3\"}, {\"bufferView\": 0, \"byteOffset\": 48, \"componentType\": 5125, "       \
    "\"count\": 12, \"type\": \"SCALAR\"}],"                                                       \
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 96}], \"buffers\": [{%s\"byteLength\": "    \
    "96}]}"
#define FBX                                                                                        \
    "; FBX 7.4.0 project file {\nFBXHeaderExtension: {\n FBXVersion: 7400\n}\nObjects: {\n"        \
    " Geometry: 1, \"Geometry::{\", \"Mesh\" {\n"                                                  \
    "  Vertices: *12 {\n a: 0,0,0,1,0,0,0,1,0,0,0,1\n }\n"                                         \
    "  PolygonVertexIndex: *12 {\n a: 0,2,-2,0,1,-4,0,3,-3,1,2,-4\n }\n }\n"                       \
    " Model: 2, \"Model::a\", \"Mesh\" {\n Version: 232\n Properties70: {\n"                       \
    "  P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",5,0,0\n }\n }\n"                   \
    " Model: 3, \"Model::b\", \"Mesh\" {\n Version: 232\n Properties70: {\n"                       \
    "  P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,-3,0\n"                          \
    "  P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",2,2,2\n }\n }\n}\n"                        \
    "Connections: {\n C: \"OO\",2,0\n C: \"OO\",1,2\n C: \"OO\",3,0\n C: \"OO\",1,3\n}\n"

static bytes text(const char *string) {
    return (bytes){string, strlen(string)};
}

static bytes joined(bytes first, const void *more, size_t size) {
    char *data = test_alloc(first.size + size, 1);
    memcpy(data, first.data, first.size);
    memcpy(data + first.size, more, size);
    return (bytes){data, first.size + size};
}

static const char *save(const char *path, bytes content) {
    return write_bytes(strrchr(path, '/') + 1, content.data, content.size);
}

static silt_mesh_info load(const char *path) {
    silt_mesh *mesh = silt_mesh_load(path, &fx.error);
    OK(mesh);
    silt_mesh_info info = *silt_mesh_get_info(mesh);
    silt_mesh_destroy(mesh);
    return info;
}

// Cuts `part` short at each byte. Then `path` is refused, unless all that was lost was padding.
static void check_cuts(const char *path, const char *part, bytes whole, silt_mesh_info expected) {
    for (size_t size = 0; size < whole.size; size++) {
        save(part, (bytes){whole.data, size});
        silt_mesh *mesh = silt_mesh_load(path, &fx.error);
        if (mesh) {
            const silt_mesh_info *info = silt_mesh_get_info(mesh);
            CHECK(info->area == expected.area && info->triangles == expected.triangles,
                  "%s loads wrongly from %zu of %zu bytes", path, size, whole.size);
        } else {
            REQUIRE(fx.error.code == SILT_ERROR_INPUT);
            CONTAINS(fx.error.message, path);
        }
        silt_mesh_destroy(mesh);
    }
}

static void check_tetrahedron(const char *name, bytes content) {
    const char *path = save(scratch_path(name), content);
    silt_mesh_info info = load(path);
    NEAR(info.area, TETRAHEDRON_AREA, 1e-5);
    REQUIRE(info.triangles == 4 && info.closed && info.max[2] == 1);
    check_cuts(path, path, content, info);
}

static void check_pair(const char *path, const char *part, bytes content) {
    save(part, content);
    silt_mesh_info info = load(path);
    NEAR(info.area, 5 * TETRAHEDRON_AREA, 1e-5);
    REQUIRE(info.closed && info.max[0] == 6 && info.min[1] == -3 && info.max[2] == 2);
    check_cuts(path, part, content, info);
}

TEST(meshes, obj_keeps_concave_faces_and_ignores_lines_and_materials) {
    silt_mesh_info info = load(write_scratch(
        "L.OBJ", "mtllib absent.mtl\r\nusemtl red\r\nv 0 0 0\r\nv 3 0 0\r\nv 3 1 0\r\nv 1 1 0\r\n"
                 "v 1 3 0\r\nv 0 3 0\r\nv 9 9 9\r\nl 1 7\r\np 7\r\nf 2 3 4 5 \\\r\n6 1"));
    REQUIRE(info.area == 5 && info.triangles == 4 && info.max[0] == 3 && !info.closed);
}

TEST(meshes, obj_loses_no_line_to_a_mark_an_indent_a_comment_or_a_bare_point) {
    silt_mesh_info info = load(write_scratch(
        "a.obj",
        "\xef\xbb\xbfv 0 0 0\n# C:\\models\\\nv 1 .0 0\n  v .5 1 0\n\tf 1 2 3\n# end\\\n"));
    REQUIRE(info.area == 0.5);
}

TEST(meshes, obj_opens_whatever_its_material_file_holds) {
    const char *material = write_scratch("a.mtl", "newmtl red\nKd red green blue\n");
    REQUIRE(load(write_scratch("a.obj", test_format("mtllib %s\n" OBJ, material))).closed);
}

// One that is cut between lines is simply a smaller file.
TEST(meshes, obj_cut_within_a_line_is_refused) {
    static const char *const ends[] = {"f",           "f 1 2",           "v 1 2",       "f 1 2 -",
                                       "f 1/1 2/1 3", "f 1//1 2//1 3//", "f 1 2 3 \\\n"};
    for (size_t i = 0; i < SILT_COUNT(ends); i++) {
        const char *path = write_scratch("a.obj", test_format(OBJ "%s", ends[i]));
        REFUSED(silt_mesh_load(path, &fx.error), SILT_ERROR_INPUT, "a.obj: the file is truncated");
    }
    const char *path = save(scratch_path("a.obj"), (bytes){OBJ "\0" OBJ, 2 * strlen(OBJ) + 1});
    REFUSED(silt_mesh_load(path, &fx.error), SILT_ERROR_INPUT, "plain text");
    for (size_t size = 0; size <= strlen(OBJ); size++) {
        silt_mesh *mesh = silt_mesh_load(save(path, (bytes){OBJ, size}), &fx.error);
        REQUIRE(!mesh || OBJ[size] == '\n' || OBJ[size - 1] == '\n');
        silt_mesh_destroy(mesh);
    }
}

TEST(meshes, stl_is_whole_or_refused) {
    const char *ascii = "solid a\n";
    bytes binary = joined(text(test_format("%-80s", "solid, but binary")), &(uint32_t){4}, 4);
    for (int f = 0; f < 4; f++) {
        ascii = test_format("%sfacet normal 0 0 0\nouter loop\n", ascii);
        binary = joined(binary, CORNERS[0], 12);
        for (int k = 0; k < 3; k++) {
            const float *p = CORNERS[FACES[f][k]];
            ascii = test_format("%svertex %g %g %g\n", ascii, p[0], p[1], p[2]);
            binary = joined(binary, p, 12);
        }
        ascii = test_format("%sendloop\nendfacet\n", ascii);
        binary = joined(binary, "\0", 2);
    }
    check_tetrahedron("ascii.stl", text(test_format("%sendsolid a\n", ascii)));
    check_tetrahedron("padded.stl", joined(binary, "\0\0", 3));
    const char *cut = write_bytes("cut.stl", binary.data, binary.size - 1);
    REFUSED(silt_mesh_load(cut, &fx.error), SILT_ERROR_INPUT, "fewer triangles");
}

TEST(meshes, ply_is_whole_or_refused) {
    check_tetrahedron("a.ply", text("ply\nformat ascii 1.0\n" PLY_VERTEX PLY_FACE
                                    "end_header\n" PLY_VERTICES PLY_FACES));
    check_tetrahedron("faces_first.ply", text("ply\nformat ascii 1.0\n" PLY_FACE PLY_VERTEX
                                              "end_header\n" PLY_FACES PLY_VERTICES));
    bytes binary =
        text("ply\nformat binary_little_endian 1.0\n" PLY_VERTEX PLY_FACE "end_header\n");
    size_t body = binary.size;
    binary = joined(binary, CORNERS, sizeof CORNERS);
    for (int f = 0; f < 4; f++) {
        binary = joined(joined(binary, "\3", 1), FACES[f], sizeof FACES[f]);
    }
    check_tetrahedron("binary.ply", binary);
    // A first byte that looks like a line ending.
    for (const char *first = "\n\r "; *first; first++) {
        bytes changed = joined((bytes){binary.data, body}, first, 1);
        changed = joined(changed, &binary.data[body + 1], binary.size - body - 1);
        NEAR(load(save(scratch_path("b.ply"), changed)).area, TETRAHEDRON_AREA, 1e-5);
    }
}

TEST(meshes, gltf_is_placed_by_its_nodes_and_whole_or_refused) {
    bytes buffer = joined((bytes){(const char *)CORNERS, sizeof CORNERS}, FACES, sizeof FACES);
    const char *json = test_format(GLTF, "\"uri\": \"a.bin\", ");
    const char *path = write_scratch("a.gltf", json);
    REFUSED(silt_mesh_load(path, &fx.error), SILT_ERROR_INPUT, "a.bin");
    check_pair(path, scratch_path("a.bin"), buffer);
    save(scratch_path("a.bin"), buffer);
    check_pair(path, path, text(json));

    json = test_format(GLTF "   ", "");
    uint32_t length = (uint32_t)strlen(json) / 4 * 4;
    bytes glb = joined(text("glTF"), (uint32_t[]){2, 28 + length + 96, length}, 12);
    glb = joined(joined(joined(glb, "JSON", 4), json, length), &(uint32_t){96}, 4);
    path = scratch_path("a.glb");
    check_pair(path, path, joined(joined(glb, "BIN", 4), buffer.data, buffer.size));
}

// A binary FBX record. `size` is that of its children.
static bytes record(bytes file, size_t width, const char *name, uint64_t count, bytes values,
                    size_t size) {
    uint64_t head[3] = {file.size + 3 * width + 1 + strlen(name) + values.size + size, count,
                        values.size};
    for (int i = 0; i < 3; i++) {
        file = joined(file, &head[i], width);
    }
    file = joined(joined(file, &(uint8_t){(uint8_t)strlen(name)}, 1), name, strlen(name));
    return joined(file, values.data, values.size);
}

#define LITERAL(string) ((bytes){string, sizeof(string) - 1})
#define ID(byte) "L" byte "\0\0\0\0\0\0\0"

// A first pass finds the sizes that the second writes.
static bytes binary_fbx(uint32_t version) {
    static const double vertices[12] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    static const int32_t indices[12] = {0, 2, -2, 0, 1, -4, 0, 3, -3, 1, 2, -4};
    const struct {
        const char *name; // NULL closes the last one that has children
        uint64_t count;
        bytes values;
        bool children;
    } records[] = {
        {"FBXHeaderExtension", 0, LITERAL(""), true},
        {"FBXVersion", 1, joined(text("I"), &version, 4), false},
        {0},
        {"Objects", 0, LITERAL(""), true},
        {"Geometry", 3, LITERAL(ID("\1") "S\1\0\0\0gS\4\0\0\0Mesh"), true},
        {"Vertices", 1, joined(LITERAL("d\14\0\0\0\0\0\0\0\140\0\0\0"), vertices, 96), false},
        {"PolygonVertexIndex", 1, joined(LITERAL("i\14\0\0\0\0\0\0\0\60\0\0\0"), indices, 48),
         false},
        {0},
        {"Model", 3, LITERAL(ID("\2") "S\1\0\0\0mS\4\0\0\0Mesh"), true},
        {"Version", 1, LITERAL("I\350\0\0\0"), false},
        {0},
        {0},
        {"Connections", 0, LITERAL(""), true},
        {"C", 3, LITERAL("S\2\0\0\0OO" ID("\2") ID("\0")), false},
        {"C", 3, LITERAL("S\2\0\0\0OO" ID("\1") ID("\2")), false},
        {0},
    };
    static const char zeros[200];
    size_t width = version < 7500 ? 4 : 8, sizes[SILT_COUNT(records)] = {0};
    bytes file = {0};
    for (int pass = 0; pass < 2; pass++) {
        size_t open[4] = {0}, starts[4] = {0}, depth = 0;
        file = joined(LITERAL("Kaydara FBX Binary  \0\32\0"), &version, 4);
        for (size_t i = 0; i < SILT_COUNT(records); i++) {
            if (records[i].name) {
                file = record(file, width, records[i].name, records[i].count, records[i].values,
                              sizes[i]);
                open[depth] = i;
                starts[depth] = file.size;
                depth += records[i].children;
            } else {
                file = joined(file, zeros, 3 * width + 1);
                depth--;
                sizes[open[depth]] = file.size - starts[depth];
            }
        }
    }
    return joined(file, zeros, sizeof zeros);
}

TEST(meshes, fbx_is_placed_by_its_nodes_and_whole_or_refused) {
    const char *path = scratch_path("ascii.fbx");
    check_pair(path, path, text(FBX));
    check_tetrahedron("narrow.fbx", binary_fbx(7400));
    check_tetrahedron("wide.fbx", binary_fbx(7500));
}

TEST(meshes, fbx_keeps_its_own_axes_and_unit_under_any_assimp) {
    static const char settings[] = "GlobalSettings: {\n Version: 1000\n Properties70: {\n"
                                   "  P: \"UpAxis\", \"int\", \"Integer\", \"\",%d\n"
                                   "  P: \"UpAxisSign\", \"int\", \"Integer\", \"\",%d\n"
                                   "  P: \"FrontAxis\", \"int\", \"Integer\", \"\",%d\n"
                                   "  P: \"CoordAxis\", \"int\", \"Integer\", \"\",%d\n"
                                   "  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",%d\n"
                                   " }\n}\n";
    for (int i = 0; i < 12; i++) {
        int up = i % 3;
        const char *file =
            test_format(settings, up, i % 2 ? -1 : 1, (up + 1) % 3, (up + 2) % 3, i < 6 ? 1 : 100);
        silt_mesh_info info = load(write_scratch("a.fbx", test_format(FBX "%s", file)));
        CHECK(info.min[0] == 0 && info.min[1] == -3 && info.min[2] == 0 && info.max[0] == 6 &&
                  info.max[1] == 1 && info.max[2] == 2,
              "it was turned or scaled by %s", file);
    }
}

TEST(meshes, files_that_hold_no_mesh_are_refused_by_name) {
    static const char *const extensions[] = {"obj", "stl", "ply", "gltf", "glb", "fbx"};
    char noise[1000];
    for (size_t i = 0; i < sizeof noise; i++) {
        noise[i] = (char)(int)test_random(-128, 127);
    }
    for (size_t i = 0; i < SILT_COUNT(extensions); i++) {
        const char *path = scratch_path(test_format("a.%s", extensions[i]));
        REFUSED(silt_mesh_load(path, &fx.error), SILT_ERROR_INPUT, path);
        CONTAINS(fx.error.message, "No such file");
        REFUSED(silt_mesh_load(save(path, text("")), &fx.error), SILT_ERROR_INPUT, "is empty");
        save(path, text("Dear reader,\nthis is a letter and not a model.\n"));
        REFUSED(silt_mesh_load(path, &fx.error), SILT_ERROR_INPUT, path);
        save(path, (bytes){noise, sizeof noise});
        REFUSED(silt_mesh_load(path, &fx.error), SILT_ERROR_INPUT, path);
    }
    static const char *const cases[][3] = {
        {"a.txt", OBJ, "a.txt: a mesh file's name must end in .obj"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n", "a.obj: the mesh has no faces"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "a.obj: the mesh has no area"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "not finite"},
        {"a.obj", OBJ "f 1 2 9\n", "out of range"},
        {"a.ply", "ply\nformat ascii 1.0\n" PLY_VERTEX "end_header\n" PLY_VERTICES, "no faces"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex many\n", "'element vertex many'"},
        {"a.ply",
         "ply\nformat ascii 1.0\n" PLY_VERTEX PLY_FACE "end_header\n" PLY_VERTICES
         "3 0 1 9\n" PLY_FACES,
         "uses vertex 9"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(silt_mesh_load(write_scratch(cases[i][0], cases[i][1]), &fx.error),
                SILT_ERROR_INPUT, cases[i][2]);
    }
    REFUSED(silt_mesh_load(NULL, &fx.error), SILT_ERROR_INPUT, "path");
    REQUIRE(!silt_mesh_load("absent.obj", NULL));
}

// A row starts with the file's name and ends: triangles, area, six bounds, watertight.
static void check_manifest_row(const char *folder, char *row) {
    bool watertight = strstr(strrchr(row, ','), "yes");
    double values[8];
    for (int i = 7; i >= 0; i--) {
        *strrchr(row, ',') = '\0';
        values[i] = strtod(strrchr(row, ',') + 1, NULL);
    }
    *strchr(row, ',') = '\0';
    silt_mesh_info info = load(test_format("%s/%s", folder, row));
    CHECK(info.triangles == values[0] && fabs(info.area / values[1] - 1) < 1e-3,
          "%s has %u triangles and area %g", row, info.triangles, info.area);
    CHECK(info.closed || !watertight, "%s is not closed", row);
    for (int axis = 0; axis < 3; axis++) {
        NEAR(info.min[axis], values[2 + axis], 1e-6 * (1 + fabs(values[2 + axis])));
        NEAR(info.max[axis], values[5 + axis], 1e-6 * (1 + fabs(values[5 + axis])));
    }
}

TEST(meshes, exported_files_match_their_manifest) {
    const char *folder = "../shared/meshes";
    char *manifest = read_whole_file(test_format("%s/MANIFEST.csv", folder), NULL);
    if (!manifest) {
        fixture_close();
        cr_skip_test("there is no ../shared/meshes");
    }
    int rows = 0;
    strtok(manifest, "\r\n");
    for (char *row; (row = strtok(NULL, "\r\n")); rows++) {
        check_manifest_row(folder, row);
    }
    REQUIRE(rows > 0);
}
#else
TEST(meshes, loading_says_that_assimp_is_missing) {
    REFUSED(silt_mesh_load(write_scratch("a.obj", "v 0 0 0\n"), &fx.error), SILT_ERROR_UNSUPPORTED,
            "libassimp-dev");
}
#endif
