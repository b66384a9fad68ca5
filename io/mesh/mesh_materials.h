// The colours and the image that a mesh file's materials give it. A mesh has one image: that of the
// most faces.
#pragma once

#include "mesh_formats.h"

#include <silt/mesh.h>

enum { MAX_MATERIALS = 1024 }; // any others have no image

typedef struct mesh_materials {
    silt_mesh_image image; // which points into this, or into Assimp's scene
    char name[OS_PATH_MAX];
    uint64_t chosen, hashes[MAX_MATERIALS]; // of the names of that image and of each one's; or 0
    float colors[MAX_MATERIALS][3];
    bool colored[MAX_MATERIALS];
    bool is_gltf; // whose colours are linear, and multiply each other and the image
} mesh_materials;

struct aiMesh;
struct aiScene;

// It cannot fail: materials that are missing or damaged have no image.
void materials_read(mesh_materials *found, const struct aiScene *scene, const char *path,
                    const mesh_bytes *file);
// Whether the material's faces keep their texture coordinates. All do if there is no image.
bool materials_show_image(const mesh_materials *found, unsigned material);
// Writes the colour of each of a part's vertices, unless `colors` is NULL. Returns whether the part
// has any; if not they are white.
bool materials_color_part(const mesh_materials *found, const struct aiMesh *part, float *colors);
