#include "insertion.h"

#include "base/random.h"
#include "batch_elements.h"
#include "engine/mesh/welded.h"
#include "snapshot.h"

#include <float.h>
#include <math.h>

void batch_copy_values(batch *added, const silt_values *given) {
    const particle_schema *schema = added->set->schema;
    int f = schema_find_field(schema, given->field);
    if (f < 0 || added->values[f] || !given->data) {
        sticky_fail(added->set->errors, SILT_ERROR_INPUT, "the field '%s' %s",
                    given->field ? given->field : "",
                    f < 0         ? "is not one of this solver's"
                    : given->data ? "is given twice"
                                  : "has no data");
    } else if (batch_field(added, (uint32_t)f)) {
        memcpy(added->values[f], given->data,
               (size_t)added->shown.count * gpu_host_words(&schema->fields[f]) * 4);
    }
}

static void check_floats(const batch *added, uint32_t f) {
    const silt_field *field = &added->set->schema->fields[f];
    const float *values = added->values[f];
    if (!values || !gpu_holds_floats(field)) {
        return;
    }
    bool positive = f == GPU_FIELD_RADIUS || f == GPU_FIELD_MASS;
    size_t words = gpu_host_words(field);
    for (size_t i = 0; i < added->shown.count && sticky_ok(added->set->errors); i++) {
        for (size_t k = 0; k < added->set->data.layout.fields[f].words; k++) {
            float value = values[i * words + k];
            if (!isfinite(value) || (positive && value < FLT_MIN)) {
                sticky_fail(added->set->errors, SILT_ERROR_INPUT,
                            "group '%s': the %s of new particle %zu is %g, and must be finite%s",
                            added->set->name, field->name, i, value,
                            positive ? " and positive" : "");
            }
        }
    }
}

static void choose_masses(batch *added, solver_hooks solver) {
    const float *radii = added->values[GPU_FIELD_RADIUS];
    float *masses = batch_field(added, GPU_FIELD_MASS);
    for (size_t i = 0; masses && i < added->shown.count; i++) {
        masses[i] = i > 0 && radii[i] == radii[i - 1] ? masses[i - 1]
                                                      : (float)solver.mass(solver.user, radii[i]);
    }
    check_floats(added, GPU_FIELD_MASS);
}

// Returns the id after the highest of the given ones and the group's own.
static uint64_t check_ids(const batch *added) {
    particle_set *set = added->set;
    silt_snapshot *living = snapshot_take(set, 0);
    size_t old = living ? silt_snapshot_count(living) : 0;
    size_t total = old + added->shown.count;
    uint32_t *ids = allocate(added->set->errors, total, sizeof *ids);
    uint64_t next = set->next_id;
    if (living && ids) {
        memcpy(ids, silt_snapshot_field(living, "id"), old * sizeof *ids);
        memcpy(ids + old, added->values[GPU_FIELD_ID], added->shown.count * sizeof *ids);
        qsort(ids, total, sizeof *ids, compare_ids);
        for (size_t i = 1; i < total; i++) {
            if (ids[i] == ids[i - 1]) {
                sticky_fail(added->set->errors, SILT_ERROR_INPUT,
                            "group '%s' would have two particles with id %u", set->name, ids[i]);
            }
        }
        next = ids[total - 1] < next ? next : (uint64_t)ids[total - 1] + 1;
    }
    free(ids);
    silt_snapshot_destroy(living);
    return next;
}

static uint64_t choose_ids(batch *added) {
    uint64_t next = added->set->next_id;
    if (next + added->shown.count - 1 > UINT32_MAX) {
        sticky_fail(added->set->errors, SILT_ERROR_LIMIT, "group '%s' has run out of 32-bit ids",
                    added->set->name);
    }
    uint32_t *ids = batch_field(added, GPU_FIELD_ID);
    for (size_t i = 0; ids && i < added->shown.count; i++) {
        ids[i] = (uint32_t)next++;
    }
    return next;
}

