#include "row_checks.h"

#include "base/error.h"
#include "base/text.h"
#include "identifiers.h"

bool too_new(silt_error *error) {
    return silt_fail(error, SILT_ERROR_SOLVER,
                     "it uses features of a newer silt than this, which is " SILT_VERSION);
}

static bool has_choices(const char *choices) {
    const char *word = NULL;
    int length = 0;
    bool valid = next_word(&(const char *){choices}, &word, &length);
    while (valid && next_word(&choices, &word, &length)) {
        char name[2 * SILT_NAME_MAX];
        snprintf(name, sizeof name, "%.*s", length, word);
        valid = solver_is_name(name);
    }
    return valid;
}

bool check_param_row(const silt_param *param, silt_error *error) {
    if (param->flags >= 2 * SILT_PARAM_INTERACTS) {
        return too_new(error);
    }
    if (param->type > SILT_CHOICE || param->type == SILT_UINT || param->type == SILT_WORDS) {
        return silt_fail(error, SILT_ERROR_SOLVER, "parameter '%s' has no valid type", param->name);
    }
    return param->type != SILT_CHOICE || has_choices(param->choices) ||
           silt_fail(error, SILT_ERROR_SOLVER,
                     "parameter '%s' needs choices: names separated by spaces", param->name);
}

static bool check_type(const silt_field *field, bool hidden, silt_error *error) {
    return field->type <= SILT_UINT ||
           (hidden && (field->type == SILT_WORDS || field->type == SILT_MATRIX)) ||
           silt_fail(error, SILT_ERROR_SOLVER,
                     "field '%s' must be a float, vector, int or uint, or hidden words or a hidden "
                     "matrix",
                     field->name);
}

bool check_field_row(const silt_field *field, silt_error *error) {
    if ((field->flags & ~(uint32_t)SILT_FIELD_VOLUME) >= 2 * SILT_FIELD_OPTIONAL) {
        return too_new(error);
    }
    if (!check_type(field, field->flags & SILT_FIELD_HIDDEN, error)) {
        return false;
    }
    if ((field->flags & SILT_FIELD_PINS) &&
        ((field->flags & SILT_FIELD_SCRATCH) ||
         (field->type != SILT_INT && field->type != SILT_UINT))) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "field '%s' pins, so it must be a lasting int or uint", field->name);
    }
    if ((field->flags & (SILT_FIELD_LINK | SILT_FIELD_BLADE)) &&
        (field->type != SILT_INT || (field->flags & SILT_FIELD_SCRATCH))) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "field '%s' is a link or blade, so it must be a lasting int", field->name);
    }
    if ((field->flags & SILT_FIELD_VOLUME) && field->type != SILT_FLOAT) {
        return silt_fail(error, SILT_ERROR_SOLVER, "field '%s' is a volume, so it must be a float",
                         field->name);
    }
    if ((field->flags & SILT_FIELD_COLOR) && field->type != SILT_UINT) {
        return silt_fail(error, SILT_ERROR_SOLVER, "field '%s' is a colour, so it must be a uint",
                         field->name);
    }
    return true;
}

bool check_set_field_row(const silt_field *field, silt_error *error) {
    if ((field->flags & SILT_FIELD_HIDES) && field->type != SILT_INT) {
        return silt_fail(error, SILT_ERROR_SOLVER, "field '%s' hides, so it must be an int",
                         field->name);
    }
    return check_type(field, true, error);
}
