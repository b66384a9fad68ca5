// Looking things up in a solver's tables.
#include "descriptor.h"

#include <string.h>

const silt_generator *silt_solver_generator(const silt_solver *solver, size_t index) {
    RETURN_IF_NULL(NULL, NULL, solver);
    return index < solver->generator_count ? &solver->generators[index] : NULL;
}

bool silt_solver_check_quantity(const silt_solver *solver, const char *quantity,
                                silt_error *error) {
    RETURN_IF_NULL(false, error, solver, quantity);
    gpu_quantity found;
    return schema_find_quantity(&solver->schema, quantity, &found, error);
}

const char *silt_solver_name(const silt_solver *solver) {
    RETURN_IF_NULL(NULL, NULL, solver);
    return solver->desc.name;
}

const char *silt_solver_summary(const silt_solver *solver) {
    RETURN_IF_NULL(NULL, NULL, solver);
    return solver->desc.summary ? solver->desc.summary : "";
}

const char *silt_solver_generates(const silt_solver *solver) {
    RETURN_IF_NULL(NULL, NULL, solver);
    return solver->generators[0].name;
}

bool silt_solver_needs_compute(const silt_solver *solver) {
    RETURN_IF_NULL(false, NULL, solver);
    return solver->desc.flags & SILT_SOLVER_COMPUTE_ONLY;
}

const char *silt_solver_path(const silt_solver *solver) {
    RETURN_IF_NULL(NULL, NULL, solver);
    return solver->path ? solver->path : "";
}

bool silt_solver_couples(const silt_solver *solver) {
    RETURN_IF_NULL(false, NULL, solver);
    return solver->desc.plan_coupling != NULL;
}

bool silt_solver_follows(const silt_solver *solver) {
    RETURN_IF_NULL(false, NULL, solver);
    return solver->schema.follows;
}

bool silt_solver_draws(const silt_solver *solver, uint32_t corners) {
    RETURN_IF_NULL(false, NULL, solver);
    return gpu_drawn_set(&solver->schema.sets, corners) >= 0;
}

const silt_param *silt_solver_param(const silt_solver *solver, size_t index) {
    RETURN_IF_NULL(NULL, NULL, solver);
    for (uint32_t i = 0; i < solver->param_count; i++) {
        if (!(solver->params[i].flags & SILT_PARAM_DERIVED) && index-- == 0) {
            return &solver->params[i];
        }
    }
    return NULL;
}

const silt_field *silt_solver_field(const silt_solver *solver, size_t index) {
    RETURN_IF_NULL(NULL, NULL, solver);
    for (uint32_t i = 0; i < solver->schema.field_count; i++) {
        if (!(solver->schema.fields[i].flags & SILT_FIELD_HIDDEN) && index-- == 0) {
            return &solver->schema.fields[i];
        }
    }
    return NULL;
}

const silt_scalar *silt_solver_scalar(const silt_solver *solver, size_t index) {
    RETURN_IF_NULL(NULL, NULL, solver);
    return index < solver->scalar_count ? &solver->scalars[index] : NULL;
}

const silt_figure *silt_solver_figure(const silt_solver *solver, size_t index) {
    RETURN_IF_NULL(NULL, NULL, solver);
    return index < solver->figure_count ? &solver->figures[index] : NULL;
}

const silt_source *silt_solver_source(const silt_solver *solver, size_t index) {
    RETURN_IF_NULL(NULL, NULL, solver);
    for (uint32_t k = 0; k < solver->kernel_count; k++) {
        const silt_source *source = solver->kernels[k].source;
        uint32_t first = 0;
        while (strcmp(solver->kernels[first].source->file, source->file) != 0) {
            first++;
        }
        if (first == k && index-- == 0) {
            return source;
        }
    }
    return index == 0 && solver->kernel_count ? solver->kernels[0].common : NULL;
}
