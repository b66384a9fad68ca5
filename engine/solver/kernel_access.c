#include "kernel_access.h"

#include <string.h>

static bool keeps_order(const particle_schema *schema) {
    bool links = false;
    for (uint32_t f = 0; f < schema->field_count; f++) {
        links |= (schema->fields[f].flags & SILT_FIELD_LINK) != 0;
    }
    return links || gpu_has_set_of(&schema->sets, SILT_SET_ELEMENTS);
}

static bool is_drawn_alike(const particle_schema *schema, const silt_set *set) {
    int solid = gpu_drawn_set(&schema->sets, 4);
    return gpu_drawn_set(&schema->sets, set->corners) >= 0 ||
           (set->corners == 3 && solid >= 0 && schema->sets.sets[solid].simplices) ||
           ((set->flags & SILT_SET_SIMPLICES) && gpu_drawn_set(&schema->sets, 3) >= 0);
}

static const char *set_fault(const particle_schema *schema, const silt_set *set) {
    bool has_lattice = gpu_has_set_of(&schema->sets, SILT_SET_LATTICE);
    bool drawn = set->flags & SILT_SET_DRAWN;
    switch (set->kind) {
    case SILT_SET_LATTICE:
        return has_lattice || keeps_order(schema)
                   ? "is a lattice, which cannot go with another, or with links or elements"
                   : NULL;
    case SILT_SET_ELEMENTS:
        return has_lattice ? "has elements, which cannot go with a lattice"
               : set->corners < 2 || set->corners > 4 ? "needs 2, 3 or 4 corners"
               : (set->flags & SILT_SET_SIMPLICES) && set->corners != 4
                   ? "is of simplices, and so needs 4 corners"
               : drawn && is_drawn_alike(schema, set)
                   ? "is the second drawn one with so many corners"
                   : NULL;
    case SILT_SET_PEERS:
        return NULL;
    default:
        return set->count == 0 || set->count > SILT_MAX_PARTICLES ? "needs a count, from 1 to 2^27"
                                                                  : NULL;
    }
}

static void add_engine_fields(gpu_set_desc *set) {
    static const char *const uvs[GPU_UV_FIELDS] = {"silt_u0", "silt_v0", "silt_u1",
                                                   "silt_v1", "silt_u2", "silt_v2"};
    snprintf(set->corners_name, sizeof set->corners_name, "silt_corners_%s", set->name);
    set->fields[set->field_count++] = (silt_field){set->corners_name, .type = SILT_WORDS};
    for (size_t k = 0; k < GPU_UV_FIELDS && set->drawn && set->corners == 3; k++) {
        set->writers[set->field_count] =
            UINT64_MAX; // so that they share no column with the solver's
        set->fields[set->field_count++] = (silt_field){uvs[k], .type = SILT_FLOAT};
    }
    if (set->drawn && set->corners > 2) {
        set->writers[set->field_count] = UINT64_MAX;
        set->fields[set->field_count++] =
            (silt_field){set->corners == 3 ? "silt_marks3" : "silt_marks4", .type = SILT_INT};
    }
}

bool schema_add_set(particle_schema *schema, const silt_set *set, silt_error *error) {
    const char *fault = set_fault(schema, set);
    if (fault) {
        return silt_fail(error, SILT_ERROR_SOLVER, "set '%s' %s", set->name, fault);
    }
    gpu_set_desc *added = &schema->sets.sets[schema->sets.set_count++];
    added->name = set->name;
    added->kind = set->kind;
    added->count = set->kind == SILT_SET_PLAIN ? set->count : 0;
    if (set->kind == SILT_SET_ELEMENTS) {
        added->corners = set->corners;
        added->drawn = set->flags & SILT_SET_DRAWN;
        added->simplices = set->flags & SILT_SET_SIMPLICES;
        add_engine_fields(added);
    }
    return true;
}

