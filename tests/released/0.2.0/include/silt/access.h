// Getting at a group's particles: as copies on the host, or where they lie on the GPU.
#ifndef SILT_ACCESS_H
#define SILT_ACCESS_H

#include "world.h"

// A copy of the living particles' visible fields, in order of id.
typedef struct silt_snapshot silt_snapshot;

// Copies every field now. This waits for the GPU, and fails if a particle is not finite.
SILT_API silt_snapshot *silt_snapshot_create(silt_group *group, silt_error *error);
// Starts to copy the named fields, such as "position velocity hits", without waiting. The world may
// go on meanwhile. The snapshot is empty until it is finished, and until then needs its device.
SILT_API silt_snapshot *silt_snapshot_begin(silt_group *group, const char *fields,
                                            silt_error *error);
SILT_API bool silt_snapshot_is_ready(silt_snapshot *snapshot); // so that finishing would not wait
SILT_API bool silt_snapshot_finish(silt_snapshot *snapshot, silt_error *error);
SILT_API void silt_snapshot_destroy(silt_snapshot *snapshot);

SILT_API uint32_t silt_snapshot_count(const silt_snapshot *snapshot);
// Laid out as in silt_values, and owned by the snapshot. NULL if it has no such field.
SILT_API const void *silt_snapshot_field(const silt_snapshot *snapshot, const char *field);

// A particle's hardest hit on a wall or collider in one frame, even if it died of it.
typedef struct silt_hit {
    uint32_t id;
    uint32_t collider; // its id; 0 for a wall
    float position[3]; // on the surface
    float normal[3];
    float speed; // of approach
} silt_hit;

// From now on the group notes hits faster than `least_speed`, which takes 64 bytes a particle.
SILT_API bool silt_group_watch_hits(silt_group *group, float least_speed, silt_error *error);
// Those of the frame before the snapshot, in order of id. NULL past the last.
SILT_API const silt_hit *silt_snapshot_hit(const silt_snapshot *snapshot, size_t index);

// A group's drawn elements: its edges, its triangles, and the boundary of its tetrahedra or the
// mesh that they carry. Only the positions and normals change from frame to frame, until elements
// are added or the last particle goes. What is not drawn has shrunk to nothing.
typedef struct silt_surface {
    uint32_t vertex_count, triangle_count, edge_count;
    bool welded; // or else each face has vertices of its own, because it may tear or wrap round
    const float (*positions)[3], (*normals)[3];
    const uint32_t (*triangles)[3], (*edges)[2];
    const float (*uvs)[3][2]; // of each triangle's corners; NULL if there are none
} silt_surface;

// A copy, to be freed with silt_free. This waits for the GPU.
SILT_API silt_surface *silt_surface_create(silt_group *group, silt_error *error);

// Where a field is on the GPU. It has an element for each slot, in no order that lasts. A slot
// whose radius is negative holds no particle. Position is words 0 to 2 of an element, and radius
// word 3.
typedef struct silt_array {
    // The compute backend has a buffer, and a GL_TEXTURE_BUFFER over it. The fragment backend has a
    // GL_TEXTURE_2D, with slot i at (i % row_length, i / row_length), and a `buffer` of 0.
    unsigned buffer, texture;
    uint32_t row_length;
    uint32_t slots;
    uint32_t stride;        // 32-bit words in an element: 1, 2 or 4
    uint32_t offset, words; // of the field within it
    bool integer;           // the texture is unsigned, and holds any floats as their bits
} silt_array;

// For a program that draws from its own context. Read, but do not write. It is ready for vertex
// arrays, texture fetches and storage reads, and is valid until the world next changes.
SILT_API const silt_array *silt_group_get_array(silt_group *group, const char *field,
                                                silt_error *error);

#endif
