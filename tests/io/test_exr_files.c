// Writing EXR files from layers that the test makes up.
#include "tests/support/command.h"
#include "tests/support/exr_picture.h"

#ifdef SILT_HAVE_OPENEXR
enum { ACROSS = 33, DOWN = 20, PIXELS = ACROSS * DOWN };

static silt_view view;

static silt_layers *open_layers(int dimensions, uint32_t passes) {
    load_scene(test_format("dimensions: %d\ngroups: {sand: {solver: vfx}}\n"
                           "colliders: {ball: {shape: sphere}}",
                           dimensions));
    view = silt_view_defaults();
    view.width = ACROSS;
    view.height = DOWN;
    silt_layers *layers = silt_layers_create(ACROSS, DOWN, passes, &fx.error);
    OK(layers);
    for (int i = 0; i < 4 * PIXELS; i++) {
        layers->color[i] = (float)exp2(test_random(-10, 10));
    }
    return layers;
}

static exr_picture write_and_read(const silt_layers *layers) {
    OK(silt_exr_write(scratch_path("a/b.exr"), fx.world, &view, layers, &fx.error));
    return read_exr("a/b.exr");
}

TEST(exr_files, every_channel_has_its_name_type_and_values) {
    silt_layers *layers = open_layers(3, SILT_ALL_PASSES);
    for (uint32_t i = 1; i < PIXELS; i++) {
        layers->depth[i] = (float)test_random(0.01, 1000);
        layers->id[i] = UINT32_MAX - i;
        layers->object[i] = 5000 + i;
        for (uint32_t c = 0; c < 3; c++) {
            layers->normal[3 * i + c] = (float)test_random(-1, 1);
            layers->motion[2 * i + c % 2] = (float)test_random(-300, 300);
        }
    }
    memcpy(layers->color, (float[]){NAN, INFINITY, 1e9F, 0}, sizeof(float[4]));
    exr_picture file = write_and_read(layers);
    REQUIRE(file.width == ACROSS && file.height == DOWN);
    CHECK(strcmp(file.layout, "A:h B:h G:h N.X:h N.Y:h N.Z:h R:h Vector.W:h Vector.X:h Vector.Y:h "
                              "Vector.Z:h Z:f forward.u:f forward.v:f id.X:u objectId.X:f ") == 0,
          "%s", file.layout);
    REQUIRE(plane_of(&file, "R")[0] == 0 && plane_of(&file, "G")[0] == 65504 &&
            plane_of(&file, "B")[0] == 65504 && plane_of(&file, "Z")[0] == 1e10);
    for (size_t i = 1; i < PIXELS; i++) {
        for (size_t c = 0; c < 4; c++) {
            float color = layers->color[4 * i + c];
            float motion = layers->motion[2 * i + c % 2];
            NEAR(plane_of(&file, (char[]){"RGBA"[c], 0})[i], color, color / 2048);
            NEAR(plane_of(&file, (char[]){'N', '.', "XYZ"[c % 3], 0})[i],
                 layers->normal[3 * i + c % 3], 1.0 / 4096);
            NEAR(plane_of(&file, c % 2 ? "forward.v" : "forward.u")[i], motion, 0);
            NEAR(plane_of(&file, test_format("Vector.%c", "XYZW"[c]))[i], -motion,
                 fabsf(motion) / 2048);
        }
        NEAR(plane_of(&file, "Z")[i], layers->depth[i], 0);
        NEAR(plane_of(&file, "id.X")[i], layers->id[i], 0);
        NEAR(plane_of(&file, "objectId.X")[i], layers->object[i], 0);
    }
    REQUIRE(strcmp(attribute_of(&file, "siltObjects", "string"), "1 sand\n2 ball\n") == 0);
    silt_free(layers);
}

static void check_transform(const exr_picture *file, const char *name, const double point[3],
                            const double *expected, int count) {
    const float(*matrix)[4] = attribute_of(file, name, "m44f");
    double moved[4];
    for (int c = 0; c < 4; c++) {
        moved[c] = point[0] * matrix[0][c] + point[1] * matrix[1][c] + point[2] * matrix[2][c] +
                   matrix[3][c];
    }
    for (int c = 0; c < count; c++) {
        NEAR(moved[c] / moved[3], expected[c], 1e-6);
    }
}

