#include "pins.h"

#include "engine/particles/insertion.h"
#include "engine/particles/snapshot.h"

#include "shaders/sim/move_pinned.glsl.h"

#include <float.h>
#include <stdlib.h>

typedef struct pin {
    double release;    // in the world's time
    uint32_t collider; // its id, or 0
} pin;

enum { MOST_PINS = 4096 };
enum { MARK, LETS_GO, CARRIER, ORIGIN, DRIFT, TURN_X };

static const silt_param pin_params[] = {
    {.name = "mark", .type = SILT_INT},      {.name = "lets_go", .type = SILT_BOOL},
    {.name = "carrier", .type = SILT_INT},   {.name = "origin", .type = SILT_VECTOR},
    {.name = "drift", .type = SILT_VECTOR},  {.name = "turn_x", .type = SILT_VECTOR},
    {.name = "turn_y", .type = SILT_VECTOR}, {.name = "turn_z", .type = SILT_VECTOR}};

static int pinning_field(const particle_schema *schema) {
    int f = schema_find_field(schema, "pinned");
    return f >= 0 && (schema->fields[f].flags & SILT_FIELD_PINS) &&
                   schema->fields[f].type == SILT_INT
               ? f
               : -1;
}

static const char *fault_of(const silt_pin_desc *desc, const scenery *props, size_t count) {
    for (int axis = 0; axis < props->globals->domain.dimensions; axis++) {
        if (!(desc->min[axis] <= desc->max[axis])) {
            return "a pin's `min` must be at or below its `max` along each axis";
        }
    }
    return !(desc->release >= 0)                          ? "a pin's `release` must be 0 or more"
           : desc->follow && desc->follow->owner != props ? "a pin's collider is of another world"
           : count >= MOST_PINS                           ? "a group may have up to 4096 pins"
                                                          : NULL;
}

// A box of no thickness holds what lies in its plane, however that was rounded.
static bool is_in_box(const silt_pin_desc *desc, const float x[3], float radius, int dimensions) {
    bool inside = true;
    for (int axis = 0; axis < dimensions; axis++) {
        float slack = 0.001F * radius + 4 * FLT_EPSILON * fabsf(x[axis]);
        inside &= x[axis] >= desc->min[axis] - slack && x[axis] <= desc->max[axis] + slack;
    }
    return inside;
}

static double release_of(const pin_set *pins, int32_t mark) {
    const pin *holder = mark < 0 ? list_at(&pins->all, (size_t)(-1 - mark)) : NULL;
    return holder ? holder->release : mark ? silt_pin_defaults().release : -INFINITY;
}

// A particle that two pins claim goes to the one that holds longer, or else to the later.
static void mark_particles(const pin_set *pins, particle_set *set, const silt_pin_desc *desc,
                           double release) {
    gpu_field_set fields = GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_RADIUS);
    silt_snapshot *living = snapshot_take(set, fields | gpu_pin_fields(&set->data.layout));
    uint32_t count = living ? silt_snapshot_count(living) : 0;
    int32_t *marks = allocate(set->errors, count, sizeof *marks);
    uint32_t found = 0;
    if (living && marks) {
        const float(*positions)[3] = silt_snapshot_field(living, "position");
        const float *radii = silt_snapshot_field(living, "radius");
        const int32_t *before = silt_snapshot_field(living, "pinned");
        for (uint32_t i = 0; i < count; i++) {
            bool inside =
                is_in_box(desc, positions[i], radii[i], set->data.globals->domain.dimensions);
            bool takes = inside && release >= release_of(pins, before[i]);
            marks[i] = takes ? -(int32_t)pins->all.count : before[i];
            found += inside;
        }
    }
    if (found > 0) {
        particles_overwrite(set, count, &(silt_values){"pinned", marks}, 1);
    } else {
        sticky_fail(set->errors, SILT_ERROR_INPUT,
                    "no particle of group '%s' has its centre in this pin's box", set->name);
    }
    free(marks);
    silt_snapshot_destroy(living);
}

bool pins_add(pin_set *pins, particle_set *set, const scenery *props, const silt_pin_desc *desc) {
    silt_pin_desc known = silt_pin_defaults();
    if (pinning_field(set->schema) < 0) {
        return sticky_fail(set->errors, SILT_ERROR_INPUT,
                           "the %s solver has no field `pinned`, and so takes no pins",
                           set->schema->solver);
    }
    if (!silt_read_desc(&known, desc, "silt_pin_desc", sticky_slot(set->errors)) ||
        !no_fault(fault_of(&known, props, pins->all.count), sticky_slot(set->errors))) {
        return false;
    }
    pin *added = list_new(&pins->all, sizeof *added, sticky_slot(set->errors));
    if (added) {
        *added = (pin){scenery_now(props) + known.release, known.follow ? known.follow->id : 0};
        mark_particles(pins, set, &known, added->release);
    }
    if (added && !sticky_ok(set->errors)) {
        list_delete(&pins->all, added);
    }
    return sticky_ok(set->errors);
}

