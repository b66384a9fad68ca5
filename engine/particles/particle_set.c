#include "particle_set.h"

#include "base/hash.h"
#include "gl/population/removal.h"

int schema_find_field(const particle_schema *schema, const char *name) {
    for (uint32_t f = 0; name && f < schema->field_count; f++) {
        if (strcmp(schema->fields[f].name, name) == 0) {
            return (int)f;
        }
    }
    return -1;
}

int schema_find_set(const particle_schema *schema, const char *name) {
    for (uint32_t s = 0; name && s < schema->sets.set_count; s++) {
        if (strcmp(schema->sets.sets[s].name, name) == 0) {
            return (int)s;
        }
    }
    return -1;
}

int schema_find_set_field(const particle_schema *schema, const char *name, uint32_t *field) {
    for (uint32_t s = 0; name && s < schema->sets.set_count; s++) {
        for (*field = 0; *field < schema->sets.sets[s].field_count; ++*field) {
            if (strcmp(schema->sets.sets[s].fields[*field].name, name) == 0) {
                return (int)s;
            }
        }
    }
    return -1;
}

int schema_find_scalar(const particle_schema *schema, const char *name) {
    for (uint32_t k = 0; name && k < schema->sets.scalar_count; k++) {
        if (strcmp(schema->sets.scalars[k].name, name) == 0) {
            return (int)k;
        }
    }
    return -1;
}

// Of the grid and its sort, and of a small lattice.
enum { GRID_BYTES = 32, LATTICE_BYTES = 64 };

// Each lasting field has a front and a back array. Packing into columns may add a little.
double schema_bytes_per_particle(const particle_schema *schema, int dimensions) {
    double bytes = 2 * (2 * GPU_TEXEL + 4);
    for (uint32_t f = GPU_ENGINE_FIELDS; f < schema->field_count - schema->lends_home; f++) {
        const silt_field *field = &schema->fields[f];
        double words = gpu_device_words(field, dimensions);
        bytes += words * (field->flags & SILT_FIELD_SCRATCH ? 4 : 8);
    }
    for (uint32_t s = 0; s < schema->sets.set_count; s++) {
        bytes += (schema->sets.sets[s].kind == SILT_SET_LATTICE) * LATTICE_BYTES;
    }
    bool sorts = schema->uses & GPU_USES_NEIGHBORS;
    return bytes + sorts * GRID_BYTES;
}

bool schema_fits(const particle_schema *schema, gpu_context *gpu, int dimensions, double count) {
    double each = schema_bytes_per_particle(schema, dimensions) / 0x1p20;
    if (count > gpu->info.max_particles) {
        return sticky_fail(
            gpu->errors, SILT_ERROR_LIMIT,
            "%.0f particles need about %.0f MiB of GPU memory, in arrays of %.0f MiB, "
            "and on this device the %s backend "
            "allows arrays of %u MiB, or %u particles in a group",
            count, count * each, count * GPU_TEXEL / 0x1p20, gpu->info.backend_name,
            gpu->info.max_particles / 65536, gpu->info.max_particles);
    }
    double total = (double)gpu->info.memory / 0x1p20;
    return total == 0 || count * each <= total ||
           sticky_fail(
               gpu->errors, SILT_ERROR_LIMIT,
               "%.0f particles need about %.0f MiB of GPU memory, and this device has %.0f MiB",
               count, count * each, total);
}

// What a solver keeps only to couple with a peer costs nothing until it does.
static gpu_field_set coupling_fields(const particle_schema *schema) {
    gpu_field_set fields = 0;
    for (uint32_t f = GPU_ENGINE_FIELDS; f < schema->field_count; f++) {
        uint64_t writers = schema->writers[f];
        bool hidden = schema->fields[f].flags & SILT_FIELD_HIDDEN;
        fields |= hidden && writers && !(writers & ~schema->peer_kernels) ? GPU_FIELD(f) : 0;
    }
    return fields;
}

