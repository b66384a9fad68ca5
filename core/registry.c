// Finding solvers by name, and loading them.
#include "base/list.h"
#include "base/os/library.h"
#include "base/os/process.h"
#include "engine/solver/extra_fields.h"
#include "solver_tables.h"

#include <stdlib.h>
#include <string.h>

// A shared object on the search path. It is loaded only when it is asked for.
typedef struct entry {
    char name[SILT_NAME_MAX + 1];
    char *path; // NULL if the solver is linked in
    const silt_solver *solver;
} entry;

struct silt_registry {
    entry *entries; // by name
    size_t entry_count, entry_capacity;
    silt_solver *solvers;
    const char *directory; // being listed
    bool out_of_memory, watching;
};

static entry *find_entry(const silt_registry *registry, const char *name) {
    for (size_t i = 0; i < registry->entry_count; i++) {
        if (strcmp(registry->entries[i].name, name) == 0) {
            return &registry->entries[i];
        }
    }
    return NULL;
}

static entry *add_entry(silt_registry *registry, const char *name) {
    if (!array_grow(&registry->entries, &registry->entry_capacity, registry->entry_count + 1,
                    sizeof(entry))) {
        return NULL;
    }
    entry *entries = registry->entries;
    size_t at = registry->entry_count++;
    for (; at > 0 && strcmp(entries[at - 1].name, name) > 0; at--) {
        entries[at] = entries[at - 1];
    }
    entries[at] = (entry){0};
    snprintf(entries[at].name, sizeof entries[at].name, "%s", name);
    return &entries[at];
}

// The first directory to have a name keeps it.
static void note_file(void *user, const char *file) {
    silt_registry *registry = user;
    size_t length = strcspn(file, ".");
    char name[SILT_NAME_MAX + 2];
    snprintf(name, sizeof name, "%.*s", (int)length, file);
    if (strcmp(file + length, OS_LIBRARY_SUFFIX) != 0 || !solver_is_name(name) ||
        find_entry(registry, name)) {
        return;
    }
    text path = {0};
    text_add(&path, "%s/%s", registry->directory, file);
    entry *added = path.failed ? NULL : add_entry(registry, name);
    if (added) {
        added->path = path.data;
    } else {
        registry->out_of_memory = true;
        text_free(&path);
    }
}

static bool search(silt_registry *registry, const char *directory, size_t length,
                   const char *below) {
    text path = {0};
    text_add(&path, "%.*s%s", (int)length, directory, below);
    registry->out_of_memory |= path.failed;
    registry->directory = text_get(&path);
    bool listed = os_list_directory(registry->directory, note_file, registry);
    registry->directory = NULL;
    text_free(&path);
    return listed;
}

silt_registry *silt_registry_create(const char *const *directories, size_t count,
                                    silt_error *error) {
    silt_registry *registry = allocate_or_fail(1, sizeof *registry, error);
    if (!registry) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const char *directory = directories && directories[i] ? directories[i] : "(NULL)";
        if (!directories || !directories[i] ||
            !search(registry, directory, strlen(directory), "")) {
            silt_fail(error, SILT_ERROR_INPUT, "the plugin path %s is not a readable directory",
                      directory);
            silt_registry_destroy(registry);
            return NULL;
        }
    }
    // Unlike in PATH, an empty item does not mean the current directory.
    text listed = {0};
    os_add_variable(&listed, "SILT_PLUGIN_PATH");
    for (const char *item = text_get(&listed); *item;) {
        size_t length = strcspn(item, OS_PATH_LIST_SEPARATOR);
        search(registry, item, length, "");
        item += length + (item[length] != '\0');
    }
    registry->out_of_memory |= listed.failed;
    text_free(&listed);
    char *own = os_own_directory();
    if (own) {
        search(registry, own, strlen(own), OS_SOLVER_DIRECTORY);
        free(own);
    }
    if (registry->out_of_memory) {
        silt_out_of_memory(error);
        silt_registry_destroy(registry);
        return NULL;
    }
    return registry;
}

