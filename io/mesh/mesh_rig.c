#include "mesh_rig.h"

#ifdef SILT_HAVE_ASSIMP
#include "base/text.h"
#include "base/vector.h"

#include <assimp/scene.h>
#include <stdlib.h>

static const transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

const struct aiAnimation *rig_find_animation(const struct aiScene *scene, const char *name,
                                             silt_error *error) {
    for (unsigned k = 0; k < scene->mNumAnimations; k++) {
        if (strcmp(scene->mAnimations[k]->mName.data, name) == 0) {
            return scene->mAnimations[k];
        }
    }
    char *end = NULL;
    unsigned long number = strtoul(name, &end, 10);
    if (*name && !*end && number < scene->mNumAnimations) {
        return scene->mAnimations[number];
    }
    text names = {0};
    for (unsigned k = 0; k < scene->mNumAnimations; k++) {
        text_add(&names, "%s'%s'", k ? ", " : "", scene->mAnimations[k]->mName.data);
    }
    silt_fail(error, SILT_ERROR_INPUT, "it has no animation '%s'; it has %s", name,
              names.length ? text_get(&names) : "none");
    text_free(&names);
    return NULL;
}

static double ticks_per_second(const struct aiAnimation *animation) {
    return animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25;
}

double rig_duration(const struct aiAnimation *animation) {
    return animation->mDuration / ticks_per_second(animation);
}

static double ticks_of(const rig_pose *now) {
    return now->seconds * ticks_per_second(now->animation);
}

static transform from_assimp(const struct aiMatrix4x4 *m) {
    return (transform){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

static transform compose(const transform *parent, transform own) {
    transform result = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int k = 0; k < 3; k++) {
                result.rows[row][column] += parent->rows[row][k] * own.rows[k][column];
            }
        }
        result.rows[row][3] += parent->rows[row][3];
    }
    return result;
}

static dvec3 apply(const transform *place, dvec3 p) {
    dvec3 result;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = place->rows[axis];
        result.at[axis] = row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3];
    }
    return result;
}

static dvec3 vector_of(struct aiVector3D v) {
    return dvec3_of(v.x, v.y, v.z);
}

typedef struct key_span {
    size_t before, after;
    double share;
} key_span;

// Every kind of key begins with its time. There is at least one.
static key_span span_at(const void *keys, size_t count, size_t size, double ticks) {
    key_span span = {0, count - 1, 0};
    double times[2];
    while (span.after - span.before > 1) {
        size_t middle = (span.before + span.after) / 2;
        memcpy(times, (const char *)keys + middle * size, sizeof *times);
        *(times[0] <= ticks ? &span.before : &span.after) = middle;
    }
    memcpy(&times[0], (const char *)keys + span.before * size, sizeof *times);
    memcpy(&times[1], (const char *)keys + span.after * size, sizeof *times);
    span.share = fmin(fmax((ticks - times[0]) / (times[1] - times[0]), 0), 1);
    return span;
}

static dvec3 vector_at(const struct aiVectorKey *keys, size_t count, double ticks, double usual) {
    if (count == 0) {
        return dvec3_of(usual, usual, usual);
    }
    key_span span = span_at(keys, count, sizeof *keys, ticks);
    return vlerp(vector_of(keys[span.before].mValue), vector_of(keys[span.after].mValue),
                 span.share);
}

static quaternion quaternion_of(struct aiQuaternion q) {
    dvec3 v = dvec3_of(q.x, q.y, q.z);
    double size = hypot(length(v), q.w);
    return (quaternion){.v = vscale(v, 1 / size), .w = q.w / size};
}

// It turns steadily, the short way round.
static quaternion rotation_at(const struct aiQuatKey *keys, size_t count, double ticks) {
    if (count == 0) {
        return (quaternion){.w = 1};
    }
    key_span span = span_at(keys, count, sizeof *keys, ticks);
    quaternion from = quaternion_of(keys[span.before].mValue);
    quaternion turn = qmul(quaternion_of(keys[span.after].mValue), conjugate(from));
    double angle = copysign(2 * atan2(length(turn.v), fabs(turn.w)), turn.w);
    return qmul(from_rotation_vector(vscale(normalize(turn.v), span.share * angle)), from);
}

static transform animated(const struct aiNodeAnim *keys, double ticks) {
    dvec3 position = vector_at(keys->mPositionKeys, keys->mNumPositionKeys, ticks, 0);
    dvec3 scale = vector_at(keys->mScalingKeys, keys->mNumScalingKeys, ticks, 1);
    quaternion turn = rotation_at(keys->mRotationKeys, keys->mNumRotationKeys, ticks);
    transform own;
    for (int column = 0; column < 3; column++) {
        dvec3 image = rotate(turn, vscale(AXES[column], scale.at[column]));
        for (int row = 0; row < 3; row++) {
            own.rows[row][column] = image.at[row];
        }
        own.rows[column][3] = position.at[column];
    }
    return own;
}