// Nor does what only some of its kernels need, until one of them runs: a sort carries less, and
// plain water has no room for a viscous solve.
static gpu_field_set working_fields(const particle_schema *schema) {
    gpu_field_set fields = 0;
    for (uint32_t f = GPU_ENGINE_FIELDS; f < schema->field_count && !schema->sets.set_count; f++) {
        uint32_t flags = schema->fields[f].flags;
        bool is_working = flags == (SILT_FIELD_HIDDEN | SILT_FIELD_SCRATCH) ||
                          flags == (SILT_FIELD_HIDDEN | SILT_FIELD_OPTIONAL);
        fields |= is_working && schema->writers[f] ? GPU_FIELD(f) : 0;
    }
    return fields;
}

void particles_create(particle_set *set, const char *name, const particle_schema *schema,
                      gpu_context *gpu, gpu_globals *globals) {
    gpu_particles *data = &set->data;
    *set = (particle_set){.name = name, .schema = schema, .errors = gpu->errors};
    uint32_t own_fields = schema->field_count - schema->lends_color - schema->lends_home;
    *data = (gpu_particles){.gpu = gpu, .globals = globals, .uniforms.stream = hash_name(name)};
    gpu_layout_create(gpu, &data->layout, &data->columns, globals->domain.dimensions,
                      schema->fields, schema->writers, own_fields);
    data->layout.in_place =
        data->layout.has_links || gpu_has_set_of(&schema->sets, SILT_SET_ELEMENTS);
    data->layout.on_demand = coupling_fields(schema);
    set->working = working_fields(schema);
    gpu_field_set unneeded = data->layout.on_demand | set->working;
    data->columns.asleep |=
        gpu_columns_of(&data->layout, unneeded) & ~gpu_columns_of(&data->layout, ~unneeded);
    if (schema->lends_color) {
        gpu_layout_add_color(&data->layout, &data->columns, &schema->fields[own_fields]);
    }
    if (schema->lends_home) {
        gpu_layout_add_home(&data->layout, &data->columns,
                            &schema->fields[schema->field_count - 1]);
    }
    for (uint32_t f = 0, extra = 0; f < schema->field_count; f++) {
        if (schema->fields[f].flags & SILT_FIELD_EXTRA) {
            data->layout.fields[f].desc = &schema->aliases[extra++];
        }
    }
    gpu_sets_create(gpu, &data->sets, &schema->sets, globals->domain.dimensions);
    gpu_reducer_create(&set->reducer, data);
    gpu_kernel_create(&set->advance_age, data, &gpu_advance_age);
}

void particles_free(particle_set *set) {
    gpu_context *gpu = set->data.gpu;
    gpu_variants_free(gpu, &set->advance_age.variants);
    gpu_pass_delete(gpu, &set->removal);
    gpu_pass_delete(gpu, &set->kin.origins.pass);
    gpu_brood_free(gpu, &set->children.brood);
    text_free(&set->children.excuses);
    gpu_touch_free(gpu, &set->touch);
    gpu_sort_free(gpu, &set->sort);
    gpu_lister_free(gpu, &set->lister);
    gpu_lattice_free(gpu, &set->lattice);
    gpu_trial_free(gpu, &set->trial);
    gpu_reducer_free(gpu, &set->reducer);
    gpu_particles_free(&set->data);
    embedded_free(&set->embedded);
}

bool particles_have_room(particle_set *set, double more) {
    return schema_fits(set->schema, set->data.gpu, set->data.globals->domain.dimensions,
                       set->data.columns.slots + more);
}

void particles_require(particle_set *set, gpu_field_set fields) {
    gpu_column_set missing = gpu_columns_of(&set->data.layout, fields) & set->data.columns.asleep;
    if (missing) {
        gpu_particles_wake(&set->data, missing);
        particles_forget_sorts(set);
    }
}

void particles_show_to_peers(particle_set *set) {
    for (uint32_t f = GPU_ENGINE_FIELDS; f < set->schema->field_count; f++) {
        if (!(set->schema->fields[f].flags & SILT_FIELD_SCRATCH)) {
            particles_require(set, GPU_FIELD(f) & set->working & ~set->data.layout.on_demand);
        }
    }
}

