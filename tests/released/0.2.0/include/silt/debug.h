// For tools: finding what lies under a cursor, and drawing what the engine sees.
#ifndef SILT_DEBUG_H
#define SILT_DEBUG_H

#include "render.h"
#include "scenery.h"

// In 2D only the origin counts: it is the point looked at, and every distance is 0.
typedef struct silt_ray {
    float origin[3], direction[3]; // distances are in lengths of `direction`
    float slack;                   // metres by which it may miss a particle or a 2D outline
} silt_ray;

// The first visible collider that the ray meets as it is drawn, or NULL.
SILT_API silt_collider *silt_world_pick_collider(const silt_world *world, const silt_ray *ray,
                                                 float *distance);
// The distance to the first particle, or infinity. This reads every position back from the GPU.
SILT_API bool silt_world_pick_particle(silt_world *world, const silt_ray *ray, float *distance,
                                       silt_error *error);

enum {
    // Occupied cells of the last frame's neighbour grids, from blue for one particle to red for
    // the fullest. This reads every position back from the GPU.
    SILT_DEBUG_GRID = 1,
    SILT_DEBUG_COLLIDERS = 2, // as wire frames, the invisible ones too
    SILT_DEBUG_BVH = 4,       // each collider's bounds, and one level of each mesh's hierarchy
};

typedef struct silt_debug silt_debug;

SILT_API silt_debug *silt_debug_create(silt_device *device, silt_error *error);
SILT_API void silt_debug_destroy(silt_debug *debug);
// Draws over what silt_world_draw left in the framebuffer, hidden by nothing. `level` counts from
// 0 at a hierarchy's root.
SILT_API bool silt_debug_draw(silt_debug *debug, silt_world *world, const silt_view *view,
                              uint32_t what, uint32_t level, unsigned framebuffer,
                              silt_error *error);

#endif
