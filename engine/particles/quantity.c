#include "quantity.h"

void schema_name_scalar(const particle_schema *schema, gpu_quantity scalar,
                        char name[SCALAR_NAME_SIZE]) {
    const silt_field *field = &schema->fields[scalar.field];
    if (field->type != SILT_VECTOR) {
        snprintf(name, SCALAR_NAME_SIZE, "%s", field->name);
    } else if (scalar.field < GPU_ENGINE_FIELDS) {
        snprintf(name, SCALAR_NAME_SIZE, "%s%c", scalar.field == GPU_FIELD_VELOCITY ? "v" : "",
                 "xyz"[scalar.component]);
    } else {
        snprintf(name, SCALAR_NAME_SIZE, "%s_%c", field->name, "xyz"[scalar.component]);
    }
}

static bool is_visible(const particle_schema *schema, uint32_t field) {
    return !(schema->fields[field].flags & SILT_FIELD_HIDDEN);
}

// Lists those that it passes over in `others`, if that is given.
static bool find_scalar(const particle_schema *schema, const char *name, gpu_quantity *found,
                        text *others) {
    for (uint32_t f = 0; f < schema->field_count; f++) {
        for (int k = 0; k < (int)gpu_host_words(&schema->fields[f]) && is_visible(schema, f); k++) {
            char own[SCALAR_NAME_SIZE];
            schema_name_scalar(schema, (gpu_quantity){f, k}, own);
            if (strcmp(own, name) == 0) {
                *found = (gpu_quantity){f, k};
                return true;
            }
            if (others) {
                text_add(others, ", %s", own);
            }
        }
    }
    return false;
}

bool schema_find_quantity(const particle_schema *schema, const char *name, gpu_quantity *quantity,
                          silt_error *error) {
    if (find_scalar(schema, name, quantity, NULL)) {
        return true;
    }
    int field = strcmp(name, "speed") == 0 ? GPU_FIELD_VELOCITY : schema_find_field(schema, name);
    if (field >= 0 && is_visible(schema, (uint32_t)field)) {
        *quantity = (gpu_quantity){(uint32_t)field, -1};
        return true;
    }
    text known = {0};
    find_scalar(schema, name, quantity, &known);
    silt_fail(error, SILT_ERROR_INPUT, "the %s solver has no field '%s'; it has speed%s",
              schema->solver, name, text_get(&known));
    text_free(&known);
    return false;
}
