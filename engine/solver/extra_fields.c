#include "extra_fields.h"

#include "base/text.h"

void solver_copy(silt_solver *solver, const silt_solver *from) {
    *solver = *from;
    solver->next = solver->newer = NULL;
    solver->first = solver;
    solver->users = 1;
    solver->library = (os_library){0};
    solver->path = NULL;
    solver->stamp_loaded = from->first->stamp_loaded;
    memset(solver->edits, 0, sizeof solver->edits);
    solver->schema.field_count = solver->scalar_count = 0;
    for (uint32_t f = 0; f < from->own_fields; f++) {
        if (!(from->schema.fields[f].flags & SILT_FIELD_EXTRA)) {
            solver_add_field(solver, &from->schema.fields[f], NULL);
        }
    }
    solver_lend_fields(solver);
}

bool silt_solver_check_new_field(const silt_solver *solver, const char *name, silt_error *error) {
    RETURN_IF_NULL(false, error, solver, name);
    int f = schema_find_field(&solver->schema, name);
    if (f >= 0 && (solver->schema.fields[f].flags & SILT_FIELD_EXTRA)) {
        return true;
    }
    bool taken = f >= 0 || is_listed("speed group hits", name) ||
                 schema_find_quantity(&solver->schema, name, &(gpu_quantity){0}, NULL);
    return (solver_is_name(name) ||
            silt_fail(error, SILT_ERROR_INPUT,
                      "a field's name must be up to %d lower-case letters, digits and single inner "
                      "underscores, starting with a letter, and '%.64s' is not",
                      SILT_NAME_MAX, name)) &&
           (!taken ||
            silt_fail(error, SILT_ERROR_INPUT, "the name '%s' is in use with the %s solver", name,
                      solver->desc.name));
}

static bool add_extra(silt_solver *solver, const silt_field *given, silt_error *error) {
    particle_schema *schema = &solver->schema;
    uint32_t index = 0;
    for (uint32_t f = 0; f < schema->field_count; f++) {
        index += (schema->fields[f].flags & SILT_FIELD_EXTRA) != 0;
    }
    if (!silt_solver_check_new_field(solver, given->name, error)) {
        return false;
    }
    if (schema_find_field(schema, given->name) >= 0) {
        return true;
    }
    if (index == SILT_MAX_EXTRA_FIELDS || schema->field_count == GPU_MAX_FIELDS) {
        return silt_fail(error, SILT_ERROR_LIMIT, "the %s solver has room for %u extra fields",
                         solver->desc.name, index);
    }
    if (given->type > SILT_UINT) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "'%s' must be a float, a vector, an int or a uint", given->name);
    }
    char(*names)[SILT_NAME_MAX + 1] = solver->extra_names[index];
    snprintf(names[0], sizeof *names, "%s", given->name);
    snprintf(names[1], sizeof *names, "silt_extra%u", index);
    silt_field field = {names[0], given->type, SILT_FIELD_EXTRA | SILT_FIELD_OPTIONAL, NULL,
                        "Carried for the user"};
    schema->aliases[index] = (silt_field){.name = names[1], .type = given->type};
    schema->field_count = solver->own_fields;
    solver->scalar_count = solver->own_scalars;
    bool added = solver_add_field(solver, &field, error);
    solver_lend_fields(solver);
    return added;
}

bool solver_add_extras(silt_solver *solver, const silt_solver *like, const silt_field *fields,
                       size_t count, silt_error *error) {
    bool added = true;
    for (uint32_t f = 0; added && f < like->schema.field_count; f++) {
        const silt_field *field = &like->schema.fields[f];
        added = !(field->flags & SILT_FIELD_EXTRA) || add_extra(solver, field, error);
    }
    for (size_t i = 0; added && i < count; i++) {
        added = add_extra(solver, &fields[i], error);
    }
    return added;
}

bool solver_same_fields(const silt_solver *a, const silt_solver *b) {
    bool same = a->schema.field_count == b->schema.field_count;
    for (uint32_t f = 0; same && f < a->schema.field_count; f++) {
        same = a->schema.fields[f].type == b->schema.fields[f].type &&
               strcmp(a->schema.fields[f].name, b->schema.fields[f].name) == 0;
    }
    return same;
}
