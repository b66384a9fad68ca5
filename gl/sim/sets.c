#include "sets.h"

#include <stdlib.h>

static void create_set(gpu_context *gpu, gpu_set *set, const gpu_set_desc *desc, int dimensions) {
    gpu_columns *finest = &set->levels[0];
    set->desc = desc;
    set->corners = desc->corners - (desc->simplices && dimensions == 2);
    gpu_set_layout_create(gpu, &set->layout, finest, dimensions, desc->fields, desc->writers,
                          desc->field_count);
    finest->scratch = finest->expired = gpu_set_lasts(desc) ? 0 : gpu_awake_columns(finest);
    for (int level = 1; level < GPU_MAX_LEVELS; level++) {
        set->levels[level] = *finest;
    }
    finest->slots = finest->capacity = desc->count;
    for (uint32_t c = 0; c < finest->count && gpu_set_lasts(desc); c++) {
        gpu_array_reserve_zeros(gpu, &finest->at[c].front, finest->at[c].format, desc->count);
    }
    if (desc->kind == SILT_SET_ELEMENTS) {
        gpu_array_reserve_zeros(gpu, &set->incidence, GPU_UINT, 2);
    }
}

int gpu_drawn_set(const gpu_sets_desc *desc, uint32_t corners) {
    for (uint32_t s = 0; s < desc->set_count; s++) {
        if (desc->sets[s].drawn && desc->sets[s].corners == corners) {
            return (int)s;
        }
    }
    return -1;
}

gpu_set *gpu_drawn_elements(const gpu_sets *sets, uint32_t corners) {
    for (uint32_t s = 0; sets->at && s < sets->desc->set_count; s++) {
        if (sets->desc->sets[s].drawn && sets->at[s].corners == corners) {
            return &sets->at[s];
        }
    }
    return NULL;
}

gpu_field_set gpu_hiding_fields(const gpu_set_desc *desc) {
    gpu_field_set fields = 0;
    for (uint32_t f = 0; f < desc->field_count; f++) {
        fields |= desc->fields[f].flags & SILT_FIELD_HIDES ? GPU_FIELD(f) : 0;
    }
    return fields;
}

bool gpu_has_set_of(const gpu_sets_desc *desc, silt_set_kind kind) {
    bool found = false;
    for (uint32_t s = 0; s < desc->set_count; s++) {
        found |= desc->sets[s].kind == kind;
    }
    return found;
}

void gpu_sets_drop_elements(gpu_context *gpu, gpu_sets *sets) {
    for (uint32_t s = 0; s < sets->desc->set_count; s++) {
        gpu_set *set = &sets->at[s];
        if (set->desc->kind == SILT_SET_ELEMENTS && set->levels->slots > 0) {
            set->levels->slots = set->levels->capacity = 0;
            set->topology++;
            gpu_array_free(gpu, &set->incidence);
            gpu_array_reserve_zeros(gpu, &set->incidence, GPU_UINT, 2);
        }
    }
}

void gpu_sets_create(gpu_context *gpu, gpu_sets *sets, const gpu_sets_desc *desc, int dimensions) {
    *sets = (gpu_sets){.desc = desc, .scalars.known = true};
    sets->at = desc->set_count ? allocate(gpu->errors, desc->set_count, sizeof *sets->at) : NULL;
    for (uint32_t s = 0; sets->at && s < desc->set_count; s++) {
        create_set(gpu, &sets->at[s], &desc->sets[s], dimensions);
        sets->lattice = (desc->sets[s].kind == SILT_SET_LATTICE) ? &sets->at[s] : sets->lattice;
    }
    if (desc->scalar_count) {
        gpu_array_reserve_zeros(gpu, &sets->scalars.values, GPU_FLOAT, 2 * desc->scalar_count);
    }
}

void gpu_sets_free(gpu_context *gpu, gpu_sets *sets) {
    for (uint32_t s = 0; sets->at && s < sets->desc->set_count; s++) {
        for (int level = 0; level < GPU_MAX_LEVELS; level++) {
            gpu_columns_free(gpu, &sets->at[s].levels[level]);
        }
        gpu_array_free(gpu, &sets->at[s].incidence);
    }
    free(sets->at);

    gpu_node_map *map = &sets->map;
    gpu_array_free(gpu, &map->extents);
    gpu_array_free(gpu, &map->blocks);
    gpu_array_free(gpu, &map->cell_start);
    gpu_array_free(gpu, &map->slots);
    gpu_selection_free(gpu, &map->pages);
    gpu_selection_free(gpu, &map->finest);
    gpu_block_free(gpu, &map->uniforms);

    gpu_scalars *scalars = &sets->scalars;
    gpu_array_free(gpu, &scalars->values);
    gpu_arrays_free(gpu, scalars->terms, SILT_COUNT(scalars->terms));
    gpu_arrays_free(gpu, scalars->partials, SILT_COUNT(scalars->partials));
    for (size_t i = 0; i < SILT_COUNT(scalars->fold); i++) {
        gpu_pass_delete(gpu, &scalars->fold[i]);
    }
    gpu_download_free(gpu, &scalars->download);
    *sets = (gpu_sets){0};
}

void gpu_sets_expire(gpu_sets *sets) {
    sets->map.levels = 0;
    for (int level = 0; sets->lattice && level < GPU_MAX_LEVELS; level++) {
        sets->lattice->levels[level].expired = sets->lattice->levels[level].scratch;
    }
}

// A column lapses once all of its fields have.
bool gpu_lattice_discard(gpu_sets *sets, const char *fields) {
    gpu_set *set = sets->lattice;
    const char *word = NULL;
    int length = 0;
    while (next_word(&fields, &word, &length)) {
        uint32_t f = 0;
        while (set && f < set->layout.field_count &&
               (strncmp(set->desc->fields[f].name, word, (size_t)length) != 0 ||
                set->desc->fields[f].name[length] != '\0')) {
            f++;
        }
        if (!set || f == set->layout.field_count) {
            return false;
        }
        set->discarded |= GPU_FIELD(f);
        set->levels->expired |=
            set->levels->scratch & ~gpu_columns_of(&set->layout, ~set->discarded);
    }
    return true;
}

// Takes an array that holds nothing, if there is one: so a level has only as many as it needs at
// one time. The back arrays of the `swapped` are spoken for.
static void find_array(gpu_context *gpu, gpu_columns *level, gpu_array *array, gpu_format format,
                       gpu_column_set swapped) {
    for (uint32_t c = 0; c < level->count && array->length == 0; c++) {
        gpu_column *other = &level->at[c];
        if (other->format == format && !(swapped & GPU_COLUMN(c))) {
            bool lapsed = level->expired & GPU_COLUMN(c);
            gpu_array_swap(array, other->back.length || !lapsed ? &other->back : &other->front);
        }
    }
    gpu_array_reserve(gpu, array, format, level->capacity, 0);
}

void gpu_set_prepare_outputs(gpu_context *gpu, gpu_columns *level, gpu_column_set written,
                             gpu_column_set swapped) {
    level->expired &= ~written;
    for (uint32_t c = 0; c < level->count; c++) {
        gpu_column *column = &level->at[c];
        if (written & GPU_COLUMN(c)) {
            find_array(gpu, level, swapped & GPU_COLUMN(c) ? &column->back : &column->front,
                       column->format, swapped);
        }
    }
}
