#include "descriptor.h"

#include "kernel_access.h"
#include "row_checks.h"

#include <stddef.h>
#include <string.h>

// Every kind of row starts with its name.
static int find_row(const void *rows, size_t row_size, uint32_t count, const char *name) {
    for (uint32_t i = 0; name && i < count; i++) {
        if (strcmp(*(const char *const *)((const char *)rows + i * row_size), name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

int solver_find_param(const silt_solver *solver, const char *name) {
    return find_row(solver->params, sizeof(silt_param), solver->param_count, name);
}

int solver_find_kernel(const silt_solver *solver, const char *name) {
    return find_row(solver->kernels, sizeof(gpu_kernel_desc), solver->kernel_count, name);
}

int solver_find_generator(const silt_solver *solver, const char *name) {
    return find_row(solver->generators, sizeof(silt_generator), solver->generator_count, name);
}

static bool names_a_function(const silt_solver *solver, const char *name) {
    return name && (is_vocabulary(name) || schema_find_field(&solver->schema, name) >= 0 ||
                    schema_find_set_field(&solver->schema, name, &(uint32_t){0}) >= 0 ||
                    schema_find_scalar(&solver->schema, name) >= 0 ||
                    solver_find_kernel(solver, name) >= 0);
}

static bool read_param(silt_solver *solver, const void *row, silt_error *error) {
    const silt_param *param = row;
    if (!check_name("parameter", param->name, solver_find_param(solver, param->name) >= 0, error)) {
        return false;
    }
    if (!check_param_row(param, error)) {
        return false;
    }
    silt_error cause;
    if (!(param->flags & SILT_PARAM_DERIVED) && !silt_param_check(param, param->value, &cause)) {
        return silt_fail(error, SILT_ERROR_SOLVER, "the default of %s", cause.message);
    }
    solver->params[solver->param_count++] = *param;
    return true;
}

bool solver_add_field(silt_solver *solver, const silt_field *field, silt_error *error) {
    uint32_t index = solver->schema.field_count;
    solver->schema.fields[index] = *field;
    for (uint32_t i = 0; i < gpu_host_words(field) && !(field->flags & SILT_FIELD_HIDDEN); i++) {
        char *name = solver->scalar_names[solver->scalar_count];
        size_t size = sizeof solver->scalar_names[0];
        if (field->type != SILT_VECTOR) {
            snprintf(name, size, "%s", field->name);
        } else if (index < GPU_ENGINE_FIELDS) {
            snprintf(name, size, "%s%c", index == GPU_FIELD_VELOCITY ? "v" : "", "xyz"[i]);
        } else {
            snprintf(name, size, "%s_%c", field->name, "xyz"[i]);
        }
        for (uint32_t other = 0; other < solver->scalar_count; other++) {
            if (strcmp(solver->scalars[other].name, name) == 0) {
                return check_name("field", name, true, error);
            }
        }
        solver->scalars[solver->scalar_count++] =
            (silt_scalar){name, &solver->schema.fields[index], (int)i};
    }
    solver->schema.field_count++;
    return true;
}

static bool read_field(silt_solver *solver, const void *row, silt_error *error) {
    const silt_field *field = row;
    if (!check_name("field", field->name, names_a_function(solver, field->name), error)) {
        return false;
    }
    return check_field_row(field, error) && solver_add_field(solver, field, error);
}

static bool is_source(const silt_source *source) {
    return source && source->file && source->text;
}

static bool read_kernel(silt_solver *solver, const void *row, silt_error *error) {
    const silt_kernel *kernel = row;
    const char *name = kernel->name;
    gpu_kernel_desc read = {.name = name, .common = solver->desc.common, .source = kernel->source};
    if (!check_name("kernel", name, names_a_function(solver, name), error) ||
        !read_kernel_access(&solver->schema, kernel, solver->kernel_count, &read, error)) {
        return false;
    }
    bool computes = read.uses & (GPU_USES_WORKGROUP | GPU_USES_TALLY | GPU_WRITES_TALLY);
    const char *fault =
        !is_source(kernel->source)           ? "has no source"
        : read.spawns && !solver->desc.spawn ? "spawns, and so needs the callback `spawn`"
        : computes && !(solver->desc.flags & SILT_SOLVER_COMPUTE_ONLY)
            ? "uses workgroup or tally, which need the flag SILT_SOLVER_COMPUTE_ONLY"
            : NULL;
    if (fault) {
        return silt_fail(error, SILT_ERROR_SOLVER, "kernel '%s' %s", name, fault);
    }
    solver->kernels[solver->kernel_count++] = read;
    return true;
}

static bool read_figure(silt_solver *solver, const void *row, silt_error *error) {
    const silt_figure *figure = row;
    bool taken = false;
    for (uint32_t i = 0; figure->name && i < solver->figure_count; i++) {
        taken |= strcmp(solver->figures[i].name, figure->name) == 0;
    }
    if (!check_name("figure", figure->name, taken, error)) {
        return false;
    }
    if ((schema_find_field(&solver->schema, figure->field) < 0 &&
         schema_find_scalar(&solver->schema, figure->field) < 0) ||
        figure->reduction > SILT_MAX) {
        return silt_fail(error, SILT_ERROR_SOLVER, "figure '%s' needs a field and a reduction",
                         figure->name);
    }
    solver->figures[solver->figure_count++] = *figure;
    return true;
}

static bool read_scalar(silt_solver *solver, const void *row, silt_error *error) {
    const silt_device_scalar *scalar = row;
    if (!check_name("scalar", scalar->name, names_a_function(solver, scalar->name), error)) {
        return false;
    }
    solver->schema.sets.scalars[solver->schema.sets.scalar_count++] = *scalar;
    return (scalar->reduction <= SILT_MAX && scalar->reduction != SILT_MEAN) ||
           silt_fail(error, SILT_ERROR_SOLVER, "scalar '%s' must be a sum, a minimum or a maximum",
                     scalar->name);
}

static bool read_set_field(silt_solver *solver, const void *row, silt_error *error) {
    const silt_field *field = row;
    gpu_set_desc *set = &solver->schema.sets.sets[solver->schema.sets.set_count - 1];
    if (!check_name("field", field->name, names_a_function(solver, field->name), error)) {
        return false;
    }
    if (set->field_count == GPU_MAX_FIELDS) {
        return silt_fail(error, SILT_ERROR_SOLVER, "set '%s' has too many fields", set->name);
    }
    set->fields[set->field_count++] =
        (silt_field){field->name, field->type, .flags = field->flags & SILT_FIELD_HIDES};
    return check_set_field_row(field, error);
}

static bool read_generator(silt_solver *solver, const void *row, silt_error *error) {
    const silt_generator *generator = row;
    if (!check_name("generator", generator->name,
                    solver_find_generator(solver, generator->name) >= 0, error)) {
        return false;
    }
    solver->generators[solver->generator_count++] = *generator;
    return generator->flags > SILT_GENERATOR_TAKES_MESH
               ? too_new(error)
               : generator->generate ||
                     silt_fail(error, SILT_ERROR_SOLVER, "generator '%s' has no function",
                               generator->name);
}

static bool read_set(silt_solver *solver, const void *row, silt_error *error);

typedef struct table_kind {
    const char *name;
    size_t offset;       // in the descriptor, or the set
    size_t row_size;     // now
    size_t min_row_size; // in the first release
    uint32_t max_rows;
    bool (*read_row)(silt_solver *solver, const void *row, silt_error *error);
} table_kind;

#define END_OF(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

// In this order, since kernels and figures name fields.
static const table_kind table_kinds[] = {
    {"params", offsetof(silt_solver_desc, params), sizeof(silt_param), END_OF(silt_param, choices),
     GPU_MAX_PARAMS, read_param},
    {"fields", offsetof(silt_solver_desc, fields), sizeof(silt_field), END_OF(silt_field, help),
     GPU_MAX_FIELDS - GPU_ENGINE_FIELDS, read_field},
    {"sets", offsetof(silt_solver_desc, sets), sizeof(silt_set), END_OF(silt_set, fields),
     GPU_MAX_SETS, read_set},
    {"scalars", offsetof(silt_solver_desc, scalars), sizeof(silt_device_scalar),
     END_OF(silt_device_scalar, help), GPU_MAX_SCALARS, read_scalar},
    {"kernels", offsetof(silt_solver_desc, kernels), sizeof(silt_kernel),
     END_OF(silt_kernel, writes), MAX_KERNELS, read_kernel},
    {"figures", offsetof(silt_solver_desc, figures), sizeof(silt_figure),
     END_OF(silt_figure, reduction), MAX_FIGURES, read_figure},
    {"generators", offsetof(silt_solver_desc, generators), sizeof(silt_generator),
     END_OF(silt_generator, flags), MAX_GENERATORS, read_generator},
};

// Members that the solver's headers lacked read as zero. Members that this engine lacks must be
// zero, or the solver relies on something newer.
static bool copy_sized(void *known, size_t known_size, const void *given, size_t given_size,
                       silt_error *error) {
    memset(known, 0, known_size);
    memcpy(known, given, given_size < known_size ? given_size : known_size);
    for (size_t i = known_size; i < given_size; i++) {
        if (((const char *)given)[i]) {
            return too_new(error);
        }
    }
    return true;
}

static bool read_table(silt_solver *solver, const void *owner, const table_kind *kind,
                       silt_error *error) {
    const silt_table *table = (const silt_table *)((const char *)owner + kind->offset);
    if (table->count > kind->max_rows) {
        return silt_fail(error, SILT_ERROR_SOLVER, "it has %u %s, and the limit is %u",
                         table->count, kind->name, kind->max_rows);
    }
    if (table->count &&
        (!table->rows || table->row_size < kind->min_row_size || table->row_size > 4096)) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "its %s table is malformed; make it with SILT_TABLE", kind->name);
    }
    for (size_t i = 0; i < table->count; i++) {
        union {
            silt_param param;
            silt_field field;
            silt_kernel kernel;
            silt_figure figure;
            silt_set set;
            silt_generator generator;
            silt_device_scalar scalar;
        } row;
        if (!copy_sized(&row, kind->row_size, (const char *)table->rows + i * table->row_size,
                        table->row_size, error) ||
            !kind->read_row(solver, &row, error)) {
            return false;
        }
    }
    return true;
}

static bool read_set(silt_solver *solver, const void *row, silt_error *error) {
    static const table_kind fields = {"fields in a set",  offsetof(silt_set, fields),
                                      sizeof(silt_field), END_OF(silt_field, help),
                                      GPU_MAX_FIELDS,     read_set_field};
    const silt_set *set = row;
    if (set->kind > SILT_SET_PEERS || set->flags >= 2 * SILT_SET_SIMPLICES) {
        return too_new(error);
    }
    return check_name("set", set->name, schema_find_set(&solver->schema, set->name) >= 0, error) &&
           schema_add_set(&solver->schema, set, error) && read_table(solver, set, &fields, error);
}

// Any particle may have a colour, so a solver that keeps none is lent a field for it. That sleeps
// until it is used, and no kernel sees it.
static void lend_color(silt_solver *solver) {
    particle_schema *schema = &solver->schema;
    for (uint32_t f = 0; f < schema->field_count; f++) {
        if (schema->fields[f].flags & SILT_FIELD_COLOR) {
            return;
        }
    }
    silt_field color = {schema_find_field(schema, "color") < 0 ? "color" : "own_color", SILT_UINT,
                        SILT_FIELD_COLOR | SILT_FIELD_OPTIONAL, NULL, "Its own"};
    schema->lends_color =
        schema->field_count < GPU_MAX_FIELDS && solver_add_field(solver, &color, NULL);
}

// Likewise for where a particle began, which a force may pull it back to.
static void lend_home(silt_solver *solver) {
    silt_field home = {GPU_HOME_FIELD, SILT_WORDS, SILT_FIELD_HIDDEN | SILT_FIELD_OPTIONAL, NULL,
                       "Where it began"};
    solver->schema.lends_home =
        solver->schema.field_count < GPU_MAX_FIELDS && solver_add_field(solver, &home, NULL);
}

void solver_lend_fields(silt_solver *solver) {
    solver->own_fields = solver->schema.field_count;
    solver->own_scalars = solver->scalar_count;
    lend_color(solver);
    lend_home(solver);
}

bool solver_read(silt_solver *solver, const silt_solver_desc *desc, silt_error *error) {
    if (desc->abi_version > SILT_ABI_VERSION) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "it is built for plugin ABI %u, and this silt knows only up to %d",
                         desc->abi_version, SILT_ABI_VERSION);
    }
    if (desc->abi_version == 0 || desc->size < END_OF(silt_solver_desc, kernels) ||
        desc->size > 4096) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "its descriptor does not start with SILT_SOLVER_HEADER");
    }
    if (!copy_sized(&solver->desc, sizeof solver->desc, desc, desc->size, error)) {
        return false;
    }
    if (desc->flags >= 2 * (uint64_t)SILT_SOLVER_FOLLOWS) {
        return too_new(error);
    }
    if (!solver_is_name(desc->name)) {
        return check_name("solver", desc->name, false, error);
    }
    if (solver->desc.common && !is_source(solver->desc.common)) {
        return silt_fail(error, SILT_ERROR_SOLVER, "its common source has no file name or text");
    }
    solver->schema.solver = desc->name;
    solver->schema.even_births = desc->flags & SILT_SOLVER_EVEN_BIRTHS;
    solver->schema.follows = desc->flags & SILT_SOLVER_FOLLOWS;
    for (size_t f = 0; f < GPU_ENGINE_FIELDS; f++) {
        solver_add_field(solver, &gpu_engine_fields[f], NULL);
    }
    silt_generator first = {solver->desc.generates, .generate = solver->desc.generate};
    if (first.generate && !read_generator(solver, &first, error)) {
        return false;
    }
    for (size_t i = 0; i < SILT_COUNT(table_kinds); i++) {
        if (!read_table(solver, &solver->desc, &table_kinds[i], error)) {
            return false;
        }
    }
    solver_lend_fields(solver);
    return solver->kernel_count > 0 || silt_fail(error, SILT_ERROR_SOLVER, "it has no kernels");
}
