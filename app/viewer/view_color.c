// Colouring a group by any quantity, and going back to its scene's style.
#include "viewer.h"

#include <stdlib.h>

bool coloring_begin(viewer *v, bool keep_choices) {
    size_t count = 1; // a scene has at least that
    while (silt_world_group(v->sim.world, count)) {
        count++;
    }
    if (!keep_choices) {
        free(v->colorings);
        v->colorings = calloc(count, sizeof *v->colorings);
    }
    for (size_t g = 0; v->colorings && g < count; g++) {
        coloring *colors = &v->colorings[g];
        colors->own = *silt_group_get_style(silt_world_group(v->sim.world, g));
        if (colors->own.color_by) {
            snprintf(colors->own_quantity, sizeof colors->own_quantity, "%s", colors->own.color_by);
            colors->own.color_by = colors->own_quantity;
        }
        if (colors->choice) {
            coloring_choose(v, g, colors->choice);
        }
    }
    return v->colorings || silt_out_of_memory(&v->sim.error);
}

// The solver's own fields come before the engine's, since they say more.
const char *coloring_name(const silt_group *group, size_t choice, int dimensions) {
    if (choice < 2) {
        return choice ? "speed" : "as in the scene";
    }
    const silt_solver *solver = silt_group_solver(group);
    const silt_field *field = NULL;
    size_t next = 2;
    for (size_t i = SILT_ENGINE_FIELDS; (field = silt_solver_field(solver, i)); i++) {
        if (silt_group_has_field(group, field->name) && next++ == choice) {
            return field->name;
        }
    }
    const silt_scalar *scalar = NULL;
    for (size_t i = 0; (scalar = silt_solver_scalar(solver, i)); i++) {
        bool listed = false;
        for (size_t f = SILT_ENGINE_FIELDS; (field = silt_solver_field(solver, f)); f++) {
            listed |= strcmp(field->name, scalar->name) == 0;
        }
        if (!listed && scalar->component < dimensions &&
            silt_group_has_field(group, scalar->field->name) && next++ == choice) {
            return scalar->name;
        }
    }
    return NULL;
}

void coloring_choose(viewer *v, size_t group, size_t choice) {
    silt_group *chosen = silt_world_group(v->sim.world, group);
    silt_style wanted = v->colorings[group].own;
    if (choice) {
        wanted = silt_style_defaults();
        wanted.color_by = coloring_name(chosen, choice, v->sim.info->world->dimensions);
    }
    // Only what decides the colours changes. The rest may point to memory that the group owns.
    silt_style style = *silt_group_get_style(chosen);
    style.draw = wanted.draw;
    style.blend = wanted.blend;
    style.color_by = wanted.color_by;
    style.colormap = wanted.colormap;
    style.gradient = wanted.gradient;
    style.color_over_life = wanted.color_over_life;
    memcpy(style.range, wanted.range, sizeof style.range);
    v->colorings[group].choice = choice;
    if (!silt_group_set_style(chosen, &style, &v->sim.error)) {
        viewer_report_error(v, false);
    }
}

void coloring_revise(viewer *v) {
    const silt_group *group = NULL;
    for (size_t g = 0; v->colorings && (group = silt_world_group(v->sim.world, g)); g++) {
        coloring *colors = &v->colorings[g];
        if (colors->own.color_by &&
            !silt_solver_check_quantity(silt_group_solver(group), colors->own.color_by, NULL)) {
            colors->own.color_by = "speed";
            colors->own.range[0] = colors->own.range[1] = 0;
        }
        bool listed = coloring_name(group, colors->choice, v->sim.info->world->dimensions);
        coloring_choose(v, g, listed ? colors->choice : 0);
    }
}

// The groups go back to their own colours together, after the one with the most quantities.
void coloring_cycle(viewer *v) {
    const silt_group *group = NULL;
    bool moved = false;
    for (size_t g = 0; v->colorings && (group = silt_world_group(v->sim.world, g)); g++) {
        size_t next = v->colorings[g].choice + 1;
        if (coloring_name(group, next, v->sim.info->world->dimensions)) {
            coloring_choose(v, g, next);
            moved = true;
        }
    }
    for (size_t g = 0; v->colorings && !moved && silt_world_group(v->sim.world, g); g++) {
        coloring_choose(v, g, 0);
    }
}