// Does on the host what the walls would do in the first step, so that frame 0 obeys them too.
static void apply_walls(const batch *added) {
    const silt_world_desc *world = &added->set->data.globals->domain;
    float *positions = added->values[GPU_FIELD_POSITION];
    float *radii = added->values[GPU_FIELD_RADIUS];
    for (size_t i = 0; i < added->shown.count; i++) {
        for (int axis = 0; axis < world->dimensions; axis++) {
            float *x = &positions[3 * i + (size_t)axis];
            float low = world->min[axis];
            float high = world->max[axis];
            if (*x >= low && *x <= high) {
                continue;
            }
            if (world->walls[axis] == SILT_WALL_CLOSED) {
                float room = fminf(fabsf(radii[i]), (high - low) / 2);
                *x = *x < low ? low + room : high - room;
            } else if (world->walls[axis] == SILT_WALL_PERIODIC) {
                float along = fmodf(*x - low, high - low);
                *x = fminf(low + (along < 0 ? along + (high - low) : along), high);
            } else {
                radii[i] = -fabsf(radii[i]); // removed
            }
        }
    }
}

// Links follow ids, so those of particles that bring none are moved up with them.
static void offset_links(batch *added, uint64_t first_id) {
    for (uint32_t f = 0; f < added->set->schema->field_count; f++) {
        int32_t *links =
            added->set->schema->fields[f].flags & SILT_FIELD_LINK ? batch_field(added, f) : NULL;
        for (size_t i = 0; links && i < added->shown.count; i++) {
            links[i] = links[i] < 0 ? -1 : (int32_t)((uint32_t)links[i] + (uint32_t)first_id);
        }
    }
}

static void keep_order(batch *added, bool brings_ids, uint64_t next_id) {
    particle_set *set = added->set;
    if (brings_ids && batch_has_elements(added)) {
        sticky_fail(set->errors, SILT_ERROR_SOLVER, "the %s solver generated both ids and elements",
                    set->schema->solver);
    }
    offset_links(added, brings_ids ? 0 : set->next_id);
    if (brings_ids && sticky_ok(added->set->errors)) {
        order_by_id(set->errors, set->schema->fields, set->schema->field_count, added->values,
                    added->shown.count);
    }
    const uint32_t *ids = added->values[GPU_FIELD_ID];
    if (sticky_ok(added->set->errors) && (ids[0] < set->next_id || next_id > INT32_MAX)) {
        sticky_fail(added->set->errors, SILT_ERROR_INPUT,
                    "group '%s' has links or elements, so the ids of new particles must be above "
                    "those it has "
                    "had, and below 2^31",
                    set->name);
    }
}

static void check_all(const batch *added) {
    for (uint32_t f = 0; f < added->set->schema->field_count; f++) {
        check_floats(added, f);
    }
    batch_check_elements(added);
}

void batch_hash(const batch *added, uint64_t *hashes) {
    for (uint32_t f = 0; f < added->set->schema->field_count; f++) {
        const uint32_t *values = added->values[f];
        size_t words = gpu_host_words(&added->set->schema->fields[f]);
        for (size_t i = 0; values && i < words * added->shown.count; i++) {
            uint64_t key = (added->set->next_id * words + i) << 32 | values[i];
            hashes[f] += values[i] ? random_bits(&key) : 0;
        }
    }
}

void batch_insert(batch *added, solver_hooks solver) {
    particle_set *set = added->set;
    gpu_context *gpu = set->data.gpu;
    if (!added->values[GPU_FIELD_POSITION] || !added->values[GPU_FIELD_RADIUS]) {
        sticky_fail(gpu->errors, SILT_ERROR_INPUT, "new particles need a position and a radius");
        return;
    }
    particles_count_children(set);
    check_all(added);
    if (gpu_ok(gpu) && !added->values[GPU_FIELD_MASS]) {
        choose_masses(added, solver);
    }
    bool brings_ids = added->values[GPU_FIELD_ID] != NULL;
    uint64_t next_id = brings_ids ? check_ids(added) : choose_ids(added);
    if (gpu_ok(gpu) && set->data.layout.in_place) {
        keep_order(added, brings_ids, next_id);
    }
    if (gpu_ok(gpu) && solver.prepare) {
        batch_offer_elements(added);
        solver.prepare(solver.user, &added->shown);
        check_all(added);
    }
    if (gpu_ok(gpu)) {
        batch_mark_elements(added);
    }
    if (gpu_ok(gpu)) {
        for (uint32_t f = GPU_FIELD_AGE; f < set->schema->field_count; f++) {
            particles_require(set, added->values[f] ? GPU_FIELD(f) : 0);
        }
        apply_walls(added);
        uint32_t first = set->data.columns.slots;
        gpu_particles_append(&set->data, added->shown.count, (const void *const *)added->values);
        batch_append_elements(added, first);
    }
    if (gpu_ok(gpu)) {
        set->next_id = next_id;
        set->state = PARTICLES_ADDED;
    }
}

