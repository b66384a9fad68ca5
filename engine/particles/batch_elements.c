#include "batch_elements.h"

#include "base/vector.h"
#include "engine/mesh/welded.h"

static void *field_of(batch *added, uint32_t set, uint32_t field) {
    set_values *elements = &added->elements[set];
    if (!elements->values[field] && sticky_ok(added->set->errors)) {
        elements->values[field] =
            allocate(added->set->errors, elements->count,
                     set_field_size(&added->set->schema->sets.sets[set].fields[field], 1));
    }
    return sticky_ok(added->set->errors) ? elements->values[field] : NULL;
}

static bool is_of_elements(const batch *added, int set, const char *what, const char *name) {
    const particle_schema *schema = added->set->schema;
    return (set >= 0 && schema->sets.sets[set].kind == SILT_SET_ELEMENTS) ||
           sticky_fail(added->set->errors, SILT_ERROR_SOLVER, "the %s solver has no %s '%s'",
                       schema->solver, what, name ? name : "");
}

static silt_corners *make_elements(silt_batch *shown, const char *name, double count) {
    batch *added = (batch *)shown;
    int set = schema_find_set(added->set->schema, name);
    if (!is_of_elements(added, set, "set of elements", name)) {
        return NULL;
    }
    // Each corner takes an entry of the incidence, and so does each particle.
    const gpu_particles *data = &added->set->data;
    double total = data->sets.at[set].levels->slots + (count >= 0 ? floor(count) : INFINITY);
    double most = floor(((double)data->gpu->max_length - 2 - data->columns.slots - shown->count) /
                        data->sets.at[set].corners);
    if (total > most) {
        sticky_fail(added->set->errors, SILT_ERROR_LIMIT,
                    "group '%s' would have %.0f %s, and this device has room for %.0f; give it a "
                    "larger radius",
                    added->set->name, total, name, fmax(most, 0));
        return NULL;
    }
    set_values_free(&added->elements[set]);
    added->elements[set].count = (uint32_t)count;
    return field_of(added, (uint32_t)set, GPU_CORNERS_FIELD);
}

static void *element_field(silt_batch *shown, const char *name) {
    batch *added = (batch *)shown;
    uint32_t field = 0;
    int set = schema_find_set_field(added->set->schema, name, &field);
    return is_of_elements(added, set, "field of elements", name)
               ? field_of(added, (uint32_t)set, field)
               : NULL;
}

static float *texture_coordinates(silt_batch *shown, int corner, int axis) {
    batch *added = (batch *)shown;
    const gpu_sets_desc *sets = &added->set->schema->sets;
    int set = gpu_drawn_set(sets, 3);
    bool valid = corner >= 0 && corner < 3 && axis >= 0 && axis < 2;
    return is_of_elements(added, valid ? set : -1, "such", "texture coordinate")
               ? field_of(added, (uint32_t)set, GPU_FIRST_UV_FIELD + (uint32_t)(2 * corner + axis))
               : NULL;
}

void batch_offer_elements(batch *added) {
    added->shown.elements = make_elements;
    added->shown.element_field = element_field;
    added->shown.texture_coordinates = texture_coordinates;
}

static void check_set(const batch *added, const gpu_set *set, const set_values *elements) {
    const gpu_set_desc *desc = set->desc;
    sticky_error *errors = added->set->errors;
    silt_corners *corners = elements->values[GPU_CORNERS_FIELD];
    for (uint32_t e = 0; e < elements->count && sticky_ok(errors); e++) {
        for (uint32_t k = 0; k < 4; k++) {
            corners[e][k] = corners[e][gpu_min(k, set->corners - 1)];
            if (corners[e][k] >= added->shown.count) {
                sticky_fail(errors, SILT_ERROR_SOLVER,
                            "element %u of '%s' names particle %u, of %u new ones", e, desc->name,
                            corners[e][k], added->shown.count);
            }
        }
    }
    for (uint32_t f = 0; f < desc->field_count; f++) {
        const float *values = gpu_holds_floats(&desc->fields[f]) ? elements->values[f] : NULL;
        size_t words = gpu_host_words(&desc->fields[f]);
        for (size_t at = 0; values && at < words * elements->count && sticky_ok(errors); at++) {
            if (!isfinite(values[at])) {
                sticky_fail(errors, SILT_ERROR_SOLVER,
                            "group '%s': the %s of new element %zu of '%s' is %g", added->set->name,
                            desc->fields[f].name, at / words, desc->name, values[at]);
            }
        }
    }
}

