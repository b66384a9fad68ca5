// What every silt header shares: the version, export macros and errors.
#ifndef SILT_BASE_H
#define SILT_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define SILT_VERSION "0.2.0"

// A DLL exports only what it defines, so one spelling serves the libraries, their users and
// solvers.
#if defined(_WIN32)
#define SILT_VISIBLE __declspec(dllexport)
#elif defined(__GNUC__)
#define SILT_VISIBLE __attribute__((visibility("default")))
#else
#define SILT_VISIBLE
#endif

#if defined(__MINGW_PRINTF_FORMAT)
#define SILT_PRINTF(at) __attribute__((format(__MINGW_PRINTF_FORMAT, (at), (at) + 1)))
#elif defined(__GNUC__)
#define SILT_PRINTF(at) __attribute__((format(printf, (at), (at) + 1)))
#else
#define SILT_PRINTF(at)
#endif

#ifdef __cplusplus
#define SILT_API extern "C" SILT_VISIBLE
#else
#define SILT_API extern SILT_VISIBLE
#endif

#define SILT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef enum silt_status {
    SILT_OK,
    SILT_ERROR_INPUT,       // an argument, scene or particle file is wrong
    SILT_ERROR_SOLVER,      // a solver is missing, malformed or does not compile
    SILT_ERROR_UNSUPPORTED, // this machine lacks the OpenGL that was asked for
    SILT_ERROR_LIMIT,       // past a limit of silt or of the device
    SILT_ERROR_MEMORY,      // host or GPU memory ran out
    SILT_ERROR_DEVICE,      // the driver reported an error, or lost the context
    SILT_ERROR_UNSTABLE,    // the simulation has blown up, or is no longer finite
    SILT_ERROR_FILE,        // output could not be written
    SILT_ERROR_STOPPED,     // a silt_progress_fn asked for that
} silt_status;

// A function that can fail returns false or NULL and fills in its last argument, which may be NULL.
typedef struct silt_error {
    silt_status code;
    char message[2044];
} silt_error;

// Fills in `error` and returns false.
SILT_PRINTF(3)
static inline bool silt_fail(silt_error *error, silt_status code, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        error->code = code;
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

static inline bool silt_out_of_memory(silt_error *error) {
    silt_fail(error, SILT_ERROR_MEMORY, "out of memory");
    return false;
}

// How the libraries read a descriptor that may have been built against older headers: the members
// that `given` has are copied over `known`, which holds the defaults. Both start with their size.
static inline bool silt_read_desc(void *known, const void *given, const char *type,
                                  silt_error *error) {
    uint32_t known_size = *(const uint32_t *)known;
    uint32_t given_size = given ? *(const uint32_t *)given : 0;
    if (given_size < sizeof given_size || given_size > known_size) {
        silt_fail(error, SILT_ERROR_INPUT,
                  given_size ? "this %s is from a newer silt, or its size is wrong"
                             : "a %s must start from its _defaults() function",
                  type);
        return false;
    }
    memcpy(known, given, given_size);
    memcpy(known, &known_size, sizeof known_size);
    return true;
}

// The libraries never print. They hand warnings to one of these; the text lives for the call.
typedef void silt_warn_fn(void *user, const char *message);

#endif