// The set of elements that "SET.what" names, or -1.
static int elements_named(const particle_schema *schema, const char *name, const char *what) {
    for (uint32_t s = 0; s < schema->sets.set_count; s++) {
        const gpu_set_desc *set = &schema->sets.sets[s];
        size_t length = strlen(set->name);
        if (set->kind == SILT_SET_ELEMENTS && strncmp(name, set->name, length) == 0 &&
            strcmp(name + length, what) == 0) {
            return (int)s;
        }
    }
    return -1;
}

static uint32_t service_named(const char *name, bool written) {
    if (strcmp(name, "colliders") == 0) {
        return GPU_USES_COLLIDERS | (written ? GPU_USES_FLIGHT : 0U);
    }
    if (strcmp(name, "colliders.properties") == 0 && !written) {
        return GPU_USES_COLLIDERS | GPU_USES_PROPERTIES;
    }
    if (strcmp(name, "colliders.trial") == 0) {
        return GPU_USES_COLLIDERS | GPU_USES_PROPERTIES |
               (written ? GPU_WRITES_TRIAL : GPU_READS_TRIAL);
    }
    if (strcmp(name, "forces.air") == 0 && !written) {
        return GPU_USES_FORCES | GPU_USES_AIR;
    }
    if (strcmp(name, "emitters.inlets") == 0 && !written) {
        return GPU_USES_COLLIDERS | GPU_USES_INLETS;
    }
    if (strcmp(name, written ? "peer.motion" : "peer.neighbors") == 0) {
        return written ? GPU_MOVES_PEERS : GPU_USES_PEERS | GPU_USES_ORDER;
    }
    if (strcmp(name, "neighbor_notes") == 0) {
        return GPU_USES_NEIGHBORS | (written ? GPU_TAKES_NOTES : GPU_USES_NOTES);
    }
    if (strcmp(name, "tally") == 0) {
        return written ? GPU_WRITES_TALLY : GPU_USES_TALLY;
    }
    return written                          ? 0
           : strcmp(name, "neighbors") == 0 ? GPU_USES_NEIGHBORS
           : strcmp(name, "forces") == 0    ? GPU_USES_FORCES
           : strcmp(name, "workgroup") == 0 ? GPU_USES_WORKGROUP
                                            : 0;
}

