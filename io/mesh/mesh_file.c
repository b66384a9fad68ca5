// Mesh files, through Assimp. It is asked only to parse: its own triangulation covers the notches
// of some concave faces.
#include "base/allocate.h"
#include "base/os/file.h"
#include "base/vector.h"
#include "mesh_materials.h"
#include "mesh_rig.h"

#include <silt/io.h>
#include <stdlib.h>

enum { MAX_MIB = 2047 };

typedef struct mesh_format {
    const char *extension;
    bool (*prepare)(mesh_bytes *file, silt_error *error); // or NULL
    bool by_path;                                         // it may name other files, beside it
} mesh_format;

typedef struct wanted_animation {
    const char *name; // NULL for none
    double fps;
    bool loop;
} wanted_animation;

static const mesh_format *format_of(const char *path, silt_error *error) {
    static const mesh_format formats[] = {
        {".obj", mesh_prepare_obj, false}, {".stl", mesh_prepare_stl, false},
        {".ply", mesh_prepare_ply, false}, {".gltf", mesh_prepare_gltf, true},
        {".glb", mesh_prepare_gltf, true}, {".fbx", NULL, false},
    };
    for (size_t i = 0; i < SILT_COUNT(formats); i++) {
        if (os_has_extension(path, formats[i].extension)) {
            return &formats[i];
        }
    }
    silt_fail(error, SILT_ERROR_INPUT,
              "a mesh file's name must end in .obj, .stl, .ply, .gltf, .glb or .fbx");
    return NULL;
}

#ifdef SILT_HAVE_ASSIMP
#include <assimp/cimport.h>
#include <assimp/scene.h>

// Every placed copy of every part, as one mesh. With no arrays, it only counts.
typedef struct merged_mesh {
    uint64_t vertex_count, face_count, index_count;
    float *positions, *uvs, *colors;
    bool has_uvs, has_colors;
    const mesh_materials *materials;
    const rig_pose *now;
    uint32_t *face_sizes, *indices;
} merged_mesh;

static bool is_mirrored(const transform *place) {
    const double(*m)[4] = place->rows;
    return dot(dvec3_of(m[0][0], m[0][1], m[0][2]),
               cross(dvec3_of(m[1][0], m[1][1], m[1][2]), dvec3_of(m[2][0], m[2][1], m[2][2]))) < 0;
}

static bool merge_part(merged_mesh *all, const struct aiNode *node, const struct aiMesh *part,
                       const transform *place, silt_error *error) {
    bool mirrored = is_mirrored(place); // which would turn it inside out
    for (unsigned f = 0; f < part->mNumFaces; f++) {
        const struct aiFace *face = &part->mFaces[f];
        unsigned size = face->mNumIndices;
        if (size < 3) {
            continue;
        }
        for (unsigned k = 0; all->indices && k < size; k++) {
            unsigned index = face->mIndices[mirrored ? size - 1 - k : k];
            if (index >= part->mNumVertices) {
                return silt_fail(error, SILT_ERROR_INPUT,
                                 "face %u uses vertex %u, but there are only %u", f, index,
                                 part->mNumVertices);
            }
            all->indices[all->index_count + k] = (uint32_t)all->vertex_count + index;
            all->face_sizes[all->face_count] = size;
        }
        all->face_count++;
        all->index_count += size;
    }
    if (part->mNumVertices > 0 && !part->mVertices) {
        return silt_fail(error, SILT_ERROR_INPUT, "its vertices have no positions");
    }
    if (all->positions &&
        !rig_place_vertices(all->now, node, part, place, &all->positions[3 * all->vertex_count])) {
        return silt_out_of_memory(error);
    }
    bool mapped =
        part->mTextureCoords[0] && materials_show_image(all->materials, part->mMaterialIndex);
    for (unsigned v = 0; mapped && all->uvs && v < part->mNumVertices; v++) {
        all->uvs[2 * (all->vertex_count + v)] = part->mTextureCoords[0][v].x;
        all->uvs[2 * (all->vertex_count + v) + 1] = part->mTextureCoords[0][v].y;
    }
    all->has_uvs |= mapped;
    all->has_colors |= materials_color_part(
        all->materials, part, all->colors ? &all->colors[3 * all->vertex_count] : NULL);
    all->vertex_count += part->mNumVertices;
    return (all->index_count - 2 * all->face_count <= SILT_MAX_TRIANGLES &&
            all->vertex_count <= 4 * (uint64_t)SILT_MAX_TRIANGLES) ||
           silt_fail(error, SILT_ERROR_LIMIT, "the mesh is past the limit of %u triangles",
                     SILT_MAX_TRIANGLES);
}

