// libsilt-io: scenes, particle files, statistics and pictures. See docs/scenes.md.
// Numbers are read and written alike in every locale.
#ifndef SILT_IO_H
#define SILT_IO_H

#include <silt/mesh.h>
#include <silt/silt.h>
#include <silt/timeline.h>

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
    // Of the whole scene. Lower them for files that you do not trust.
    uint32_t max_particles, max_triangles;
    silt_device *device; // if given, a group that it cannot hold is refused before it is made

    // For a program that keeps its own assets. Each is optional, is given `user`, and stops the
    // load by failing. `on_input` hears of each file that the scene names, and may still put it
    // there.
    bool (*on_input)(void *user, const char *path, silt_error *error);
    // In place of silt_mesh_load. The scene destroys the mesh.
    silt_mesh *(*load_mesh)(void *user, const char *path, silt_error *error);
    // In place of the registry, for a name or a path. To leave one to the registry after all, it
    // returns NULL and sets the code to SILT_OK.
    const silt_solver *(*find_solver)(void *user, const char *name, silt_error *error);

    // If given, the scene itself, as UTF-8. `path` is then optional, and is not read: it names the
    // scene in messages, and says where its files are.
    const char *text;
    bool allow_empty; // of groups or of sources, for a scene that will be extended

    // In place of silt_mesh_load_animation, as `load_mesh` is.
    silt_mesh *(*load_animation)(void *user, const char *path, const char *name, double fps,
                                 bool loop, silt_error *error);
} silt_scene_desc;

static inline silt_scene_desc silt_scene_defaults(void) {
    silt_scene_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.max_particles = SILT_MAX_PARTICLES;
    desc.max_triangles = SILT_MAX_TRIANGLES;
    return desc;
}

#define SILT_MAX_LIMITS 8

// How `silt bench` runs a scene.
typedef struct silt_bench_plan {
    uint32_t count; // the particles that the scene is written for; 0 if it cannot be resized
    uint32_t warmup, frames;
    double energy_tolerance; // the relative change allowed; negative if it is not checked
    bool pictures;           // are timed too
    // Figures of the first group's solver, and the most that each may be at the end of a timed
    // frame.
    uint32_t limit_count;
    const silt_figure *limited[SILT_MAX_LIMITS];
    double limits[SILT_MAX_LIMITS];
} silt_bench_plan;

// Owned by the scene.
typedef struct silt_scene_info {
    const silt_world_desc *world;
    const silt_view *view;
    const silt_bench_plan *bench;
    double fps;
    uint32_t frames;
    double preroll; // seconds
} silt_scene_info;

// The registry must outlive the scene.
SILT_API silt_scene *silt_scene_load(const silt_scene_desc *desc, silt_registry *registry,
                                     silt_error *error);
SILT_API void silt_scene_destroy(silt_scene *scene);
SILT_API const silt_scene_info *silt_scene_get_info(const silt_scene *scene);
// The view at this time, where it is animated. Owned by the scene until the next call.
SILT_API const silt_view *silt_scene_view_at(silt_scene *scene, double time);
// The files that it was read from, its own first, or "" if it has no path. NULL past the last.
SILT_API const char *silt_scene_input(const silt_scene *scene, size_t index);
// A number that is the same for the chunks of one shot: a hash of the scene with its overrides and
// the files that it reads, but for its length. Without `pictures`, the view does not count either.
SILT_API bool silt_scene_fingerprint(const silt_scene *scene, bool pictures, uint64_t *fingerprint,
                                     silt_error *error);
// A new world at frame 0, after any preroll. It does not refer to the scene.
SILT_API silt_world *silt_scene_create_world(const silt_scene *scene, silt_device *device,
                                             silt_error *error);
// The same without running the preroll, for a world that a checkpoint is about to be read into.
SILT_API silt_world *silt_scene_create_world_to_restore(const silt_scene *scene,
                                                        silt_device *device, silt_error *error);
// Adds to a world that was made from the scene, as if the scene had had these too. `more` has only
// `groups`, `colliders`, `forces` and `probes`. A group that the world has already takes only
// further `sources`, and a new `style`. A fault in `more` itself changes nothing. Later worlds, and
// silt_scene_save, do not have the additions.
SILT_API bool silt_scene_extend(silt_scene *scene, silt_world *world, const silt_scene_desc *more,
                                silt_registry *registry, silt_error *error);
// Takes the present parameters of a world made from the scene, for later worlds and for saving. A
// group that has been given another solver is left out.
SILT_API bool silt_scene_tune(silt_scene *scene, const silt_world *world, silt_error *error);
// Likewise takes a view's exposure, tone map and bloom. One that differs from the scene's at this
// time loses any keyframes.
SILT_API bool silt_scene_tune_view(silt_scene *scene, double time, const silt_view *view,
                                   silt_error *error);
// Tunes the scene, and makes a new world in which each group has the solver and the parameters that
// it has in `world`. Start values, colours and probes that a new solver has no field for are left
// out.
SILT_API silt_world *silt_scene_restart_world(silt_scene *scene, const silt_world *world,
                                              silt_device *device, silt_error *error);