static const silt_collider *carrier_of(const pin *held, const scenery *props) {
    EACH (silt_collider, collider, props->colliders) {
        if (collider->id == held->collider) {
            return collider;
        }
    }
    return NULL;
}

bool pins_predict(const pin_set *pins, const scenery *props, interval frame, silt_stats *expected) {
    bool drives = false;
    EACH (pin, held, pins->all) {
        const silt_collider *carrier = held->release > frame.start ? carrier_of(held, props) : NULL;
        drives |= held->release >= 2 * frame.start - frame.end && held->release <= frame.end;
        if (carrier && carrier->speed + carrier->spin > 0) {
            expected->max_speed = fmax(expected->max_speed, carrier->speed);
            drives = true;
        }
    }
    return drives;
}

// The mean velocity, over the step, of a point fixed to the collider.
static void describe_motion(gpu_params *params, const silt_collider *carrier, double dt) {
    gpu_transform motion = collider_row(carrier).transform;
    dvec3 drift = from_floats(motion.velocity);
    quaternion turn = from_rotation_vector(vscale(from_floats(motion.spin), dt));
    dvec3 origin = vsub(from_floats(motion.position), vscale(drift, dt));
    memcpy(params->values[ORIGIN], origin.at, sizeof origin.at);
    memcpy(params->values[DRIFT], drift.at, sizeof drift.at);
    for (int axis = 0; axis < 3; axis++) {
        dvec3 swing = vscale(vsub(rotate(turn, AXES[axis]), AXES[axis]), 1 / dt);
        memcpy(params->values[TURN_X + axis], swing.at, sizeof swing.at);
    }
}

// Only the kernel that rides on a deforming mesh is compiled with the colliders.
static void run_pin(pin_set *pins, particle_set *set, size_t index, bool lets_go, bool rides) {
    gpu_kernel *kernel = &pins->kernels[rides];
    if (!kernel->desc) {
        gpu_field_set fields = GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_VELOCITY) |
                               gpu_pin_fields(&set->data.layout);
        pins->descs[rides] =
            (gpu_kernel_desc){"move_pinned", .source = &move_pinned_glsl, fields, fields};
        pins->descs[rides].uses = rides ? GPU_USES_COLLIDERS : 0;
        gpu_kernel_create(kernel, &set->data, &pins->descs[rides]);
        pins->params.table = pin_params;
        pins->params.count = SILT_COUNT(pin_params);
        pins->params.dimensions = set->data.globals->domain.dimensions;
    }
    pins->params.values[MARK][0] = -1 - (double)index;
    pins->params.values[LETS_GO][0] = lets_go;
    gpu_kernel_run(kernel, &set->data, &pins->params);
}

// One that is past its time lets go again in each frame, since a checkpoint may have been restored.
void pins_end_step(pin_set *pins, particle_set *set, const scenery *props, interval step,
                   bool is_first) {
    for (size_t k = 0; k < pins->all.count && pinning_field(set->schema) >= 0; k++) {
        const pin *held = pins->all.items[k];
        const silt_collider *carrier = carrier_of(held, props);
        bool is_due = held->release >= step.start && held->release <= step.end;
        bool is_over = held->release <= step.end || (held->collider && !carrier);
        if (carrier && (is_due || !is_over)) {
            describe_motion(&pins->params, carrier, step.end - step.start);
            pins->params.values[CARRIER][0] = carrier->id;
            run_pin(pins, set, k, false, pooled_deforms(carrier->pooled));
        }
        if (is_due || (is_over && is_first)) {
            run_pin(pins, set, k, true, false);
        }
    }
}

void pins_forget_passes(pin_set *pins, gpu_context *gpu) {
    for (size_t k = 0; k < SILT_COUNT(pins->kernels); k++) {
        gpu_variants_free(gpu, &pins->kernels[k].variants);
        pins->kernels[k].desc = NULL;
    }
    gpu_block_free(gpu, &pins->params.block);
}

void pins_free(pin_set *pins) {
    EACH (pin, held, pins->all) {
        free(held);
    }
    list_free(&pins->all);
}
