// A mesh is triangles, or in 2D the edges of a polygon, with a bounding volume hierarchy. It is
// built once and needs no device. Any number of colliders and emitters, in any worlds, share it.
#ifndef SILT_MESH_H
#define SILT_MESH_H

#include "base.h"

#define SILT_MAX_TRIANGLES (1U << 25)
#define SILT_MAX_FACE_SIZE 20000           // corners of one face
#define SILT_MAX_POSED_VERTICES (1U << 27) // in all of an animation's poses together
#define SILT_MAX_COORDINATE 1e18F          // so that squares of distances are finite

typedef struct silt_mesh silt_mesh;

// The image that a mesh's texture coordinates are in. The mesh only keeps a copy of this, for
// whoever styles a group: a scene makes it the texture of a surface.
typedef struct silt_mesh_image {
    const char *file;     // as the mesh's own file names it; or NULL
    const uint8_t *bytes; // or else a PNG or JPEG file's contents; or NULL
    uint32_t size;
    bool has_others; // some faces have another image, and so were given no coordinates
} silt_mesh_image;

typedef struct silt_mesh_desc {
    uint32_t size;
    uint32_t vertex_count;
    const float *positions; // three for each vertex
    uint32_t face_count;
    const uint32_t *face_sizes; // NULL if every face is a triangle; faces may be concave
    const uint32_t *indices;    // the corners of each face in turn

    const float *uvs; // NULL, or u and v in an image for each vertex, with v upwards
    silt_mesh_image image;
    const float *colors; // NULL, or red, green and blue for each vertex: sRGB, from 0 to 1
} silt_mesh_desc;

static inline silt_mesh_desc silt_mesh_defaults(void) {
    silt_mesh_desc desc = {sizeof desc, 0, NULL, 0, NULL, NULL, NULL, {NULL, NULL, 0, false}, NULL};
    return desc;
}

// Owned by the mesh.
typedef struct silt_mesh_info {
    int dimensions;
    uint32_t triangles; // in 2D, edges
    double area;        // in 2D, the perimeter
    float min[3], max[3];
    bool closed;    // it has an inside: no edge is left open
    uint32_t depth; // of the hierarchy
    bool has_uvs;
    silt_mesh_image image;

    uint32_t vertex_count; // as they were given; an animation keeps one of those that never part
    uint32_t pose_count;   // 1 unless it is animated. All else here is of the first pose
    double duration;       // of its animation, in seconds
    bool has_colors, has_texture;
} silt_mesh_info;

// Poses that a mesh takes in turn, each vertex moving in a straight line from one to the next.
typedef struct silt_poses_desc {
    uint32_t size;
    uint32_t pose_count;
    const float *positions; // every vertex of each pose in turn: three floats each, or two in 2D
    double fps;             // poses a second
    bool loop;              // the last pose leads to the first; otherwise it is held
} silt_poses_desc;

static inline silt_poses_desc silt_poses_defaults(void) {
    silt_poses_desc desc = {sizeof desc, 0, NULL, 24, false};
    return desc;
}

SILT_API silt_mesh *silt_mesh_create(const silt_mesh_desc *desc, silt_error *error);
// `points` is x and y of each corner in turn. The last joins the first.
SILT_API silt_mesh *silt_mesh_create_polygon(const float *points, uint32_t count,
                                             silt_error *error);
// A new mesh, with the faces of `shape` and as many vertices in each pose. A collider or emitter
// plays it from when it is given it. Anything else takes its first pose.
SILT_API silt_mesh *silt_mesh_create_animated(const silt_mesh *shape, const silt_poses_desc *desc,
                                              silt_error *error);
// Lets go of the mesh. It lives on while a collider or emitter uses it.
SILT_API void silt_mesh_destroy(silt_mesh *mesh);
SILT_API const silt_mesh_info *silt_mesh_get_info(const silt_mesh *mesh);
// Writes nine floats for each of its triangles: x, y and z of each corner. In 2D, the edges come in
// order round the polygon, and each has its end twice.
SILT_API bool silt_mesh_get_corners(const silt_mesh *mesh, float *corners);
// Writes three floats for each vertex of a pose, or two in 2D. False if there is no such pose.
SILT_API bool silt_mesh_get_vertices(const silt_mesh *mesh, uint32_t pose, float *positions);

// Gives a mesh that has `uvs` the pixels of its texture, once, for the colours of fills and
// emitters: RGBA bytes, top row first, up to SILT_MAX_TEXTURE a side. A face whose uvs are all 0 is
// not textured.
SILT_API bool silt_mesh_set_texture(silt_mesh *mesh, const uint8_t *pixels, int width, int height,
                                    silt_error *error);
// For each point in the mesh's own space, the colour of the surface nearest to it, as a colour
// field holds that. It is the vertices' colour times the texture's, and it fails if there is
// neither.
SILT_API bool silt_mesh_get_colors(const silt_mesh *mesh, const float *points, size_t count,
                                   uint32_t *colors, silt_error *error);

#endif