void silt_registry_destroy(silt_registry *registry) {
    if (!registry) {
        return;
    }
    for (silt_solver *solver = registry->solvers, *next = NULL; solver; solver = next) {
        next = solver->next;
        solver_release(solver);
    }
    for (size_t i = 0; i < registry->entry_count; i++) {
        free(registry->entries[i].path);
    }
    free(registry->entries);
    free(registry);
}

const char *silt_registry_name(const silt_registry *registry, size_t index) {
    RETURN_IF_NULL(NULL, NULL, registry);
    return index < registry->entry_count ? registry->entries[index].name : NULL;
}

void silt_registry_watch(silt_registry *registry) {
    RETURN_IF_NULL(, NULL, registry);
    registry->watching = true;
}

static const silt_solver *adopt(silt_registry *registry, silt_solver *solver) {
    if (solver) {
        solver->next = registry->solvers;
        registry->solvers = solver;
    }
    return solver;
}

const silt_solver *silt_registry_load(silt_registry *registry, const char *path,
                                      silt_error *error) {
    RETURN_IF_NULL(NULL, error, registry, path);
    return adopt(registry, solver_open(path, registry->watching, error));
}

const silt_solver *silt_registry_add(silt_registry *registry, const silt_solver_desc *desc,
                                     silt_error *error) {
    RETURN_IF_NULL(NULL, error, registry, desc);
    const silt_solver *solver = adopt(registry, solver_create(desc, (os_library){0}, NULL, error));
    if (!solver) {
        return NULL;
    }
    entry *listed = find_entry(registry, desc->name);
    listed = listed ? listed : add_entry(registry, desc->name);
    if (!listed) {
        silt_out_of_memory(error);
        return NULL;
    }
    listed->solver = solver;
    return solver;
}

const silt_solver *silt_registry_extend(silt_registry *registry, const silt_solver *solver,
                                        const silt_field *fields, size_t count, silt_error *error) {
    RETURN_IF_NULL(NULL, error, registry, solver, fields);
    silt_solver *made = allocate_or_fail(1, sizeof *made, error);
    if (!made) {
        return NULL;
    }
    solver = solver_newest(solver);
    solver_copy(made, solver);
    made->origin = solver_retain(solver->origin ? solver->origin : solver);
    made->path = solver->path ? strdup(solver->path) : NULL;
    bool ok = (made->path || !solver->path || silt_out_of_memory(error)) &&
              solver_add_extras(made, solver, fields, count, error);
    const silt_solver *twin = registry->solvers;
    while (twin && !(twin->origin == made->origin && solver_same_fields(twin, made))) {
        twin = twin->next;
    }
    if (!ok || twin) {
        solver_release(made);
    }
    return !ok ? NULL : twin ? twin : adopt(registry, made);
}

const silt_solver *silt_registry_find(silt_registry *registry, const char *name,
                                      silt_error *error) {
    RETURN_IF_NULL(NULL, error, registry, name);
    entry *found = find_entry(registry, name);
    if (!found) {
        text known = {0};
        for (size_t i = 0; i < registry->entry_count; i++) {
            text_add(&known, "%s%s", i ? ", " : "", registry->entries[i].name);
        }
        silt_fail(error, SILT_ERROR_SOLVER, "there is no solver '%s' on the plugin path; found: %s",
                  name, known.length ? text_get(&known) : "none");
        text_free(&known);
        return NULL;
    }
    if (!found->solver) {
        const silt_solver *solver = silt_registry_load(registry, found->path, error);
        if (solver && strcmp(solver->desc.name, name) != 0) {
            silt_fail(error, SILT_ERROR_SOLVER,
                      "%s calls itself '%s'; a solver's name and its file's must agree",
                      found->path, solver->desc.name);
            return NULL;
        }
        found->solver = solver;
    }
    return found->solver;
}
