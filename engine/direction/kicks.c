#include "kicks.h"

#include "engine/mesh/triangle_mesh.h"
#include "engine/scenery/group_filter.h"

// Particles that were born in the last step are taken back to where they were born.
static bool note_homes(kicks *state, particle_set *set, bool is_first) {
    int field = set->data.layout.home_field;
    if (field < 0) {
        return sticky_fail(set->errors, SILT_ERROR_LIMIT,
                           "the %s solver's fields leave no room for where its particles began",
                           set->schema->solver);
    }
    particles_require(set, GPU_FIELD(field));
    if (is_first || state->homes_until != set->next_id) {
        gpu_kick_kind kind =
            !is_first && gpu_has_life(&set->data) ? GPU_NOTE_BIRTHPLACES : GPU_NOTE_HOMES;
        gpu_kick_run(&state->passes[kind], &state->block, &set->data, kind, &(gpu_kick){0}, NULL);
    }
    state->homes_until = set->next_id;
    return true;
}

static gpu_kick kick_of(const silt_force *force, double seconds) {
    const silt_force_desc *desc = &force->desc;
    bool flat = force->owner->globals->domain.dimensions == 2;
    dvec3 degrees = flat ? dvec3_of(0, 0, desc->rotation[2]) : from_floats(desc->rotation);
    quaternion turn = from_euler(vscale(degrees, M_PI / 180));
    gpu_kick kick = {.radius = desc->radius,
                     .rotation[3] = (float)turn.w,
                     .scale = {desc->scale[0], desc->scale[1], flat ? 1 : desc->scale[2]},
                     .size = desc->length,
                     .strength = force->row.strength,
                     .drag = (float)force_drag(force),
                     .seconds = (float)seconds,
                     .tiled = desc->tiled,
                     .triangles = desc->mesh ? desc->mesh->info.triangles : 0};
    memcpy(kick.position, force->row.position, sizeof kick.position);
    to_floats(turn.v, kick.rotation);
    for (int axis = 0; desc->field && axis < 3; axis++) {
        const silt_vector_field *field = desc->field;
        double width = (double)field->max[axis] - field->min[axis];
        kick.cells[axis] = field->cells[axis];
        kick.least[axis] = field->min[axis];
        kick.cells_a_metre[axis] = width > 0 ? (float)(field->cells[axis] / width) : 0;
    }
    return kick;
}

void kicks_apply(kicks *state, particle_set *set, scenery *owner, interval frame, double time) {
    double half = owner->globals->dt / 2;
    interval around = overlap_of((interval){time - half, time + half}, frame);
    EACH (silt_force, force, owner->forces) {
        silt_force_kind kind = force->desc.kind;
        if (!force_kicks(force) || !group_filter_passes(&force->desc.groups, set->name) ||
            (kind == SILT_FORCE_HOME && !note_homes(state, set, time == frame.start))) {
            continue;
        }
        force_sample(force, SAMPLE_MEAN, around);
        if (force->row.strength != 0) {
            gpu_kick_kind pass = kind == SILT_FORCE_HOME      ? GPU_KICK_HOME
                                 : kind == SILT_FORCE_SURFACE ? GPU_KICK_SURFACE
                                                              : GPU_KICK_FIELD;
            gpu_kick kick = kick_of(force, around.end - around.start);
            gpu_kick_run(&state->passes[pass], &state->block, &set->data, pass, &kick,
                         &force->geometry);
        }
    }
}

void kicks_free(kicks *state, gpu_context *gpu) {
    for (size_t kind = 0; kind < GPU_KICK_KINDS; kind++) {
        gpu_pass_delete(gpu, &state->passes[kind]);
    }
    gpu_block_free(gpu, &state->block);
    *state = (kicks){0};
}
