#include "param_values.h"

#include "base/text.h"

#include <float.h>
#include <math.h>
#include <silt/solver.h>
#include <string.h>

int find_param(const gpu_params *params, const char *name) {
    for (uint32_t i = 0; name && i < params->count; i++) {
        if (strcmp(params->table[i].name, name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

bool silt_param_choice(const silt_param *param, size_t index, char word[SILT_NAME_MAX + 1]) {
    RETURN_IF_NULL(false, NULL, param, word);
    const char *cursor = param->type == SILT_CHOICE ? param->choices : NULL;
    const char *start = NULL;
    int length = 0;
    while (next_word(&cursor, &start, &length)) {
        if (index-- == 0) {
            snprintf(word, SILT_NAME_MAX + 1, "%.*s", length, start);
            return true;
        }
    }
    return false;
}

bool silt_param_check(const silt_param *param, const double *value, silt_error *error) {
    RETURN_IF_NULL(false, error, param, value);
    char word[SILT_NAME_MAX + 1];
    double first = value[0];
    if (param->type == SILT_BOOL) {
        return first == 0 || first == 1 ||
               silt_fail(error, SILT_ERROR_INPUT, "%s must be 0 or 1, not %g", param->name, first);
    }
    bool whole = first == floor(first) && fabs(first) <= INT32_MAX;
    if (param->type == SILT_CHOICE) {
        return (whole && first >= 0 && silt_param_choice(param, (size_t)first, word)) ||
               silt_fail(error, SILT_ERROR_INPUT, "%s must be the index of one of: %s", param->name,
                         param->choices);
    }
    for (int i = 0; i < (param->type == SILT_VECTOR ? 3 : 1); i++) {
        bool in_range = value[i] >= param->min && value[i] <= param->max;
        // A 2D world gives z as 0, whatever the range.
        if (!((in_range || (i == 2 && value[i] == 0)) && fabs(value[i]) <= FLT_MAX) ||
            (param->type == SILT_INT && !whole)) {
            return silt_fail(error, SILT_ERROR_INPUT, "%s must be %sfrom %g to %g, not %g",
                             param->name, param->type == SILT_INT ? "a whole number " : "",
                             param->min, param->max, value[i]);
        }
    }
    return true;
}

void carry_params(gpu_params *next, const gpu_params *old, bool rebuilt) {
    for (uint32_t i = 0; i < next->count; i++) {
        const silt_param *param = &next->table[i];
        int index = find_param(old, param->name);
        if (index < 0) {
            continue;
        }
        const silt_param *known = &old->table[index];
        const double *value = old->values[index];
        bool set = false;
        for (int k = 0; k < (known->type == SILT_VECTOR ? old->dimensions : 1); k++) {
            set |= value[k] != known->value[k];
        }
        bool alike = known->type == param->type &&
                     !((known->flags ^ param->flags) & ~(uint32_t)SILT_PARAM_INTERACTS) &&
                     (rebuilt || (same_text(known->unit, param->unit) &&
                                  same_text(known->choices, param->choices)));
        if (set && alike &&
            (param->flags & SILT_PARAM_DERIVED ? rebuilt : silt_param_check(param, value, NULL))) {
            memcpy(next->values[i], value, sizeof next->values[i]);
        }
    }
}
