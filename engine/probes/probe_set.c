#include "probe_set.h"

#include "base/vector.h"
#include "engine/scenery/group_filter.h"
#include "gl/device/scope.h"

static bool check_position(const silt_probe_desc *desc, const silt_world_desc *domain,
                           silt_error *error) {
    for (int axis = 0; axis < domain->dimensions; axis++) {
        char name = "xyz"[axis];
        float x = desc->position[axis];
        bool along_line = desc->kind == SILT_PROBE_HEIGHT && axis == 1;
        if (!along_line && !(x >= domain->min[axis] && x <= domain->max[axis])) {
            return silt_fail(error, SILT_ERROR_INPUT,
                             "the probe is at %c = %g, and the domain is from %g to %g", name, x,
                             domain->min[axis], domain->max[axis]);
        }
    }
    return (desc->radius >= 0 && isfinite(desc->radius)) ||
           no_fault("a probe's radius must be 0 or more, and finite", error);
}

static bool check_box(const silt_probe_desc *desc, const silt_world_desc *domain,
                      silt_error *error) {
    for (int axis = 0; axis < domain->dimensions; axis++) {
        char name = "xyz"[axis];
        float min = desc->min[axis];
        float max = desc->max[axis];
        if (!(min < max && min < domain->max[axis] && max > domain->min[axis])) {
            return silt_fail(error, SILT_ERROR_INPUT,
                             "a probe's box must have min below max and meet the domain, but its "
                             "%c is from %g to %g, and the domain's from %g to %g",
                             name, min, max, domain->min[axis], domain->max[axis]);
        }
    }
    return true;
}

static bool check_groups(const probe_set *owner, const silt_group_names *named, silt_error *error) {
    for (size_t i = 0; named->names && i < named->count; i++) {
        bool found = false;
        EACH (particle_set, group, owner->groups) {
            found |= strcmp(group->name, named->names[i]) == 0;
        }
        if (!found) {
            return silt_fail(error, SILT_ERROR_INPUT, "there is no group '%s'", named->names[i]);
        }
    }
    return (named->names ? named->count : owner->groups.count) > 0 ||
           no_fault("a probe needs a group to measure", error);
}

static bool check_name(const silt_probe *probe, silt_error *error) {
    EACH (silt_probe, other, probe->owner->all) {
        if (other != probe && strcmp(other->desc.name, probe->desc.name) == 0) {
            return silt_fail(error, SILT_ERROR_INPUT, "there is already a probe '%s'",
                             probe->desc.name);
        }
    }
    return true;
}

static bool check_probe(const silt_probe *probe, silt_error *error) {
    const silt_probe_desc *desc = &probe->desc;
    const silt_world_desc *domain = probe->owner->domain;
    if (desc->kind > SILT_PROBE_BOX) {
        return no_fault("the probe is of no known kind", error);
    }
    if ((desc->kind == SILT_PROBE_POINT) != (desc->field[0] != '\0')) {
        return no_fault("a probe at a point needs a field, and no other takes one", error);
    }
    return (desc->kind == SILT_PROBE_BOX ? check_box : check_position)(desc, domain, error) &&
           check_groups(probe->owner, &desc->groups, error) && check_name(probe, error);
}

static void name_value(silt_probe *probe, const char *name) {
    snprintf(probe->value_names[probe->value_count++], SCALAR_NAME_SIZE, "%s", name);
}

static size_t width_of(const char *field, gpu_quantity quantity) {
    return quantity.component < 0 && strcmp(field, "speed") != 0 ? 3 : 1;
}

static void name_components(silt_probe *probe, const particle_schema *schema, gpu_quantity found) {
    if (width_of(probe->desc.field, found) == 1) {
        name_value(probe, probe->desc.field);
        return;
    }
    for (found.component = 0; found.component < 3; found.component++) {
        schema_name_scalar(schema, found, probe->value_names[probe->value_count++]);
    }
}

// Every group that is named must have the field. If none is named, one will do.
static bool find_field(silt_probe *probe, silt_error *error) {
    const silt_probe_desc *desc = &probe->desc;
    silt_error cause;
    EACH (particle_set, group, probe->owner->groups) {
        gpu_quantity found;
        if (!group_filter_passes(&desc->groups, group->name)) {
            continue;
        }
        if (!schema_find_quantity(group->schema, desc->field, &found, &cause)) {
            if (desc->groups.names) {
                return no_fault(cause.message, error);
            }
        } else if (probe->value_count == 0) {
            name_components(probe, group->schema, found);
        } else if (probe->value_count != width_of(desc->field, found)) {
            return silt_fail(error, SILT_ERROR_INPUT,
                             "'%s' is a vector in some of the probe's groups, but not in all",
                             desc->field);
        }
    }
    return probe->value_count > 0 || no_fault(cause.message, error);
}

