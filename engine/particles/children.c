#include "children.h"

#include <math.h>
#include <stdarg.h>

void children_add_up(particle_set *set, double most, double allowed, const char *excuse, ...) {
    nursery *own = &set->children;
    if (own->brood.litters == 0) {
        own->promised = 0;
        text_free(&own->excuses);
    }
    own->promised += most;
    double limit = fmax(fmin(own->promised, allowed), 0);
    if (!particles_have_room(set, fmax(limit - own->brood.room, 1))) {
        return;
    }
    char line[512];
    va_list arguments;
    va_start(arguments, excuse);
    vsnprintf(line, sizeof line, excuse, arguments);
    va_end(arguments);
    text_add(&own->excuses, "%s\n", line);
    gpu_brood_make_room(&own->brood, &set->data, (uint32_t)fmax(limit, 1));
    gpu_brood_add_up(set->data.gpu, &own->brood, (uint32_t)limit);
}

void children_expect(particle_set *set) {
    if (set->data.columns.slots == 0) {
        gpu_brood_make_room(&set->children.brood, &set->data, 1);
    }
}

void children_spawn(particle_set *set, gpu_kernel *kernel, gpu_params *params, double most) {
    const gpu_kernel_desc *desc = kernel->desc;
    const char *fault = !desc->spawns ? "has no `spawns`, and so is for `host->run`"
                        : desc->access.peer_reads && !set->coupling
                            ? "uses the peer, and so can spawn only in a call that has one"
                        : isnan(most) ? "was given no number as the most children it may make"
                                      : NULL;
    if (fault) {
        sticky_fail(set->errors, SILT_ERROR_SOLVER, "%s %s", desc->name, fault);
        return;
    }
    most = fmax(floor(most), 0);
    particles_require(set, desc->reads | desc->writes |
                               (desc->counted_in ? 0 : GPU_FIELD(desc->counts)));
    gpu_child_kernel_count(kernel, &set->data, &set->children.brood);
    children_add_up(set, most, INFINITY, "and the %s solver's budget for '%s' was %.0f",
                    set->schema->solver, desc->name, most);
    if (set->coupling) {
        gpu_coupling_prepare(set->coupling, &set->data, desc);
    }
    gpu_child_kernel_run(kernel, &set->data, params, &set->children.brood, (uint32_t)set->next_id);
}

// A child may be as much as two frames old when it is made; see litter.glsl.
void children_end_frame(particle_set *set, bool stepped, double seconds) {
    if (sticky_ok(set->errors)) {
        set->kin.first_new_id = set->next_id;
        set->kin.eldest = 2.001 * seconds;
    }
    if (stepped || set->children.brood.room) {
        particles_measure(set);
    }
}

void archive_children(archive *file, particle_set *set, bool stored) {
    gpu_columns *columns = &set->data.columns;
    if (!stored) {
        set->kin.first_new_id = archive_is_reading(file) ? set->next_id : set->kin.first_new_id;
        return;
    }
    archive_long(file, &set->kin.first_new_id, (uint64_t)UINT32_MAX + 1);
    archive_numbers(file, &set->kin.eldest, 1);
    uint32_t unfilled =
        (uint32_t)archive_peek(file, columns->slots ? columns->unfilled : 0, SILT_MAX_PARTICLES);
    if (archive_is_reading(file) && unfilled && columns->slots) {
        columns->unfilled = unfilled;
        if (set->state == PARTICLES_MEASURING) {
            particles_measure(set);
        }
    }
}