void batch_check_elements(const batch *added) {
    for (uint32_t s = 0; s < added->set->schema->sets.set_count; s++) {
        check_set(added, &added->set->data.sets.at[s], &added->elements[s]);
    }
}

bool batch_has_elements(const batch *added) {
    bool any = false;
    for (uint32_t s = 0; s < GPU_MAX_SETS; s++) {
        any |= added->elements[s].count > 0;
    }
    return any;
}

static bool is_mirrored(const float (*positions)[3], const uint32_t *corners) {
    dvec3 edges[3];
    for (int k = 0; k < 3; k++) {
        edges[k] = vsub(from_floats(positions[corners[k + 1]]), from_floats(positions[corners[0]]));
    }
    return dot(edges[0], cross(edges[1], edges[2])) < 0;
}

void batch_carry(batch *added, const silt_mesh *mesh, const double *transform) {
    sticky_error *errors = added->set->errors;
    int dimensions = added->set->data.globals->domain.dimensions;
    if (silt_mesh_get_info(mesh)->dimensions != dimensions) {
        sticky_fail(errors, SILT_ERROR_INPUT, "a fill in %dD can carry only a %s", dimensions,
                    dimensions == 2 ? "polygon" : "mesh of triangles");
    }
    if (!sticky_ok(errors) ||
        !gpu_drawn_elements(&added->set->data.sets, (uint32_t)dimensions + 1)) {
        return;
    }
    added->carried = mesh_weld(mesh, errors);
    float(*points)[3] = (float(*)[3])added->carried.points;
    for (uint32_t p = 0; transform && p < added->carried.point_count && sticky_ok(errors); p++) {
        dvec3 own = from_floats(points[p]);
        for (size_t axis = 0; axis < (size_t)dimensions; axis++) {
            const double *row = &transform[4 * axis];
            double placed = dot(own, dvec3_of(row[0], row[1], row[2])) + row[3];
            if (!(fabs(placed) <= SILT_MAX_COORDINATE)) {
                sticky_fail(errors, SILT_ERROR_INPUT, "the mesh's transform takes a point to %g",
                            placed);
            }
            points[p][axis] = sticky_ok(errors) ? (float)placed : 0;
        }
    }
}

void batch_mark_elements(batch *added) {
    gpu_particles *data = &added->set->data;
    int dimensions = data->globals->domain.dimensions;
    const gpu_set *solid = gpu_drawn_elements(&data->sets, (uint32_t)dimensions + 1);
    ptrdiff_t set = solid ? solid - data->sets.at : -1;
    int32_t *marks = set >= 0 && added->elements[set].count > 0
                         ? field_of(added, (uint32_t)set, gpu_marks_field(solid->desc->corners))
                         : NULL;
    if (!marks) {
        return;
    }
    host_elements hosts = {
        added->values[GPU_FIELD_POSITION], added->elements[set].values[GPU_CORNERS_FIELD],
        added->elements[set].count, data->sets.at[set].levels->slots, dimensions};
    if (added->carried.face_count > 0) {
        added->embedded = mesh_embed(added->set->errors, &added->carried, &hosts);
    }
    for (uint32_t e = 0; e < hosts.count; e++) {
        bool mirrored = dimensions == 3 && is_mirrored(hosts.positions, hosts.corners[e]);
        marks[e] = (mirrored ? GPU_MARK_MIRRORED : 0) |
                   (added->embedded.face_count ? GPU_MARK_CARRIES : 0);
    }
}

void batch_append_elements(batch *added, uint32_t first) {
    gpu_particles *data = &added->set->data;
    for (uint32_t s = 0; s < GPU_MAX_SETS && sticky_ok(added->set->errors); s++) {
        if (added->elements[s].count > 0) {
            set_append(data, &data->sets.at[s], &added->elements[s], first);
        }
    }
    if (sticky_ok(added->set->errors)) {
        embedded_append(added->set->errors, &added->set->embedded, &added->embedded);
    }
}