static bool merge_node(merged_mesh *all, const struct aiScene *scene, const struct aiNode *node,
                       const transform *parent, silt_error *error) {
    transform place = rig_place(all->now, node, parent);
    bool ok = true;
    for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
        ok = node->mMeshes[i] >= scene->mNumMeshes ||
             merge_part(all, node, scene->mMeshes[node->mMeshes[i]], &place, error);
    }
    for (unsigned i = 0; ok && i < node->mNumChildren; i++) {
        ok = merge_node(all, scene, node->mChildren[i], &place, error);
    }
    return ok;
}

static bool merge_scene(merged_mesh *all, const struct aiScene *scene, silt_error *error) {
    merged_mesh counted = {.materials = all->materials, .now = all->now};
    if (scene->mRootNode && !merge_node(&counted, scene, scene->mRootNode, NULL, error)) {
        return false;
    }
    if (counted.face_count == 0 || counted.vertex_count == 0) {
        return silt_fail(error, SILT_ERROR_INPUT, "the mesh has no faces");
    }
    all->positions = calloc((size_t)counted.vertex_count, sizeof(float[3]));
    all->face_sizes = calloc((size_t)counted.face_count, sizeof *all->face_sizes);
    all->indices = calloc((size_t)counted.index_count, sizeof *all->indices);
    all->uvs = counted.has_uvs ? calloc((size_t)counted.vertex_count, sizeof(float[2])) : NULL;
    all->colors =
        counted.has_colors ? calloc((size_t)counted.vertex_count, sizeof(float[3])) : NULL;
    return ((all->positions && (all->colors || !counted.has_colors) && all->face_sizes &&
             all->indices && (all->uvs || !counted.has_uvs)) ||
            silt_out_of_memory(error)) &&
           merge_node(all, scene, scene->mRootNode, NULL, error);
}

// The poses are evenly spaced, from its start to its end. In a loop, its start stands for its end.
static silt_mesh *animate(const silt_mesh *shape, const merged_mesh *stored,
                          wanted_animation wanted, silt_error *error) {
    rig_pose now = *stored->now;
    now.animation = rig_find_animation(now.scene, wanted.name, error);
    if (!now.animation) {
        return NULL;
    }
    double duration = rig_duration(now.animation);
    double spans = duration > 0 ? fmax(ceil(duration * wanted.fps - 1e-3), 1) : 0;
    double poses = fmax(spans + !wanted.loop, 1);
    if (poses * (double)stored->vertex_count > SILT_MAX_POSED_VERTICES) {
        silt_fail(error, SILT_ERROR_LIMIT,
                  "%.0f poses are past the limit of %u vertices in all; give a lower `fps`", poses,
                  SILT_MAX_POSED_VERTICES);
        return NULL;
    }
    size_t size = 3 * (size_t)stored->vertex_count;
    float *positions = allocate_or_fail((size_t)poses * size, sizeof *positions, error);
    bool ok = positions != NULL;
    for (size_t k = 0; ok && k < (size_t)poses; k++) {
        now.seconds = k ? duration * (double)k / spans : 0;
        merged_mesh all = {
            .positions = &positions[k * size], .materials = stored->materials, .now = &now};
        ok = merge_node(&all, now.scene, now.scene->mRootNode, NULL, error);
    }
    silt_poses_desc desc = silt_poses_defaults();
    desc.pose_count = (uint32_t)poses;
    desc.positions = positions;
    desc.fps = spans > 0 ? spans / duration : wanted.fps;
    desc.loop = wanted.loop;
    silt_mesh *mesh = ok ? silt_mesh_create_animated(shape, &desc, error) : NULL;
    free(positions);
    return mesh;
}