// Particles age only from when something first needs their age.
static bool require_field(const silt_probe *probe, silt_error *error) {
    gpu_enter(probe->owner->gpu);
    EACH (particle_set, group, probe->owner->groups) {
        gpu_quantity quantity;
        if (probe_measures(probe, group, &quantity)) {
            particles_require(group, GPU_FIELD(quantity.field));
        }
    }
    return gpu_leave(probe->owner->gpu, error);
}

static bool name_values(silt_probe *probe, silt_error *error) {
    if (probe->desc.kind == SILT_PROBE_POINT) {
        return find_field(probe, error) && require_field(probe, error);
    }
    bool box = probe->desc.kind == SILT_PROBE_BOX;
    name_value(probe, box ? "count" : "height");
    name_value(probe, box ? "mass" : "depth");
    return true;
}

static bool copy_desc(silt_probe *probe, silt_probe_desc given, silt_error *error) {
    char numbered[32];
    snprintf(numbered, sizeof numbered, "probe_%u", probe->owner->made + 1);
    probe->desc = given;
    probe->desc.name = strdup(given.name && given.name[0] ? given.name : numbered);
    probe->desc.field = strdup(given.field ? given.field : "");
    return group_filter_copy(&probe->desc.groups, error) &&
           ((probe->desc.name && probe->desc.field) || silt_out_of_memory(error));
}

silt_probe *probe_create(probe_set *owner, const silt_probe_desc *desc, silt_error *error) {
    silt_probe_desc known = silt_probe_defaults();
    if (owner->all.count == SILT_MAX_PROBES) {
        silt_fail(error, SILT_ERROR_LIMIT, "a world can have at most %d probes", SILT_MAX_PROBES);
        return NULL;
    }
    silt_probe *probe = silt_read_desc(&known, desc, "silt_probe_desc", error)
                            ? list_new(&owner->all, sizeof *probe, error)
                            : NULL;
    if (!probe) {
        return NULL;
    }
    probe->owner = owner;
    if (!copy_desc(probe, known, error) || !check_probe(probe, error) ||
        !name_values(probe, error)) {
        silt_probe_remove(probe);
        return NULL;
    }
    owner->made++;
    return probe;
}

static bool is_liquid(const particle_set *group) {
    return group->schema->even_births;
}

static bool has_liquid(const probe_set *owner) {
    bool found = false;
    EACH (particle_set, group, owner->groups) {
        found |= is_liquid(group);
    }
    return found;
}

// A group may have been given another solver since the probe was added.
bool probe_measures(const silt_probe *probe, const particle_set *group, gpu_quantity *quantity) {
    const silt_probe_desc *desc = &probe->desc;
    if (!group_filter_passes(&desc->groups, group->name) ||
        (group->schema->follows && !desc->groups.names)) {
        return false;
    }
    if (desc->kind == SILT_PROBE_POINT) {
        return schema_find_quantity(group->schema, desc->field, quantity, NULL) &&
               width_of(desc->field, *quantity) == probe->value_count;
    }
    bool box = desc->kind == SILT_PROBE_BOX;
    *quantity = (gpu_quantity){box ? GPU_FIELD_MASS : GPU_FIELD_RADIUS, 0};
    return box || desc->groups.names || is_liquid(group) || !has_liquid(probe->owner);
}

void silt_probe_remove(silt_probe *probe) {
    if (probe) {
        free((void *)probe->desc.name);
        free((void *)probe->desc.field);
        group_filter_free(&probe->desc.groups);
        list_delete(&probe->owner->all, probe);
    }
}

const silt_probe_desc *silt_probe_get_desc(const silt_probe *probe) {
    RETURN_IF_NULL(NULL, NULL, probe);
    return &probe->desc;
}

const char *silt_probe_value_name(const silt_probe *probe, size_t index) {
    RETURN_IF_NULL(NULL, NULL, probe);
    return index < probe->value_count ? probe->value_names[index] : NULL;
}

void probes_free(probe_set *owner) {
    while (owner->all.count) {
        silt_probe_remove(owner->all.items[owner->all.count - 1]);
    }
    list_free(&owner->all);
    list_free(&owner->groups);
    gpu_region_reader_free(owner->gpu, &owner->reader);
}
