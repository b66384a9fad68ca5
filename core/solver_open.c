// A solver's life. Its registry holds the first build that was loaded, and that holds the newest.
#include "base/os/library.h"
#include "solver_tables.h"

#include <stdlib.h>

silt_solver *solver_create(const silt_solver_desc *desc, os_library library, const char *path,
                           silt_error *error) {
    silt_solver *solver = calloc(1, sizeof *solver);
    char *copy = path ? strdup(path) : NULL;
    if (!solver || (path && !copy)) {
        os_library_close(library);
        free(copy);
        free(solver);
        silt_out_of_memory(error);
        return NULL;
    }
    solver->library = library;
    solver->path = copy;
    solver->first = solver;
    solver->users = 1;
    silt_error cause = {SILT_ERROR_SOLVER, "it does not define silt_plugin"};
    if (!desc || !solver_read(solver, desc, &cause)) {
        silt_fail(error, cause.code, "%s is not a usable solver: %s", path ? path : "this",
                  cause.message);
        solver_release(solver);
        return NULL;
    }
    return solver;
}

silt_solver *solver_open(const char *path, bool from_copy, silt_error *error) {
    uint64_t stamp = os_modified(path);
    os_library library = os_library_open(path, from_copy, error);
    silt_solver *solver = library.handle ? solver_create(os_library_symbol(library, "silt_plugin"),
                                                         library, path, error)
                                         : NULL;
    if (solver) {
        solver->stamp_loaded = stamp;
    }
    return solver;
}

silt_solver *solver_retain(const silt_solver *solver) {
    ((silt_solver *)solver)->users++;
    return (silt_solver *)solver;
}

void solver_release(const silt_solver *held) {
    silt_solver *solver = (silt_solver *)held;
    if (solver && --solver->users == 0) {
        solver_release(solver->newer);
        solver_release(solver->origin);
        for (size_t k = 0; k < SILT_COUNT(solver->edits); k++) {
            free((void *)solver->edits[k].text);
        }
        os_library_close(solver->library);
        free(solver->path);
        free(solver);
    }
}

const silt_solver *solver_newest(const silt_solver *solver) {
    return solver->first->newer ? solver->first->newer : solver->first;
}