// Assimp keeps its last message in one global, so this is for one thread at a time.
static silt_mesh *import(const char *path, const mesh_format *format, const mesh_bytes *file,
                         wanted_animation wanted, silt_error *error) {
    const struct aiScene *scene =
        format->by_path
            ? aiImportFile(path, 0)
            : aiImportFileFromMemory(file->data, (unsigned)file->size, 0, format->extension + 1);
    if (!scene) {
        // This is its name for a file in memory, which would mean nothing to the reader.
        const char *message = aiGetErrorString();
        silt_fail(error, SILT_ERROR_INPUT, "it is not a whole and valid %s file%s%s",
                  format->extension, strstr(message, "$$$") ? "" : ": ",
                  strstr(message, "$$$") ? "" : message);
        return NULL;
    }
    mesh_materials materials;
    materials_read(&materials, scene, path, file);
    rig_pose stored = {.scene = scene, .is_fbx = strcmp(format->extension, ".fbx") == 0};
    merged_mesh all = {.materials = &materials, .now = &stored};
    bool ok = merge_scene(&all, scene, error);
    silt_mesh_desc desc = silt_mesh_defaults();
    desc.vertex_count = (uint32_t)all.vertex_count;
    desc.positions = all.positions;
    desc.face_count = (uint32_t)all.face_count;
    desc.face_sizes = all.face_sizes;
    desc.indices = all.indices;
    desc.uvs = all.uvs;
    desc.colors = all.colors;
    desc.image = materials.image;
    silt_mesh *mesh = ok ? silt_mesh_create(&desc, error) : NULL;
    if (mesh && wanted.name) {
        silt_mesh *shape = mesh;
        mesh = animate(shape, &all, wanted, error);
        silt_mesh_destroy(shape);
    }
    aiReleaseImport(scene);
    free(all.colors);
    free(all.uvs);
    free(all.positions);
    free(all.face_sizes);
    free(all.indices);
    return mesh;
}
#else
static silt_mesh *import(const char *path, const mesh_format *format, const mesh_bytes *file,
                         wanted_animation wanted, silt_error *error) {
    (void)wanted, (void)path, (void)format, (void)file;
    silt_fail(error, SILT_ERROR_UNSUPPORTED,
              "this silt was built without Assimp; install libassimp-dev and build it again");
    return NULL;
}
#endif

static silt_mesh *load(const char *path, wanted_animation wanted, silt_error *error) {
    silt_error cause = {0};
    silt_mesh *mesh = NULL;
    const mesh_format *format = format_of(path, &cause);
    if (format) {
        mesh_bytes file = {0};
        file.data = os_read_file(path, (uint64_t)MAX_MIB << 20, &file.size, error);
        if (!file.data) {
            return NULL;
        }
        if (file.size == 0) {
            silt_fail(&cause, SILT_ERROR_INPUT, "the file is empty");
        } else if (!format->prepare || format->prepare(&file, &cause)) {
            mesh = import(path, format, &file, wanted, &cause);
        }
        free(file.data);
    }
    if (!mesh) {
        silt_fail(error, cause.code, "%s: %s", path, cause.message);
    }
    return mesh;
}

silt_mesh *silt_mesh_load(const char *path, silt_error *error) {
    RETURN_IF_NULL(NULL, error, path);
    return load(path, (wanted_animation){0}, error);
}

silt_mesh *silt_mesh_load_animation(const char *path, const char *name, double fps, bool loop,
                                    silt_error *error) {
    RETURN_IF_NULL(NULL, error, path, name);
    if (!(fps > 0 && isfinite(fps))) {
        silt_fail(error, SILT_ERROR_INPUT, "an animation needs a positive fps");
        return NULL;
    }
    return load(path, (wanted_animation){name, fps, loop}, error);
}
