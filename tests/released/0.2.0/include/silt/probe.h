// Probes measure a world's particles at a point, on a vertical line or in a box, whatever their
// solver. They belong to their world, and do not change how it moves. See docs/probes.md.
#ifndef SILT_PROBE_H
#define SILT_PROBE_H

#include "scenery.h"

#define SILT_MAX_PROBES 1024 // in one world
#define SILT_PROBE_VALUES 3  // the most that one probe gives

typedef struct silt_probe silt_probe;

typedef enum silt_probe_kind {
    // The smoothed value of `field` at `position`, or each component of a vector.
    SILT_PROBE_POINT,
    // On the vertical line through `position`: "height", the y of the liquid's surface, and
    // "depth", the length of the line that lies in liquid.
    SILT_PROBE_HEIGHT,
    // The "count" and "mass" of the particles whose centres lie from `min` up to `max`.
    SILT_PROBE_BOX,
} silt_probe_kind;

typedef struct silt_probe_desc {
    uint32_t size;
    silt_probe_kind kind;
    const char *name; // of its columns of statistics; without one it is probe_1, probe_2 and so on
    // Without names: every group that has the field, or for a height the liquids, if there are any.
    silt_group_names groups;
    const char *field; // as for silt_solver_check_quantity
    float position[3];
    float
        radius; // how far a point or a line sees along each axis, if more than four particle radii
    float min[3], max[3];
} silt_probe_desc;

// The box holds everything.
static inline silt_probe_desc silt_probe_defaults(void) {
    silt_probe_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    for (int axis = 0; axis < 3; axis++) {
        desc.min[axis] = -3e38F;
        desc.max[axis] = 3e38F;
    }
    return desc;
}

// The groups that it measures must exist already. It has columns in files of statistics that are
// opened after this.
SILT_API silt_probe *silt_probe_add(silt_world *world, const silt_probe_desc *desc,
                                    silt_error *error);
SILT_API void silt_probe_remove(silt_probe *probe);
SILT_API silt_probe *silt_world_probe(const silt_world *world, size_t index); // NULL past the last
SILT_API const silt_probe_desc *silt_probe_get_desc(const silt_probe *probe); // owned by the probe
// Such as "pressure", "vx" or "count". NULL past the last.
SILT_API const char *silt_probe_value_name(const silt_probe *probe, size_t index);
// Measures now, and waits for the GPU. A point that sees no particle gives NaN, and so are the
// values past the last that has a name.
SILT_API bool silt_probe_read(silt_probe *probe, double values[SILT_PROBE_VALUES],
                              silt_error *error);

#endif
