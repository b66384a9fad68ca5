// Giving a running group another solver, or a newer build of its own.
#include "contents.h"
#include "engine/scenery/broad_phase.h"
#include "engine/scenery/emitter.h"
#include "engine/scenery/reactions.h"

#include <stdlib.h>

static bool same_unit(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "") == 0;
}

// The old solver's field that means the same as the new one's, or -1.
static int counterpart(const silt_solver *old, const silt_field *field, bool rebuilt) {
    int index = solver_find_field(old, field->name);
    const silt_field *known = &old->fields[index < 0 ? 0 : index];
    bool private = (field->flags | known->flags) & SILT_FIELD_HIDDEN;
    return index >= 0 && known->type == field->type &&
                   (rebuilt || (!private && same_unit(known->unit, field->unit)))
               ? index
               : -1;
}

// What the user has set carries over. What they have not takes the new default.
static void carry_params(silt_group *group, const silt_group *old, bool rebuilt) {
    for (uint32_t i = 0; i < group->solver->param_count; i++) {
        const silt_param *param = &group->solver->params[i];
        int index = solver_find_param(old->solver, param->name);
        if (index < 0) {
            continue;
        }
        const silt_param *known = &old->solver->params[index];
        const double *value = old->params.values[index];
        bool set = false;
        for (int k = 0; k < (known->type == SILT_VECTOR ? old->params.dimensions : 1); k++) {
            set |= value[k] != known->value[k];
        }
        bool alike = known->type == param->type && known->flags == param->flags &&
                     (rebuilt || (same_unit(known->unit, param->unit) &&
                                  same_unit(known->choices, param->choices)));
        if (set && alike &&
            (param->flags & SILT_PARAM_DERIVED ? rebuilt : silt_param_check(param, value, NULL))) {
            memcpy(group->params.values[i], value, sizeof group->params.values[i]);
        }
    }
}

static void carry_style(silt_group *group, const silt_group *old) {
    silt_style style = old->sprites.style;
    gpu_quantity shown = {GPU_FIELD_VELOCITY, -1};
    memcpy(group->color_by, old->color_by, sizeof group->color_by);
    if (style.color_by && !solver_find_quantity(group->solver, group->color_by, &shown, NULL)) {
        snprintf(group->color_by, sizeof group->color_by, "speed");
        style.range[0] = style.range[1] = 0;
    }
    gpu_sprites_set_style(group->world->gpu, &group->sprites, &style,
                          style.color_by ? &shown : NULL);
    group_need(group, gpu_sprites_fields(&group->sprites));
}

// A newer build keeps the slots as they are, and so goes on as the old would have. Another solver
// gets the particles as if they were being added.
static void carry_particles(silt_group *group, const silt_group *old, batch *before, bool rebuilt) {
    const silt_solver *solver = group->solver;
    uint32_t count = before->shown.count;
    if (!rebuilt) {
        count = order_by_id(before->gpu, old->solver->fields, old->solver->field_count,
                            before->values, count);
    }
    batch after = batch_begin(group, count);
    bool whole = true;
    for (uint32_t f = 0; f < solver->field_count; f++) {
        int from = counterpart(old->solver, &solver->fields[f], rebuilt);
        whole &= from >= 0;
        if (from >= 0) {
            after.values[f] = before->values[from];
            before->values[from] = NULL;
        } else if (solver->fields[f].flags & SILT_FIELD_LINK) {
            batch_field(&after, f);
        }
    }
    if (rebuilt && group->particles.has_links == old->particles.has_links) {
        contents_put(group, &after, whole && old->state != GROUP_CHANGED);
    } else if (count > 0 && gpu_ok(after.gpu)) {
        after.shown.count =
            order_by_id(after.gpu, solver->fields, solver->field_count, after.values, count);
        group->next_id = 0;
        batch_add(&after);
        group->next_id = old->next_id;
    }
    group_need(group, old->particles.has_life ? GPU_LIFE_FIELDS : 0);
    batch_free(&after);
}

static void carry_start_values(silt_emitter *emitter, const silt_group *old, bool rebuilt) {
    const gpu_particles *particles = &emitter->group->particles;
    uint32_t before[GPU_MAX_COLUMNS][4];
    memcpy(before, emitter->start_values, sizeof before);
    memset(emitter->start_values, 0, sizeof before);
    for (uint32_t f = GPU_ENGINE_FIELDS; f < particles->field_count; f++) {
        const gpu_field *field = &particles->fields[f];
        uint32_t *words = &emitter->start_values[field->column][field->offset];
        int from = counterpart(old->solver, field->desc, rebuilt);
        if (from >= 0) {
            const gpu_field *known = &old->particles.fields[from];
            memcpy(words, &before[known->column][known->offset], field->words * sizeof *words);
        } else if (field->desc->flags & SILT_FIELD_LINK) {
            *words = UINT32_MAX;
        }
    }
}

// Linking finds errors that compiling does not.
static void link_as_before(silt_group *group, const silt_group *old) {
    for (uint32_t k = 0; k < group->solver->kernel_count && gpu_ok(group->world->gpu); k++) {
        int before = solver_find_kernel(old->solver, group->solver->kernels[k].name);
        if (before < 0 || old->kernels[before].has_run) {
            gpu_kernel_link(&group->kernels[k], &group->particles, &group->params);
        }
    }
}

// The group's parts point to one another, so each version works only in the group's own place.
// `spare` holds the one that is not there.
static void exchange(silt_group *group, silt_group *spare) {
    silt_group held = *group;
    *group = *spare;
    *spare = held;
}

void group_replace_solver(silt_group *group, const silt_solver *solver) {
    gpu_context *gpu = group->world->gpu;
    bool rebuilt = strcmp(solver->desc.name, group->solver->desc.name) == 0;
    bool sound = group_settle(group);
    if (rebuilt && gpu->errors->first.code != SILT_ERROR_DEVICE) {
        gpu->errors->first.code = SILT_OK; // the new build may be the cure
    }
    batch before = contents_take(group);
    if (!gpu_ok(gpu)) {
        batch_free(&before);
        return;
    }
    impulses_take(group);
    silt_group old = {.world = group->world,
                      .name = group->name,
                      .next_id = group->next_id,
                      .steps = group->steps,
                      .emitters = group->emitters,
                      .touches = group->touches,
                      .substeps = group->substeps,
                      .founders = {group->founders[0], group->founders[1]}};
    exchange(group, &old);
    group_build(group, solver);
    carry_params(group, &old, rebuilt);
    carry_style(group, &old);
    if (old.particles.impact_column >= 0 && gpu_ok(gpu)) {
        group_watch_hits(group, old.particles.least_impact);
    }
    if (gpu_ok(gpu)) {
        carry_particles(group, &old, &before, rebuilt);
    }
    if (rebuilt) {
        link_as_before(group, &old);
    }
    bool works = gpu_ok(gpu) && (!sound || group_settle(group));
    if (works) {
        EACH (silt_emitter, emitter, group->emitters) {
            carry_start_values(emitter, &old, rebuilt);
        }
        exchange(group, &old);
    }
    group_unbuild(group);
    *group = old;
    batch_free(&before);
}

bool silt_group_set_solver(silt_group *group, const silt_solver *solver, silt_error *error) {
    if (!solver) {
        return silt_fail(error, SILT_ERROR_INPUT, "a group needs a solver");
    }
    gpu_enter(group->world->gpu);
    group_replace_solver(group, solver_newest(solver));
    return gpu_leave(group->world->gpu, error);
}
