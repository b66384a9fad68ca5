#include "scene_poses.h"

#include "base/allocate.h"
#include "base/os/file.h"
#include "io/mesh/mesh_ball.h"
#include "io/mesh/mesh_formats.h"

#include <stdio.h>

// How far past the last file of a sequence another is looked for: on the disk, and by asking a
// program that fetches the scene's files.
enum { LOOK_AHEAD = 10000, ASK_AHEAD = 8 };

typedef struct sequence {
    reader *in;
    const node *file;
    const char *pattern;
    uint32_t first, count;
} sequence;

// Returns `path`, which is empty after a failure.
static const char *path_of(const sequence *files, uint32_t number, char path[SILT_PATH_MAX]) {
    char name[SILT_PATH_MAX];
    const char *scene = files->file->file ? files->file->file : "";
    if (!silt_frame_path(files->pattern, number, name, NULL) ||
        !os_path_beside(scene, name, path)) {
        reader_fail(files->in, files->file, "the path is too long");
        path[0] = '\0';
    }
    return path;
}

// A program that stops the load in order to fetch a file hears of the next few as well.
static void find_files(sequence *files) {
    char path[SILT_PATH_MAX];
    char missing[SILT_PATH_MAX];
    silt_error stop = {0};
    uint32_t from = files->first;
    uint32_t next = from;
    for (uint32_t number = next; number < next + LOOK_AHEAD && reader_ok(files->in); number++) {
        silt_error cause;
        path_of(files, number, path);
        if (number < next + ASK_AHEAD && !is_provided(files->in, path, &cause)) {
            stop = cause.code == SILT_ERROR_INPUT ? stop : cause;
        } else if (stop.code) {
            break;
        } else if (os_exists(path)) {
            if (files->count && number != next) {
                reader_fail(files->in, files->file,
                            "the sequence has a gap: %s is missing, but %s is there",
                            path_of(files, next, missing), path);
            }
            files->first = files->count++ ? files->first : number;
            next = number + 1;
        }
    }
    if (stop.code) {
        reader_fail_from(files->in, files->file, &stop);
    } else if (files->count == 0) {
        reader_fail(files->in, files->file,
                    "the sequence has no file %s, nor any soon after; if its numbers start later, "
                    "give the `first`",
                    path_of(files, from, path));
    }
}

// The readers repeat or drop vertices as a format needs, so an OBJ file's own are counted too.
static bool check_alike(const silt_mesh *first, const char *first_path, const silt_mesh *mesh,
                        const char *path, silt_error *cause) {
    const silt_mesh_info *a = silt_mesh_get_info(first);
    const silt_mesh_info *b = silt_mesh_get_info(mesh);
    uint32_t counts[2] = {mesh_count_obj_vertices(first_path), mesh_count_obj_vertices(path)};
    if (counts[0] == counts[1]) {
        counts[0] = a->vertex_count;
        counts[1] = b->vertex_count;
    }
    bool in_faces = a->triangles != b->triangles && os_has_extension(path, ".obj") &&
                    counts[0] == a->vertex_count;
    if (in_faces || (counts[0] == counts[1] && a->triangles != b->triangles)) {
        return silt_fail(cause, SILT_ERROR_INPUT,
                         "%s has %u triangles, but %s has %u; a sequence must keep its faces", path,
                         b->triangles, first_path, a->triangles);
    }
    return counts[0] == counts[1] ||
           silt_fail(cause, SILT_ERROR_INPUT,
                     "%s has %u vertices, but %s has %u; a sequence must keep its vertex count",
                     path, counts[1], first_path, counts[0]);
}

static bool read_poses(const sequence *files, const silt_mesh *first, const char *first_path,
                       float *poses, silt_error *cause) {
    size_t size = 3 * (size_t)silt_mesh_get_info(first)->vertex_count;
    bool ok = silt_mesh_get_vertices(first, 0, poses);
    for (uint32_t k = 1; k < files->count && (ok || cause->code == SILT_ERROR_STOPPED); k++) {
        char path[SILT_PATH_MAX];
        silt_error own = {SILT_ERROR_INPUT, "there is no such mesh"};
        add_input(files->in, path_of(files, files->first + k, path));
        silt_mesh *mesh = load_mesh(files->in->desc, path, &own);
        bool fits = mesh && check_alike(first, first_path, mesh, path, &own) &&
                    silt_mesh_get_vertices(mesh, 0, &poses[k * size]);
        *cause = ok && !fits ? own : *cause;
        ok &= fits;
        silt_mesh_destroy(mesh);
    }
    return ok;
}