// Writes the scene with its overrides and tuning, but without its comments. A view, if one is
// given, replaces its camera. Its paths stay relative, so the new file belongs beside the old.
SILT_API bool silt_scene_save(const silt_scene *scene, const silt_view *view, const char *path,
                              silt_error *error);

// A JSON Schema of scenes, with the parameters of every solver on the registry's search path, to be
// freed with silt_free. `warn`, which may be NULL, hears of any solver that does not load.
SILT_API char *silt_scene_schema(silt_registry *registry, silt_warn_fn *warn, void *user,
                                 silt_error *error);

// Reads an OBJ, STL, PLY, glTF, GLB or FBX file, by its extension, as one mesh with every part in
// its place. Call it from one thread at a time. SILT_ERROR_UNSUPPORTED if built without Assimp.
SILT_API silt_mesh *silt_mesh_load(const char *path, silt_error *error);
// The same, with the poses of one of a glTF or FBX file's animations, taken at least `fps` times a
// second. `name` may also be its number, from "0".
SILT_API silt_mesh *silt_mesh_load_animation(const char *path, const char *name, double fps,
                                             bool loop, silt_error *error);

// Reads a Radiance (.hdr), EXR, PNG or JPEG image for silt_world_set_environment: linear RGB, top
// row first, to be freed with silt_free. What is negative or NaN becomes 0, and infinity 65504. EXR
// is SILT_ERROR_UNSUPPORTED if built without OpenEXR.
SILT_API float *silt_hdr_image_load(const char *path, int *width, int *height, silt_error *error);

#define SILT_PATH_MAX 4096

// Replaces the pattern's one %d or %0Nd with the frame number, and each %% with %. The number is a
// folder's only if the file's own name has none. Any other % in a folder's name stands for itself.
SILT_API bool silt_frame_path(const char *pattern, uint32_t frame, char path[SILT_PATH_MAX],
                              silt_error *error);
// The same, but the number may be left out.
SILT_API bool silt_output_path(const char *pattern, uint32_t frame, char path[SILT_PATH_MAX],
                               silt_error *error);

// Whatever writes a file makes the directories above it. All but statistics appear whole or not at
// all.

// Fails as writing this file would, but writes nothing.
SILT_API bool silt_output_check(const char *path, silt_error *error);

// Keeps other shots from writing to a file or a sequence, until it is destroyed or the program
// ends. It uses a hidden file in the folder, which must exist. See docs/output.md.
typedef struct silt_claim silt_claim;

// `pattern` is as for silt_output_path. Fails with SILT_ERROR_INPUT if it is claimed under another
// fingerprint, and with SILT_ERROR_FILE if the folder cannot have locks.
SILT_API silt_claim *silt_claim_create(const char *pattern, uint64_t fingerprint,
                                       silt_error *error);
SILT_API void silt_claim_destroy(silt_claim *claim);

// Particles as .csv, .ply or .vtk, or in 3D the surface of liquids as .obj; or both, without a
// camera, as .usda. See docs/particle-files.md.
SILT_API bool silt_export_check(const char *path, int dimensions, silt_error *error);
SILT_API bool silt_export(silt_world *world, const char *path, silt_error *error);

// Frames of a world as one USD file: its points, meshes, curves and camera. They wait in a scratch
// file beside `path`, and not in memory. See docs/usd.md.
typedef struct silt_usd_file silt_usd_file;

SILT_API bool silt_is_usd(const char *path); // whether it ends in .usda
SILT_API silt_usd_file *silt_usd_file_create(const char *path, double fps, silt_error *error);
// `frame` is its time code, and must rise. With a NULL view, it has no camera.
SILT_API bool silt_usd_file_add(silt_usd_file *file, silt_world *world, const silt_view *view,
                                uint32_t frame, silt_error *error);
// Only now does a file appear, with every frame that has been added, even if a later one failed.
// `path` is NULL, or takes the place of the file's own. More frames may follow.
SILT_API bool silt_usd_file_write(silt_usd_file *file, const char *path, silt_error *error);
SILT_API void silt_usd_file_destroy(silt_usd_file *file); // writes nothing

// A world's state in a file with a checksum. See silt_world_save and silt_world_restore.
SILT_API bool silt_checkpoint_write(silt_world *world, const char *path, silt_error *error);
SILT_API bool silt_checkpoint_read(silt_world *world, const char *path, silt_warn_fn *warn,
                                   void *user, silt_error *error);
SILT_API bool silt_is_checkpoint(const char *path); // by its first bytes

// A CSV file with a row of statistics per frame, each written whole as it is added.
typedef struct silt_stats_file silt_stats_file;

// If the file exists with the same columns, its rows before `first_frame` are kept.
SILT_API silt_stats_file *silt_stats_file_create(silt_world *world, const char *path,
                                                 uint32_t first_frame, silt_error *error);
// For a part of a run, while other programs may be writing other parts. Each row replaces only that
// of its frame. A file with other columns and other frames is refused, unless `replace` is set.
SILT_API silt_stats_file *silt_stats_file_open(silt_world *world, const char *path,
                                               uint32_t first_frame, uint32_t last_frame,
                                               bool replace, silt_error *error);