// The camera looks along -x, so the point is 1 m to its right, 2 m up and 4 m ahead.
TEST(exr_files, the_header_has_the_camera_and_the_exact_frame_rate) {
    silt_layers *layers = open_layers(3, 0);
    const double point[3] = {1, 4, 2};
    view.fit = false;
    memcpy(view.position, (float[]){5, 2, 3}, sizeof view.position);
    memcpy(view.target, (float[]){0, 2, 3}, sizeof view.target);
    view.fov = 90;
    view.span = 10;
    view.shutter = 0.5F;
    static const int32_t rates[][2] = {
        {24, 1}, {24000, 1001}, {30000, 1001}, {60000, 1001}, {25, 2}};
    for (size_t i = 0; i < SILT_COUNT(rates); i++) {
        view.fps = (float)((double)rates[i][0] / rates[i][1]);
        view.orthographic = i % 2;
        exr_picture file = write_and_read(layers);
        REQUIRE(strcmp(file.layout, "A:h B:h G:h R:h ") == 0);
        REQUIRE(memcmp(attribute_of(&file, "framesPerSecond", "rational"), rates[i], 8) == 0);
        NEAR(*(const float *)attribute_of(&file, "expTime", "float"), 0.5 / view.fps, 1e-8);
        double high = view.orthographic ? 10 : 8;
        check_transform(&file, "worldToCamera", point, (double[]){1, 2, 4}, 3);
        check_transform(&file, "worldToNDC", point,
                        (double[]){0.5 + 1 / (high * ACROSS / DOWN), 0.5 - 2 / high}, 2);
    }
    silt_free(layers);

    // The unit square is fitted.
    layers = open_layers(2, SILT_PASS_DEPTH);
    exr_picture file = write_and_read(layers);
    check_transform(&file, "worldToNDC", (double[]){1, 1, 0},
                    (double[]){0.5 + 0.5 * DOWN / ACROSS, 0}, 2);
    REQUIRE(plane_of(&file, "Z")[0] == 0);
    silt_free(layers);
}

TEST(exr_files, a_recorder_writes_the_same_bytes_and_a_part_is_not_whole) {
    const uint32_t some = SILT_PASS_NORMAL | SILT_PASS_ID;
    silt_layers *layers = open_layers(3, some);
    view.transparent = true;
    write_and_read(layers);
    silt_recorder *recorder = silt_recorder_create_exr(fx.device, ACROSS, DOWN, some, &fx.error);
    const char *path = scratch_path("c.exr");
    OK(recorder && silt_recorder_add_layers(recorder, fx.world, &view, layers, path, &fx.error));
    layers->color[0] = 7;
    OK(silt_recorder_finish(recorder, &fx.error));
    REQUIRE(same_files("a/b.exr", "c.exr"));

    int width = 0;
    int height = 0;
    bool transparent = false;
    uint32_t passes = 0;
    REQUIRE(silt_exr_is_whole(path, &width, &height, &transparent, &passes));
    REQUIRE(width == ACROSS && height == DOWN && transparent && passes == some);
    size_t size = 0;
    const char *bytes = read_whole_file(path, &size);
    for (size_t gone = 1; gone <= size; gone += 1 + gone / 4) {
        REQUIRE(!silt_exr_is_whole(write_bytes("part.exr", bytes, size - gone), &width, &height,
                                   &transparent, &passes));
    }

    OK(silt_recorder_add_layers(recorder, fx.world, &view, layers, scratch_path("c.exr/d.exr"),
                                &fx.error));
    REFUSED(silt_recorder_finish(recorder, &fx.error), SILT_ERROR_FILE, "cannot write");
    REFUSED(silt_recorder_add_pixels(recorder, (const uint8_t *)bytes, true, path, &fx.error),
            SILT_ERROR_INPUT, "takes layers");
    layers->normal = NULL;
    REFUSED(silt_recorder_add_layers(recorder, fx.world, &view, layers, path, &fx.error),
            SILT_ERROR_INPUT, "lack one of the recorder's passes");
    view.width++;
    REFUSED(silt_recorder_add(recorder, fx.world, &view, path, &fx.error), SILT_ERROR_INPUT,
            "the view is 34 x 20");
    REFUSED(silt_layers_create(0, 1, 0, &fx.error), SILT_ERROR_LIMIT, "1 to 16384");
    REFUSED(silt_layers_create(1, 1, 16, &fx.error), SILT_ERROR_INPUT, "no such pass");
    silt_recorder_destroy(recorder);
    silt_free(layers);
}
#else
TEST(exr_files, recording_says_that_openexr_is_missing) {
    write_scratch("s.yaml", "groups: {a: {solver: vfx}}");
    SILT(1, "record", "s.yaml", "-o", "shot", "--format", "exr");
    CONTAINS(output, "libopenexr-dev");
    REQUIRE(!exists("shot"));
}
#endif
