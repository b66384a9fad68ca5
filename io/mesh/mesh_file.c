// Mesh files, through Assimp. It is asked only to parse: its own triangulation covers the notches
// of some concave faces.
#include "base/error.h"
#include "base/os/file.h"
#include "base/vector.h"
#include "mesh_materials.h"

#include <silt/io.h>
#include <stdlib.h>

enum { MAX_MIB = 2047 };

typedef struct mesh_format {
    const char *extension;
    bool (*prepare)(mesh_bytes *file, silt_error *error); // or NULL
    bool by_path;                                         // it may name other files, beside it
} mesh_format;

static const mesh_format *format_of(const char *path, silt_error *error) {
    static const mesh_format formats[] = {
        {".obj", mesh_prepare_obj, false},
        {".stl", mesh_prepare_stl, false},
        {".ply", mesh_prepare_ply, false},
        {".gltf", NULL, true},
        {".glb", NULL, true},
        {".fbx", NULL, false},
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
    float *positions, *uvs;
    bool has_uvs;
    const mesh_materials *materials;
    uint32_t *face_sizes, *indices;
} merged_mesh;

typedef struct transform {
    double rows[3][4];
} transform;

static transform compose(const transform *parent, const struct aiMatrix4x4 *m) {
    const double own[4][4] = {{m->a1, m->a2, m->a3, m->a4},
                              {m->b1, m->b2, m->b3, m->b4},
                              {m->c1, m->c2, m->c3, m->c4},
                              {0, 0, 0, 1}};
    transform result = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int k = 0; k < 4; k++) {
                result.rows[row][column] += parent->rows[row][k] * own[k][column];
            }
        }
    }
    return result;
}

static bool is_mirrored(const transform *place) {
    const double(*m)[4] = place->rows;
    return dot(dvec3_of(m[0][0], m[0][1], m[0][2]),
               cross(dvec3_of(m[1][0], m[1][1], m[1][2]), dvec3_of(m[2][0], m[2][1], m[2][2]))) < 0;
}

static bool merge_part(merged_mesh *all, const struct aiMesh *part, const transform *place,
                       silt_error *error) {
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
    for (unsigned v = 0; all->positions && v < part->mNumVertices; v++) {
        struct aiVector3D p = part->mVertices[v];
        for (size_t axis = 0; axis < 3; axis++) {
            const double *row = place->rows[axis];
            all->positions[3 * (all->vertex_count + v) + axis] =
                (float)(row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3]);
        }
    }
    bool mapped =
        part->mTextureCoords[0] && materials_show_image(all->materials, part->mMaterialIndex);
    for (unsigned v = 0; mapped && all->uvs && v < part->mNumVertices; v++) {
        all->uvs[2 * (all->vertex_count + v)] = part->mTextureCoords[0][v].x;
        all->uvs[2 * (all->vertex_count + v) + 1] = part->mTextureCoords[0][v].y;
    }
    all->has_uvs |= mapped;
    all->vertex_count += part->mNumVertices;
    return (all->index_count - 2 * all->face_count <= SILT_MAX_TRIANGLES &&
            all->vertex_count <= 4 * (uint64_t)SILT_MAX_TRIANGLES) ||
           silt_fail(error, SILT_ERROR_LIMIT, "the mesh is past the limit of %u triangles",
                     SILT_MAX_TRIANGLES);
}

static bool merge_node(merged_mesh *all, const struct aiScene *scene, const struct aiNode *node,
                       transform place, silt_error *error) {
    bool ok = true;
    for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
        ok = node->mMeshes[i] >= scene->mNumMeshes ||
             merge_part(all, scene->mMeshes[node->mMeshes[i]], &place, error);
    }
    for (unsigned i = 0; ok && i < node->mNumChildren; i++) {
        const struct aiNode *child = node->mChildren[i];
        ok = merge_node(all, scene, child, compose(&place, &child->mTransformation), error);
    }
    return ok;
}

// An FBX file's root has no transform. Assimp 5.2 leaves it so, but 5.4 puts a change of axes and
// of unit there, which silt makes for no format.
static transform root_transform(const struct aiScene *scene, const mesh_format *format) {
    static const transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    return scene->mRootNode && strcmp(format->extension, ".fbx") != 0
               ? compose(&identity, &scene->mRootNode->mTransformation)
               : identity;
}

static bool merge_scene(merged_mesh *all, const struct aiScene *scene, transform root,
                        silt_error *error) {
    merged_mesh counted = {.materials = all->materials};
    if (scene->mRootNode && !merge_node(&counted, scene, scene->mRootNode, root, error)) {
        return false;
    }
    if (counted.face_count == 0 || counted.vertex_count == 0) {
        return silt_fail(error, SILT_ERROR_INPUT, "the mesh has no faces");
    }
    all->positions = calloc((size_t)counted.vertex_count, sizeof(float[3]));
    all->face_sizes = calloc((size_t)counted.face_count, sizeof *all->face_sizes);
    all->indices = calloc((size_t)counted.index_count, sizeof *all->indices);
    all->uvs = counted.has_uvs ? calloc((size_t)counted.vertex_count, sizeof(float[2])) : NULL;
    return ((all->positions && all->face_sizes && all->indices && (all->uvs || !counted.has_uvs)) ||
            silt_out_of_memory(error)) &&
           merge_node(all, scene, scene->mRootNode, root, error);
}

// Assimp keeps its last message in one global, so this is for one thread at a time.
static silt_mesh *import(const char *path, const mesh_format *format, const mesh_bytes *file,
                         silt_error *error) {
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
    merged_mesh all = {.materials = &materials};
    bool ok = merge_scene(&all, scene, root_transform(scene, format), error);
    silt_mesh_desc desc = silt_mesh_defaults();
    desc.vertex_count = (uint32_t)all.vertex_count;
    desc.positions = all.positions;
    desc.face_count = (uint32_t)all.face_count;
    desc.face_sizes = all.face_sizes;
    desc.indices = all.indices;
    desc.uvs = all.uvs;
    desc.image = materials.image;
    silt_mesh *mesh = ok ? silt_mesh_create(&desc, error) : NULL;
    aiReleaseImport(scene);
    free(all.uvs);
    free(all.positions);
    free(all.face_sizes);
    free(all.indices);
    return mesh;
}
#else
static silt_mesh *import(const char *path, const mesh_format *format, const mesh_bytes *file,
                         silt_error *error) {
    (void)path, (void)format, (void)file;
    silt_fail(error, SILT_ERROR_UNSUPPORTED,
              "this silt was built without Assimp; install libassimp-dev and build it again");
    return NULL;
}
#endif

silt_mesh *silt_mesh_load(const char *path, silt_error *error) {
    RETURN_IF_NULL(NULL, error, path);
    if (!path) {
        silt_fail(error, SILT_ERROR_INPUT, "a mesh file needs a path");
        return NULL;
    }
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
            mesh = import(path, format, &file, &cause);
        }
        free(file.data);
    }
    if (!mesh) {
        silt_fail(error, cause.code, "%s: %s", path, cause.message);
    }
    return mesh;
}