// The frame of the last row that silt_stats_file_open kept, or 0.
SILT_API uint32_t silt_stats_file_last_kept(const silt_stats_file *file);
SILT_API bool silt_stats_file_add(silt_stats_file *file, uint32_t frame, silt_error *error);
// Rows that go before others in the file may wait for a moment, or for this.
SILT_API bool silt_stats_file_flush(silt_stats_file *file, silt_error *error);
SILT_API void silt_stats_file_destroy(silt_stats_file *file); // flushes first
SILT_API bool silt_is_stats_file(const char *path);           // by its first bytes

// Writes RGBA bytes, top row first, marked as sRGB. Without `alpha` it leaves that out. Any thread
// may call it.
SILT_API bool silt_png_write(const char *path, uint8_t *pixels, int width, int height, bool alpha,
                             silt_error *error);
// Whether a file starts and ends as a PNG does, and if so its size and whether it has alpha.
SILT_API bool silt_png_is_whole(const char *path, int *width, int *height, bool *alpha);

// What an EXR file may hold besides colour. See docs/compositing.md.
enum {
    SILT_PASS_DEPTH = 1,
    SILT_PASS_NORMAL = 2,
    SILT_PASS_MOTION = 4,
    SILT_PASS_ID = 8, // the layers `id` and `object`
    SILT_ALL_PASSES = 15,
};

// Room for colour and these passes, for silt_world_draw_layers. One silt_free frees it all.
SILT_API silt_layers *silt_layers_create(int width, int height, uint32_t passes, silt_error *error);
// Fails with SILT_ERROR_UNSUPPORTED if silt was built without OpenEXR.
SILT_API bool silt_exr_check(silt_error *error);
// Writes the layers that were drawn of this world and view, with their camera and frame rate.
SILT_API bool silt_exr_write(const char *path, const silt_world *world, const silt_view *view,
                             const silt_layers *layers, silt_error *error);
// Whether a file starts and ends as an EXR does, and if so how it was drawn.
SILT_API bool silt_exr_is_whole(const char *path, int *width, int *height, bool *transparent,
                                uint32_t *passes);

// Writes pictures of a world as PNG files. Read-back overlaps the next frame, and worker threads
// encode, so a failure may be reported by a later call than the one that added its picture.
typedef struct silt_recorder silt_recorder;

SILT_API silt_recorder *silt_recorder_create(silt_device *device, int width, int height,
                                             silt_error *error);
// One that writes EXR files instead, with these passes. It waits for each picture to be read back.
SILT_API silt_recorder *silt_recorder_create_exr(silt_device *device, int width, int height,
                                                 uint32_t passes, silt_error *error);
SILT_API bool silt_recorder_add(silt_recorder *recorder, silt_world *world, const silt_view *view,
                                const char *path, silt_error *error);
// The same, for a picture that is already made: RGBA bytes of the recorder's size, top row first.
SILT_API bool silt_recorder_add_pixels(silt_recorder *recorder, const uint8_t *pixels, bool alpha,
                                       const char *path, silt_error *error);
// Likewise for a recorder of EXR files: layers that were drawn of this world and view.
SILT_API bool silt_recorder_add_layers(silt_recorder *recorder, const silt_world *world,
                                       const silt_view *view, const silt_layers *layers,
                                       const char *path, silt_error *error);
// Waits until every picture added so far is written.
SILT_API bool silt_recorder_finish(silt_recorder *recorder, silt_error *error);
SILT_API void silt_recorder_destroy(silt_recorder *recorder); // finishes first

// Pictures of a world in one file: a PNG sheet of them, or a video, for which ffmpeg is run.
typedef struct silt_clip silt_clip;

typedef struct silt_clip_desc {
    uint32_t size;
    int width, height;      // of each picture
    uint32_t columns, rows; // of a sheet, which fills row by row from the top left; 0 for a video
    const char *path;
    double fps; // 30000.0 / 1001 reaches the file as that fraction
    bool transparent;
} silt_clip_desc;

static inline silt_clip_desc silt_clip_defaults(void) {
    silt_clip_desc desc = {sizeof desc, 1280, 720, 0, 0, NULL, 60, false};
    return desc;
}

SILT_API bool silt_is_video(const char *path); // whether it ends in .mp4, .mov or .gif
SILT_API silt_clip *silt_clip_create(silt_device *device, const silt_clip_desc *desc,
                                     silt_error *error);
SILT_API bool silt_clip_add(silt_clip *clip, silt_world *world, const silt_view *view,
                            silt_error *error);
// The same, for a picture that is already made: RGBA bytes of the clip's size, top row first.
SILT_API bool silt_clip_add_pixels(silt_clip *clip, const uint8_t *pixels, silt_error *error);
SILT_API bool silt_clip_finish(silt_clip *clip, silt_error *error); // only now does the file appear
SILT_API void silt_clip_destroy(silt_clip *clip);

#endif