// An FBX file's root has no transform. Assimp 5.2 leaves it so, but 5.4 puts a change of axes and
// of unit there, which silt makes for no format.
transform rig_place(const rig_pose *now, const struct aiNode *node, const transform *parent) {
    transform own = !parent && now->is_fbx ? identity : from_assimp(&node->mTransformation);
    for (unsigned k = 0; now->animation && k < now->animation->mNumChannels; k++) {
        const struct aiNodeAnim *keys = now->animation->mChannels[k];
        if (strcmp(keys->mNodeName.data, node->mName.data) == 0) {
            own = animated(keys, ticks_of(now));
        }
    }
    return compose(parent ? parent : &identity, own);
}

static const struct aiNode *find_node(const struct aiNode *within, const char *name) {
    const struct aiNode *found = strcmp(within->mName.data, name) == 0 ? within : NULL;
    for (unsigned k = 0; !found && k < within->mNumChildren; k++) {
        found = find_node(within->mChildren[k], name);
    }
    return found;
}

static transform place_of(const rig_pose *now, const struct aiNode *node) {
    transform parent = node->mParent ? place_of(now, node->mParent) : identity;
    return rig_place(now, node, node->mParent ? &parent : NULL);
}

// For FBX, Assimp adds a star and a number to the node's name.
static const struct aiMeshMorphAnim *morph_keys(const rig_pose *now, const struct aiNode *node) {
    size_t length = strlen(node->mName.data);
    for (unsigned k = 0; k < now->animation->mNumMorphMeshChannels; k++) {
        const struct aiMeshMorphAnim *keys = now->animation->mMorphMeshChannels[k];
        const char *name = keys->mName.data;
        if (strncmp(name, node->mName.data, length) == 0 && strchr("*", name[length])) {
            return keys;
        }
    }
    return NULL;
}

// A key need not name every target.
static double weight_at(const struct aiMeshMorphAnim *keys, unsigned target, double ticks,
                        double usual) {
    double weight = usual;
    double since = NAN;
    for (unsigned k = 0; keys && k < keys->mNumKeys; k++) {
        const struct aiMeshMorphKey *key = &keys->mKeys[k];
        for (unsigned i = 0; i < key->mNumValuesAndWeights; i++) {
            if (key->mValues[i] != target) {
                continue;
            }
            if (key->mTime > ticks) {
                double share = isnan(since) ? 1 : (ticks - since) / (key->mTime - since);
                return weight + share * (key->mWeights[i] - weight);
            }
            weight = key->mWeights[i];
            since = key->mTime;
        }
    }
    return weight;
}

// Assimp gives every shape of an FBX file the weight 1.
static void morph(const rig_pose *now, const struct aiNode *node, const struct aiMesh *part,
                  dvec3 *points) {
    const struct aiMeshMorphAnim *keys = morph_keys(now, node);
    for (unsigned k = 0; k < part->mNumAnimMeshes; k++) {
        const struct aiAnimMesh *target = part->mAnimMeshes[k];
        double weight = weight_at(keys, k, ticks_of(now), now->is_fbx ? 0 : target->mWeight);
        bool counts =
            weight != 0 && target->mVertices && target->mNumVertices == part->mNumVertices;
        for (unsigned v = 0; counts && v < part->mNumVertices; v++) {
            dvec3 shift = vsub(vector_of(target->mVertices[v]), vector_of(part->mVertices[v]));
            points[v] = vadd(points[v], vscale(shift, weight));
        }
    }
}

typedef struct weighted_sum {
    dvec3 sum;
    double weight;
} weighted_sum;

// Linear blend skinning.
static void skin(const rig_pose *now, const struct aiMesh *part, const dvec3 *points,
                 weighted_sum *sums) {
    for (unsigned k = 0; k < part->mNumBones; k++) {
        const struct aiBone *bone = part->mBones[k];
        const struct aiNode *joint = find_node(now->scene->mRootNode, bone->mName.data);
        transform place = joint ? place_of(now, joint) : identity;
        place = compose(&place, from_assimp(&bone->mOffsetMatrix));
        for (unsigned i = 0; joint && i < bone->mNumWeights; i++) {
            unsigned v = bone->mWeights[i].mVertexId;
            double weight = bone->mWeights[i].mWeight;
            if (v < part->mNumVertices) {
                sums[v].sum = vadd(sums[v].sum, vscale(apply(&place, points[v]), weight));
                sums[v].weight += weight;
            }
        }
    }
}

bool rig_place_vertices(const rig_pose *now, const struct aiNode *node, const struct aiMesh *part,
                        const transform *place, float *positions) {
    size_t count = part->mNumVertices;
    if (!now->animation) {
        for (size_t v = 0; v < count; v++) {
            to_floats(apply(place, vector_of(part->mVertices[v])), &positions[3 * v]);
        }
        return true;
    }
    dvec3 *points = calloc(count + 1, sizeof *points);
    weighted_sum *sums = calloc(count + 1, sizeof *sums);
    bool ok = points && sums;
    if (ok) {
        for (size_t v = 0; v < count; v++) {
            points[v] = vector_of(part->mVertices[v]);
        }
        morph(now, node, part, points);
        skin(now, part, points, sums);
    }
    for (size_t v = 0; ok && v < count; v++) {
        bool skinned = sums[v].weight > 0;
        to_floats(skinned ? vscale(sums[v].sum, 1 / sums[v].weight) : apply(place, points[v]),
                  &positions[3 * v]);
    }
    free(sums);
    free(points);
    return ok;
}
#endif