void particles_forget_sorts(particle_set *set) {
    gpu_sort_free(set->data.gpu, &set->sort);
    gpu_sort_free(set->data.gpu, &set->lattice.sort);
}

void particles_link_kernel(particle_set *set, gpu_kernel *kernel, const gpu_params *params) {
    if (kernel->desc->access.peer_reads && !set->data.gpu->checking) {
        return; // each pair links its own
    }
    if (kernel->desc->spawns) {
        particles_require(set, kernel->desc->reads | kernel->desc->writes);
        gpu_child_kernel_link(kernel, &set->data, params);
    } else if (kernel->desc->set) {
        gpu_set_kernel_link(kernel, &set->data, params);
    } else {
        gpu_kernel_link(kernel, &set->data, params);
    }
}

void particles_check_kernel(particle_set *set, gpu_kernel *kernel, const gpu_params *params) {
    set->data.gpu->checking = true;
    particles_link_kernel(set, kernel, params);
    set->data.gpu->checking = false;
    gpu_variants_free(set->data.gpu, &kernel->variants);
}

static bool run_kernel(particle_set *set, gpu_kernel *kernel, gpu_params *params, int level) {
    if (kernel->desc->set) {
        return gpu_set_kernel_run(kernel, &set->data, params, &set->lattice, &set->trial, level);
    }
    if (level != 0) {
        sticky_fail(set->errors, SILT_ERROR_SOLVER,
                    "%s runs over particles, which have no level %d", kernel->desc->name, level);
    }
    gpu_prepare_neighbors(&set->lister, &set->data, kernel->desc->uses);
    return gpu_kernel_run(kernel, &set->data, params);
}

bool particles_run_kernel(particle_set *set, gpu_kernel *kernel, gpu_params *params, int level) {
    if (kernel->desc->spawns) {
        return sticky_fail(set->errors, SILT_ERROR_SOLVER,
                           "%s makes children, and so is for `host->spawn`, not `run`",
                           kernel->desc->name);
    }
    particles_require(set, kernel->desc->reads | kernel->desc->writes);
    if (!kernel->desc->access.peer_reads) {
        return run_kernel(set, kernel, params, level);
    }
    if (!set->coupling) {
        return sticky_fail(set->errors, SILT_ERROR_SOLVER,
                           "%s uses the peer, and so can run only in `couple`", kernel->desc->name);
    }
    gpu_coupling_prepare(set->coupling, &set->data, kernel->desc);
    bool reacted = run_kernel(set, kernel, params, level);
    gpu_coupling_finish(set->coupling, &set->data, kernel->desc);
    return reacted;
}

void particles_measure(particle_set *set) {
    gpu_lattice_send(&set->lattice, &set->data);
    gpu_scalars_send(set->data.gpu, &set->data.sets);
    gpu_brood *brood = &set->children.brood;
    gpu_summary_begin(&set->reducer, &set->data, brood->litters ? &brood->report : NULL);
    // After a failure nothing was asked for, and no summary must not pass for no particles.
    set->state = sticky_ok(set->errors) ? PARTICLES_MEASURING : PARTICLES_ADDED;
}

static void take_in_children(particle_set *set) {
    nursery *own = &set->children;
    gpu_brood_outcome outcome = gpu_brood_end(&own->brood, &set->data, set->summary.rider);
    const char *excuse = text_get(&own->excuses);
    for (uint32_t litter = 1; litter < outcome.refused && strchr(excuse, '\n'); litter++) {
        excuse = strchr(excuse, '\n') + 1;
    }
    if (outcome.refused) {
        silt_fail(&own->refusal, SILT_ERROR_LIMIT,
                  "group '%s' was to gain %s%.0f children in frame %u, %.*s", set->name,
                  outcome.wanted >= INT32_MAX ? "at least " : "", outcome.wanted,
                  set->data.globals->frames, (int)strcspn(excuse, "\n"), excuse);
    } else if (set->next_id + outcome.born > (uint64_t)UINT32_MAX + 1) {
        silt_fail(&own->refusal, SILT_ERROR_LIMIT, "group '%s' has run out of 32-bit ids",
                  set->name);
    } else {
        set->next_id += outcome.born;
    }
    own->promised = 0;
    text_free(&own->excuses);
}