static silt_mesh *load_sequence(sequence *files, silt_poses_desc desc, silt_error *cause) {
    char path[SILT_PATH_MAX];
    find_files(files);
    add_input(files->in, path_of(files, files->first, path));
    silt_mesh *first = reader_ok(files->in) ? load_mesh(files->in->desc, path, cause) : NULL;
    if (!first) {
        return NULL;
    }
    double vertices = (double)files->count * silt_mesh_get_info(first)->vertex_count;
    float *poses = NULL;
    if (vertices > SILT_MAX_POSED_VERTICES) {
        silt_fail(cause, SILT_ERROR_LIMIT,
                  "%u files like %s are past the limit of %u vertices in all", files->count, path,
                  SILT_MAX_POSED_VERTICES);
    } else {
        poses = allocate_or_fail((size_t)vertices, sizeof(float[3]), cause);
    }
    desc.positions = poses;
    desc.pose_count = files->count;
    silt_mesh *mesh = poses && read_poses(files, first, path, poses, cause)
                          ? silt_mesh_create_animated(first, &desc, cause)
                          : NULL;
    free(poses);
    silt_mesh_destroy(first);
    return mesh;
}

static silt_mesh *load_animation(const silt_scene_desc *desc, const char *path, const char *name,
                                 silt_poses_desc timing, silt_error *cause) {
    return desc->load_animation
               ? desc->load_animation(desc->user, path, name, timing.fps, timing.loop, cause)
               : silt_mesh_load_animation(path, name, timing.fps, timing.loop, cause);
}

static bool is_sequence(const char *pattern) {
    char path[SILT_PATH_MAX];
    return pattern && silt_frame_path(pattern, 0, path, NULL);
}

// A collider and an emitter often play the same animation, which is then read once.
static const char *describe(reader *in, const node *file, const char *name, silt_poses_desc timing,
                            uint32_t first) {
    enum { SIZE = 2 * SILT_PATH_MAX };
    char *key = file ? reader_allocate(in, SIZE, 1) : NULL;
    int length = key ? snprintf(key, SIZE, "%s\n%s\n%s\n%a %d %u", file->file ? file->file : "",
                                file->text, name ? name : "", timing.fps, timing.loop, first)
                     : 0;
    return length < SIZE ? key : NULL;
}

static void refuse_keys(reader *in, const node *map, const char *const *keys, const char *need) {
    for (; *keys; keys++) {
        if (is_given(in, node_find(map, *keys))) {
            reader_fail(in, node_find(map, *keys), "this needs %s", need);
        }
    }
}

silt_mesh *read_animated_mesh(reader *in, silt_scene *scene, const node *map) {
    const node *file = node_find(map, "file");
    const node *animation = node_find(map, "animation");
    const char *name = NULL;
    sequence files = {.in = in, .file = file};
    read_text(in, file, &files.pattern);
    read_text(in, animation, &name);
    bool numbered = is_sequence(files.pattern);
    if (numbered) {
        refuse_keys(in, map, (const char *[]){"animation", NULL}, "one file, and not a sequence");
    } else {
        refuse_keys(in, map, (const char *[]){"first", NULL}, "a `file` such as walk_%04d.obj");
    }
    if (!numbered && !name) {
        refuse_keys(in, map, (const char *[]){"fps", "repeat", NULL},
                    "an `animation`, or a `file` such as walk_%04d.obj");
        return read_mesh(in, scene, map);
    }
    silt_poses_desc timing = silt_poses_defaults();
    timing.fps = scene->info.fps;
    read_rate(in, node_find(map, "fps"), &timing.fps);
    read_flag(in, node_find(map, "loop"), &timing.loop);
    read_flag(in, node_find(map, "repeat"), &timing.loop);
    read_count(in, node_find(map, "first"), 0, INT32_MAX, &files.first);
    const char *key = describe(in, files.pattern ? file : NULL, name, timing, files.first);
    silt_mesh *mesh = check_mesh_source(in, map) ? find_mesh(scene, map, key) : NULL;
    if (mesh || !reader_ok(in)) {
        return mesh;
    }
    silt_error cause = {SILT_ERROR_INPUT, "there is no such mesh"};
    if (numbered) {
        mesh = load_sequence(&files, timing, &cause);
    } else if (files.pattern) {
        const char *path = read_path(in, file);
        mesh = path ? load_animation(in->desc, path, name, timing, &cause) : NULL;
    } else if (in->dimensions == 2) {
        reader_fail(in, animation, "a polygon has no animations; a program can move its corners");
    } else if (read_word(in, animation, (const char *[]){"writhe", NULL}, &(int){0})) {
        silt_mesh *ball = read_model(in, map, &cause);
        mesh = ball ? mesh_writhe(ball, timing, &cause) : NULL;
        silt_mesh_destroy(ball);
    }
    return keep_mesh(in, scene, (scene_mesh){.path = key, .at = map, .mesh = mesh}, &cause);
}