static const char *after(const char *prefix, const char *name) {
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

// These return what is wrong with the name, or NULL.
static const char *add_read(const particle_schema *schema, gpu_kernel_desc *kernel,
                            const char *name) {
    gpu_set_access *access = &kernel->access;
    const char *finer = after("finer.", name);
    const char *coarser = after("coarser.", name);
    uint32_t field = 0;
    int set = schema_find_set_field(schema, finer ? finer : coarser ? coarser : name, &field);
    bool of_lattice = set >= 0 && (schema->sets.sets[set].kind == SILT_SET_LATTICE);
    if ((finer || coarser) && !(of_lattice && access->on_lattice && !kernel->transfers)) {
        return "which must be a field of the lattice that the kernel runs over";
    }
    if (set >= 0 && schema->sets.sets[set].kind == SILT_SET_PEERS) {
        access->peer_reads = "";
    }
    int cornered = elements_named(schema, name, ".corners");
    int incident = elements_named(schema, name, ".incidence");
    if (set >= 0) {
        *(finer     ? &access->finer
          : coarser ? &access->coarser
                    : &access->reads[set]) |= GPU_FIELD(field);
        access->finds_nodes |= of_lattice && (!access->on_lattice || kernel->transfers);
    } else if (cornered >= 0) {
        access->reads[cornered] |= GPU_FIELD(GPU_CORNERS_FIELD);
    } else if (incident >= 0) {
        access->incident |= 1U << incident;
    } else if (strcmp(name, "peer.peers") == 0) {
        kernel->uses |= service_named("peer.neighbors", false);
        access->among_peers = true;
        access->peer_reads = "";
    } else if (after("peer.", name)) {
        kernel->uses |= service_named(name, false);
        access->peer_reads = "";
    } else if (strcmp(name, "lattice.particles") == 0 && access->on_lattice) {
        access->lists_cells = true;
    } else if (schema_find_field(schema, name) >= 0) {
        kernel->reads |= GPU_FIELD(schema_find_field(schema, name));
    } else if (schema_find_scalar(schema, name) >= 0) {
        access->scalars_read |= 1U << schema_find_scalar(schema, name);
    } else if (service_named(name, false)) {
        kernel->uses |= service_named(name, false);
    } else {
        return "which is not a field";
    }
    return NULL;
}

static const char *add_write(const particle_schema *schema, gpu_kernel_desc *kernel,
                             const char *name) {
    uint32_t field = 0;
    int set = schema_find_set_field(schema, name, &field);
    int own = schema_find_field(schema, name);
    if ((set >= 0 || own >= 0) && (uint32_t)(set + 1) != kernel->set) {
        return "which is not a field of what it runs over; see `over` and `into`";
    }
    if (kernel->transfers && (set < 0 || schema->sets.sets[set].fields[field].type > SILT_VECTOR)) {
        return "but a transfer adds only to floats and vectors of the lattice";
    }
    if (set >= 0) {
        kernel->set_writes |= GPU_FIELD(field);
    } else if (own >= 0) {
        kernel->writes |= GPU_FIELD(own);
    } else if (schema_find_scalar(schema, name) >= 0) {
        kernel->access.scalars_written |= 1U << schema_find_scalar(schema, name);
    } else if (service_named(name, true)) {
        kernel->uses |= service_named(name, true);
    } else {
        return "which is not a field";
    }
    return NULL;
}

static bool read_list(const particle_schema *schema, gpu_kernel_desc *kernel, const char *list,
                      bool written, silt_error *error) {
    const char *word = NULL;
    int length = 0;
    while (next_word(&list, &word, &length)) {
        char name[2 * SILT_NAME_MAX];
        snprintf(name, sizeof name, "%.*s", length, word);
        const char *fault = (written ? add_write : add_read)(schema, kernel, name);
        if (fault) {
            return silt_fail(error, SILT_ERROR_SOLVER, "kernel '%s' %s '%s', %s", kernel->name,
                             written ? "writes" : "reads", name, fault);
        }
    }
    return true;
}

static const char *choose_set(const particle_schema *schema, const silt_kernel *kernel,
                              gpu_kernel_desc *read) {
    int set = schema_find_set(schema, kernel->into ? kernel->into : kernel->over);
    read->set = (uint32_t)(set + 1);
    read->access.on_lattice = set >= 0 && (schema->sets.sets[set].kind == SILT_SET_LATTICE);
    read->access.over_peers = set >= 0 && schema->sets.sets[set].kind == SILT_SET_PEERS;
    read->transfers = read->access.lists_cells = kernel->into != NULL;
    return kernel->into && kernel->over               ? "has both `over` and `into`"
           : kernel->into && !read->access.on_lattice ? "has an `into` that names no lattice"
           : kernel->over && set < 0                  ? "has an `over` that names no set"
                                                      : NULL;
}

static const char *choose_counts(const particle_schema *schema, const silt_kernel *kernel,
                                 gpu_kernel_desc *read) {
    const uint32_t forbidden = GPU_USES_NEIGHBORS | GPU_USES_WORKGROUP | GPU_USES_TALLY |
                               GPU_WRITES_TALLY | GPU_USES_FLIGHT;
    int set = schema_find_set_field(schema, kernel->spawns, &read->counts);
    int own = schema_find_field(schema, kernel->spawns);
    read->spawns = true;
    read->counted_in = (uint32_t)(set + 1);
    read->counts = own >= 0 ? (uint32_t)own : read->counts;
    read->access.spawns_from_peers = set >= 0 && schema->sets.sets[set].kind == SILT_SET_PEERS;
    bool counts = read->access.spawns_from_peers
                      ? schema->sets.sets[set].fields[read->counts].type == SILT_UINT
                      : own >= GPU_ENGINE_FIELDS && schema->fields[own].type == SILT_UINT &&
                            !(schema->fields[own].flags & SILT_FIELD_SCRATCH);
    return !counts ? "has a `spawns` that names no lasting uint of the solver's, nor a uint of its "
                     "peers"
           : read->set || (read->uses & forbidden) || read->access.scalars_written
               ? "spawns, and so cannot have `over` or `into`, use neighbors, workgroup or tally, "
                 "or write colliders or scalars"
               : NULL;
}

static const char *access_fault(const gpu_kernel_desc *read) {
    const uint32_t for_particles =
        GPU_USES_NEIGHBORS | GPU_USES_WORKGROUP | GPU_USES_TALLY | GPU_WRITES_TALLY;
    uint32_t scalars = gpu_count_bits(read->access.scalars_written);
    uint32_t writing =
        GPU_WRITES_TALLY | GPU_WRITES_TRIAL | GPU_MOVES_PEERS | (read->set ? GPU_USES_FLIGHT : 0U);
    bool writes = read->writes || read->set_writes || scalars || (read->uses & writing);
    return !writes && !read->spawns                 ? "writes nothing"
           : read->writes & GPU_FIELD(GPU_FIELD_ID) ? "writes id, which never changes"
           : scalars > GPU_SCALARS_PER_KERNEL       ? "writes more than four scalars"
           : read->set && (read->uses & for_particles)
               ? "uses neighbors, workgroup or tally, which are for kernels over particles"
           : !read->set && (read->uses & (GPU_READS_TRIAL | GPU_WRITES_TRIAL))
               ? "uses colliders.trial, which is for kernels over sets"
           : (read->uses & GPU_MOVES_PEERS) && !read->access.over_peers
               ? "writes peer.motion, which is for kernels over the peers"
           : read->access.peer_reads && ((read->uses & GPU_USES_NEIGHBORS) || read->transfers)
               ? "uses the peer, and so cannot use neighbors or be a transfer"
           : read->transfers && (read->access.reads[read->set - 1] & read->set_writes)
               ? "reads a field that it adds to"
               : NULL;
}

bool read_kernel_access(particle_schema *schema, const silt_kernel *kernel, uint32_t index,
                        gpu_kernel_desc *read, silt_error *error) {
    const char *fault = choose_set(schema, kernel, read);
    if (!fault && !(read_list(schema, read, kernel->reads, false, error) &&
                    read_list(schema, read, kernel->writes, true, error))) {
        return false;
    }
    fault = fault || !kernel->spawns ? fault : choose_counts(schema, kernel, read);
    if (read->access.among_peers && is_listed(kernel->reads, "peer.neighbors")) {
        fault = "reads both peer.peers and peer.neighbors, and can visit only one group";
    }
    if (schema->follows && (read->uses & (GPU_MOVES_PEERS | GPU_USES_FLIGHT | GPU_WRITES_TRIAL))) {
        fault = "writes peer.motion or colliders, and a solver that follows may push on nothing";
    }
    if (read->access.peer_reads || read->access.over_peers || read->access.spawns_from_peers) {
        read->access.peer_reads = kernel->reads ? kernel->reads : "";
    }
    fault = fault ? fault : access_fault(read);
    if (fault) {
        return silt_fail(error, SILT_ERROR_SOLVER, "kernel '%s' %s", kernel->name, fault);
    }
    uint64_t *writers = read->set ? schema->sets.sets[read->set - 1].writers : schema->writers;
    for (uint32_t f = 0; f < GPU_MAX_FIELDS; f++) {
        writers[f] |= ((read->writes | read->set_writes) >> f & 1) << index;
    }
    schema->peer_kernels |= (uint64_t)(read->access.peer_reads != NULL) << index;
    schema->uses |= read->uses;
    schema->has_own_parents |= read->spawns && !read->access.spawns_from_peers;
    return true;
}