batch batch_generate(particle_set *set, const generation *asked, const silt_host *host) {
    batch made = batch_begin(set, 0);
    bool takes_mesh = asked->generator->flags & SILT_GENERATOR_TAKES_MESH;
    int dimensions = set->data.globals->domain.dimensions;
    if (takes_mesh != (asked->mesh != NULL) ||
        (takes_mesh && silt_mesh_get_info(asked->mesh)->dimensions != dimensions)) {
        sticky_fail(set->errors, SILT_ERROR_INPUT, "the generator '%s' %s", asked->generator->name,
                    !takes_mesh       ? "takes no mesh"
                    : dimensions == 2 ? "needs a polygon"
                                      : "needs a mesh");
        return made;
    }
    silt_welded_mesh welded =
        takes_mesh ? mesh_weld(asked->mesh, set->errors) : (silt_welded_mesh){0};
    made.shown.radius = asked->radius;
    made.shown.mesh = takes_mesh ? &welded : NULL;
    made.random = asked->seed;
    batch_offer_elements(&made);
    if (sticky_ok(set->errors)) {
        asked->generator->generate(host, &made.shown);
    }
    made.shown.mesh = NULL;
    welded_mesh_free(&welded);
    return made;
}

// `given` holds the living in order of id, and `contents` every slot.
static void scatter_by_id(batch *contents, const batch *given, const uint32_t *ids) {
    const particle_schema *schema = given->set->schema;
    const uint32_t *slot_ids = contents->values[GPU_FIELD_ID];
    const float *radii = contents->values[GPU_FIELD_RADIUS];
    for (size_t slot = 0; slot < contents->shown.count && sticky_ok(given->set->errors); slot++) {
        const uint32_t *found = radii[slot] < 0 ? NULL
                                                : bsearch(&slot_ids[slot], ids, given->shown.count,
                                                          sizeof *ids, compare_ids);
        for (uint32_t f = 0; found && f < schema->field_count; f++) {
            size_t size = (size_t)gpu_host_words(&schema->fields[f]) * 4;
            char *to = given->values[f] ? batch_field(contents, f) : NULL;
            if (to) {
                memcpy(to + slot * size, (char *)given->values[f] + (size_t)(found - ids) * size,
                       size);
            }
        }
    }
}

bool particles_overwrite(particle_set *set, uint32_t count, const silt_values *values,
                         size_t value_count) {
    silt_snapshot *living = snapshot_take(set, 0);
    if (living && silt_snapshot_count(living) != count) {
        sticky_fail(set->errors, SILT_ERROR_INPUT, "group '%s' has %u particles, not %u", set->name,
                    silt_snapshot_count(living), count);
    }
    batch given = batch_begin(set, count);
    for (size_t i = 0; i < value_count && sticky_ok(set->errors); i++) {
        batch_copy_values(&given, &values[i]);
    }
    if (given.values[GPU_FIELD_ID]) {
        sticky_fail(set->errors, SILT_ERROR_INPUT, "a particle's id never changes");
    }
    check_all(&given);
    batch contents = sticky_ok(set->errors) ? batch_download(set) : batch_begin(set, 0);
    scatter_by_id(&contents, &given, silt_snapshot_field(living, "id"));
    if (count > 0 && sticky_ok(set->errors)) {
        apply_walls(&contents);
        batch_upload(&contents, false);
    }
    batch_free(&contents);
    batch_free(&given);
    silt_snapshot_destroy(living);
    return sticky_ok(set->errors);
}
