// libsilt-io: scenes, particle files, statistics and PNG sequences. See docs/scenes.md.
// Numbers are read and written alike in every locale.
#ifndef SILT_IO_H
#define SILT_IO_H

#include <silt/mesh.h>
#include <silt/silt.h>

// A scene file, checked, with its particles generated. It needs no device.
typedef struct silt_scene silt_scene;

typedef struct silt_scene_desc {
    uint32_t size;
    const char *path;
    const char *const *overrides; // each "dotted.key=YAML", applied in order
    size_t override_count;
    bool allow_plugin; // let the file name a solver by path, and so run that code
    uint32_t count;    // if not 0, resize a benchmark scene to about this many particles
    silt_warn_fn *warn;
    void *user;
} silt_scene_desc;

static inline silt_scene_desc silt_scene_defaults(void) {
    silt_scene_desc desc = {sizeof desc, NULL, NULL, 0, false, 0, NULL, NULL};
    return desc;
}

// How `silt bench` runs a scene.
typedef struct silt_bench_plan {
    uint32_t count; // the particles that the scene is written for; 0 if it cannot be resized
    uint32_t warmup, frames;
    double energy_tolerance; // the relative change allowed; negative if it is not checked
} silt_bench_plan;

// Owned by the scene.
typedef struct silt_scene_info {
    const silt_world_desc *world;
    const silt_view *view;
    const silt_bench_plan *bench;
    double fps;
    uint32_t frames;
} silt_scene_info;

// The registry must outlive the scene.
SILT_API silt_scene *silt_scene_load(const silt_scene_desc *desc, silt_registry *registry,
                                     silt_error *error);
SILT_API void silt_scene_destroy(silt_scene *scene);
SILT_API const silt_scene_info *silt_scene_get_info(const silt_scene *scene);
// The view at this time, where the camera has keyframes. Owned by the scene until the next call.
SILT_API const silt_view *silt_scene_view_at(silt_scene *scene, double time);
// The files that it was read from, its own first. NULL past the last.
SILT_API const char *silt_scene_input(const silt_scene *scene, size_t index);
// A new world at frame 0. It does not refer to the scene.
SILT_API silt_world *silt_scene_create_world(const silt_scene *scene, silt_device *device,
                                             silt_error *error);
// Takes the present parameters of a world made from the scene, for later worlds and for saving. A
// group that has been given another solver is left out.
SILT_API bool silt_scene_tune(silt_scene *scene, const silt_world *world, silt_error *error);
// Writes the scene with its overrides and tuning, but without its comments. A view, if one is
// given, replaces its camera. Its paths stay relative, so the new file belongs beside the old.
SILT_API bool silt_scene_save(const silt_scene *scene, const silt_view *view, const char *path,
                              silt_error *error);

// Reads an OBJ, STL, PLY, glTF, GLB or FBX file, by its extension, as one mesh with every part in
// its place. Call it from one thread at a time. SILT_ERROR_UNSUPPORTED if built without Assimp.
SILT_API silt_mesh *silt_mesh_load(const char *path, silt_error *error);

#define SILT_PATH_MAX 4096

// Replaces the pattern's one %d or %0Nd with the frame number, and each %% with %.
SILT_API bool silt_frame_path(const char *pattern, uint32_t frame, char path[SILT_PATH_MAX],
                              silt_error *error);

// Whatever writes a file makes the directories above it. Particle files and PNGs appear whole or
// not at all.

// Whether the path's extension names a format that silt_export writes.
SILT_API bool silt_export_check(const char *path, silt_error *error);
SILT_API bool silt_export(silt_world *world, const char *path, silt_error *error);

// A CSV file with a row of statistics per frame, each flushed as it is added.
typedef struct silt_stats_file silt_stats_file;

SILT_API silt_stats_file *silt_stats_file_create(silt_world *world, const char *path,
                                                 silt_error *error);
SILT_API bool silt_stats_file_add(silt_stats_file *file, uint32_t frame, silt_error *error);
SILT_API void silt_stats_file_destroy(silt_stats_file *file);

// Writes pictures of a world as PNG files. Read-back overlaps the next frame, and worker threads
// encode, so a failure may be reported by a later call than the one that added its picture.
typedef struct silt_recorder silt_recorder;

SILT_API silt_recorder *silt_recorder_create(silt_device *device, int width, int height,
                                             silt_error *error);
SILT_API bool silt_recorder_add(silt_recorder *recorder, silt_world *world, const silt_view *view,
                                const char *path, silt_error *error);
// Waits until every picture added so far is written.
SILT_API bool silt_recorder_finish(silt_recorder *recorder, silt_error *error);
SILT_API void silt_recorder_destroy(silt_recorder *recorder); // finishes first

#endif
