// A sticky error: the first failure is kept, and the work that follows it does nothing. So a
// sequence of operations reads without checks between them, and only its end looks.
#pragma once

#include <silt/base.h>

typedef struct sticky_error {
    silt_error first;
} sticky_error;

static inline bool sticky_ok(const sticky_error *errors) {
    return errors->first.code == SILT_OK;
}

// For a function that takes a silt_error: NULL once there is an earlier failure.
static inline silt_error *sticky_slot(sticky_error *errors) {
    return sticky_ok(errors) ? &errors->first : NULL;
}

// Returns false.
#define sticky_fail(errors, ...) silt_fail(sticky_slot(errors), __VA_ARGS__)

// For a check that names a fault of the input, or gives NULL.
static inline bool no_fault(const char *fault, silt_error *error) {
    return !fault || silt_fail(error, SILT_ERROR_INPUT, "%s", fault);
}

// Whether none of the arguments is NULL. `names` has theirs, with ", " between them.
static inline bool all_given(const char *function, const char *names, const void *const *arguments,
                             size_t count, silt_error *error) {
    for (size_t i = 0; i < count; i++, names += strspn(names, ", ")) {
        int length = (int)strcspn(names, ",");
        if (!arguments[i]) {
            return silt_fail(error, SILT_ERROR_INPUT, "%s was given NULL for `%.*s`", function,
                             length, names);
        }
        names += length;
    }
    return true;
}

// The first line of a public function.
#define RETURN_IF_NULL(result, error, ...)                                                         \
    do {                                                                                           \
        const void *const given_[] = {__VA_ARGS__};                                                \
        if (!all_given(__func__, #__VA_ARGS__, given_, SILT_COUNT(given_), error)) {               \
            return result;                                                                         \
        }                                                                                          \
    } while (0)

// Reports any failure, and clears it. Returns whether there was none.
static inline bool sticky_take(sticky_error *errors, silt_error *error) {
    bool ok = sticky_ok(errors);
    if (!ok && error) {
        *error = errors->first;
    }
    errors->first.code = SILT_OK;
    return ok;
}