void particles_collect_summary(particle_set *set) {
    set->summary = gpu_summary_end(&set->reducer, &set->data);
    gpu_lattice_collect(&set->lattice, &set->data, set->name);
    if (sticky_ok(set->errors) && set->children.brood.room) {
        take_in_children(set);
    }
    if (sticky_ok(set->errors)) {
        set->data.columns.alive = set->summary.stats.count;
        set->state = PARTICLES_MEASURED;
    } else if (set->children.brood.room) {
        set->state = PARTICLES_ADDED; // so that they are measured again
    }
}

void particles_count_children(particle_set *set) {
    if (set->children.brood.room && set->state != PARTICLES_MEASURING) {
        particles_measure(set);
    }
    if (set->children.brood.room) {
        particles_collect_summary(set);
    }
}

void particles_begin_frame(particle_set *set, bool steps) {
    gpu_columns *columns = &set->data.columns;
    columns->keeps_removed = set->kin.watched || set->schema->has_own_parents;
    if (!steps) {
        columns->slots = 0;
        gpu_sets_drop_elements(set->data.gpu, &set->data.sets);
        embedded_free(&set->embedded);
    } else if ((set->sort.runs == set->sorts_seen || columns->keeps_removed) &&
               !gpu_has_set_of(&set->schema->sets, SILT_SET_ELEMENTS) &&
               columns->alive < columns->slots / 4 * 3) {
        // A solver that does not sort would carry its removed particles for ever.
        gpu_sort_compact(&set->sort, &set->data);
        set->lattice.sort.table_size = 0;
    }
    if (gpu_particles_trim(&set->data)) {
        particles_forget_sorts(set);
        gpu_lister_free(set->data.gpu, &set->lister);
    }
    gpu_sets_expire(&set->data.sets);
    set->sorts_seen = set->sort.runs;
    columns->expired = steps ? columns->scratch : columns->expired;
    gpu_forget_order(&set->data.neighbors);
    columns->unfilled = 0;
    columns->alive =
        columns->keeps_removed ? columns->slots : columns->alive; // a sort keeps so many
    set->kin.frame_start = set->data.globals->time;
    set->kin.next_id_before = set->next_id;
    if (set->kin.watched) {
        gpu_origins_note(&set->kin.origins, &set->data, (uint32_t)set->kin.first_new_id,
                         set->kin.eldest);
    }
}

void particles_age(particle_set *set) {
    if (gpu_has_life(&set->data)) {
        gpu_kernel_run(&set->advance_age, &set->data, NULL);
    }
}

int compare_ids(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

void particles_remove(particle_set *set, const uint32_t *ids, uint32_t count) {
    if (count == 0 || set->data.columns.slots == 0) {
        return;
    }
    uint32_t *sorted = allocate(set->errors, count, sizeof *sorted);
    if (sorted) {
        qsort(memcpy(sorted, ids, count * sizeof *ids), count, sizeof *sorted, compare_ids);
        gpu_remove_ids(&set->removal, &set->data, sorted, count);
    }
    free(sorted);
    if (sorted && set->state != PARTICLES_ADDED) {
        particles_measure(set);
    }
}

const silt_array *particles_share(particle_set *set, uint32_t field) {
    const gpu_field *found = &set->data.layout.fields[field];
    gpu_column *column = &set->data.columns.at[found->column];
    set->data.gpu->backend->share(set->data.gpu, &column->front);
    set->arrays[field] = (silt_array){.buffer = column->front.buffer,
                                      .texture = column->front.texture,
                                      .row_length = GPU_TEXTURE_WIDTH,
                                      .slots = set->data.columns.slots,
                                      .stride = gpu_formats[column->format].words,
                                      .offset = found->offset,
                                      .words = found->words,
                                      .integer = gpu_formats[column->format].integer};
    return &set->arrays[field];
}
