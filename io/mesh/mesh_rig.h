// Where the vertices of an imported scene are in one of its animations, which moves nodes, bends
// skins with them, and mixes morph targets.
#pragma once

#include "base/error.h"

struct aiScene;
struct aiNode;
struct aiMesh;
struct aiAnimation;
struct aiMatrix4x4;

typedef struct transform {
    double rows[3][4];
} transform;

typedef struct rig_pose {
    const struct aiScene *scene;
    const struct aiAnimation *animation; // NULL for the scene as it is stored
    double seconds;
    bool is_fbx;
} rig_pose;

// By its name, or else by its number from 0. The error lists those that there are.
const struct aiAnimation *rig_find_animation(const struct aiScene *scene, const char *name,
                                             silt_error *error);
double rig_duration(const struct aiAnimation *animation);
// A node's place in the scene, given its parent's, which is NULL for the root.
transform rig_place(const rig_pose *now, const struct aiNode *node, const transform *parent);
// Writes three floats for each vertex of a part of a node that has this place. Returns false if
// memory ran out.
bool rig_place_vertices(const rig_pose *now, const struct aiNode *node, const struct aiMesh *part,
                        const transform *place, float *positions);
