#include "readers.h"

#include "base/error.h"

#include <float.h>
#include <stdlib.h>

static void write_file(const fuzz_context *context, const char *name, const void *data, size_t size,
                       char path[SILT_PATH_MAX]) {
    snprintf(path, SILT_PATH_MAX, "%s/%s", context->directory, name);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0) {
        abort();
    }
}

static silt_scene *load(const fuzz_context *context, const char *path, silt_error *error) {
    silt_scene_desc desc = silt_scene_defaults();
    desc.path = path;
    desc.max_particles = desc.max_triangles = 5000; // so that every input is quick
    return silt_scene_load(&desc, context->registry, error);
}

static bool read_scene(const fuzz_context *context, const void *data, size_t size,
                       silt_error *error) {
    char path[SILT_PATH_MAX];
    write_file(context, "scene.yaml", data, size, path);
    silt_scene *scene = load(context, path, error);
    bool taken = scene != NULL;
    if (taken) {
        silt_scene_view_at(scene, 0.5);
    }
    silt_scene_destroy(scene);
    return taken;
}

// A checksum would stop nearly every input, so the state behind it is tried by itself too.
static bool read_checkpoint(fuzz_context *context, const uint8_t *data, size_t size,
                            silt_error *error) {
    enum { HEADER = 32 };
    if (!context->world) {
        silt_scene *scene = load(context, "tests/released/scene.yaml", error);
        context->world = scene ? silt_scene_create_world(scene, context->device, error) : NULL;
        silt_scene_destroy(scene);
    }
    if (!context->world) {
        fprintf(stderr, "%s\n", error->message);
        abort();
    }
    char path[SILT_PATH_MAX];
    write_file(context, "state.silt", data, size, path);
    return silt_checkpoint_read(context->world, path, NULL, NULL, error) ||
           (size >= HEADER &&
            silt_world_restore(context->world, data + HEADER, size - HEADER, NULL, NULL, error));
}

static bool read_source(const fuzz_context *context, const char *name, const char *keys,
                        const void *data, size_t size, silt_error *error) {
    char path[SILT_PATH_MAX];
    char scene[120];
    write_file(context, name, data, size, path);
    snprintf(scene, sizeof scene, "groups: {a: {solver: sph, sources: [{file: %s, %s}]}}", name,
             keys);
    return read_scene(context, scene, strlen(scene), error);
}

static bool read_field(const fuzz_context *context, const void *data, size_t size,
                       silt_error *error) {
    static const char scene[] = "groups: {a: {solver: vfx}}\nforces: [{type: field, file: f.fga}]";
    char path[SILT_PATH_MAX];
    write_file(context, "f.fga", data, size, path);
    return read_scene(context, scene, strlen(scene), error);
}

// Whatever its materials are, a mesh opens.
static bool read_materials(const fuzz_context *context, const void *data, size_t size,
                           silt_error *error) {
    static const char obj[] =
        "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 1\nusemtl skin\nf 1/1 2/1 3/1\n";
    char path[SILT_PATH_MAX];
    write_file(context, "m.mtl", data, size, path);
    write_file(context, "m.obj", obj, strlen(obj), path);
    silt_mesh *mesh = silt_mesh_load(path, error);
    if (!mesh && error->code != SILT_ERROR_UNSUPPORTED) {
        abort();
    }
    bool has_image = !mesh || silt_mesh_get_info(mesh)->image.file;
    silt_mesh_destroy(mesh);
    return has_image || silt_fail(error, SILT_ERROR_INPUT, "it names no image");
}

// Whatever is taken is light: finite, and not negative.
static bool read_environment(const fuzz_context *context, const void *data, size_t size,
                             silt_error *error) {
    char path[SILT_PATH_MAX];
    int width = 0;
    int height = 0;
    write_file(context, "sky.hdr", data, size, path);
    float *pixels = silt_hdr_image_load(path, &width, &height, error);
    bool taken = pixels != NULL;
    for (size_t i = 0; taken && i < (size_t)width * (size_t)height * 3; i++) {
        if (!(pixels[i] >= 0 && pixels[i] <= FLT_MAX)) {
            abort();
        }
    }
    silt_free(pixels);
    return taken;
}

// The poses of a glTF file's first animation. A damaged FBX file can crash Assimp before silt sees
// it.
static bool read_rig(const fuzz_context *context, const uint8_t *data, size_t size,
                     silt_error *error) {
    char path[SILT_PATH_MAX];
    write_file(context, "rig.gltf", data, size, path);
    silt_mesh *mesh = silt_mesh_load_animation(path, "0", 2.5, false, error);
    bool taken = mesh != NULL;
    silt_mesh_destroy(mesh);
    return taken;
}

bool fuzz_read(fuzz_context *context, fuzz_reader reader, const uint8_t *data, size_t size) {
    silt_error error = {0};
    bool taken = reader == FUZZ_SCENE ? read_scene(context, data, size, &error)
                 : reader == FUZZ_CSV ? read_source(context, "p.csv", "", data, size, &error)
                 : reader == FUZZ_PLY ? read_source(context, "p.ply", "", data, size, &error)
                 : reader == FUZZ_FGA ? read_field(context, data, size, &error)
                 : reader == FUZZ_HDR ? read_environment(context, data, size, &error)
                 : reader == FUZZ_RIG ? read_rig(context, data, size, &error)
                 : reader == FUZZ_MTL ? read_materials(context, data, size, &error)
                 : reader == FUZZ_IMAGE
                     ? read_source(context, "p.jpg", "fill: image, count: 50", data, size, &error)
                     : read_checkpoint(context, data, size, &error);
    if (!taken && (error.code == SILT_OK || error.code == SILT_ERROR_DEVICE || !error.message[0])) {
        fprintf(stderr, "refused with code %u: %s\n", error.code, error.message);
        abort();
    }
    return taken;
}
