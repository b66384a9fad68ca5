#include "export_table.h"

#include "base/list.h"

#include <stdlib.h>

static silt_type type_of(const silt_scalar *scalar) {
    return scalar->field->type == SILT_VECTOR ? SILT_FLOAT : scalar->field->type;
}

export_cells export_cells_of(const export_group *source, const export_column *column) {
    const silt_scalar *scalar = NULL;
    for (size_t i = 0; (scalar = silt_solver_scalar(silt_group_solver(source->group), i)); i++) {
        const word *values = strcmp(scalar->name, column->scalar->name) == 0
                                 ? silt_snapshot_field(source->snapshot, scalar->field->name)
                                 : NULL;
        if (values) {
            return (export_cells){values + scalar->component, words_of(scalar->field),
                                  type_of(scalar)};
        }
    }
    return (export_cells){0};
}

void export_row_cells(const export_table *table, size_t group, export_cells *each_column) {
    for (size_t c = 0; c < table->column_count; c++) {
        each_column[c] = export_cells_of(&table->groups[group], &table->columns[c]);
    }
}

word export_value(export_cells cells, size_t particle, silt_type type) {
    word value = cells.values ? cells.values[particle * cells.stride] : (word){0};
    if (cells.values && cells.type != type) { // then the column is of floats
        value.real = cells.type == SILT_INT ? (float)value.whole : (float)value.bits;
    }
    return value;
}

bool export_is_liquid(const export_group *source) {
    return silt_group_get_style(source->group)->draw == SILT_DRAW_SURFACE;
}

bool export_has_elements(const export_group *source) {
    const silt_solver *solver = silt_group_solver(source->group);
    return !export_is_liquid(source) &&
           (silt_solver_draws(solver, 2) || silt_solver_draws(solver, 3) ||
            silt_solver_draws(solver, 4));
}

const char *export_plain_name(const char *name, char plain[EXPORT_WORD_MAX + 1]) {
    snprintf(plain, EXPORT_WORD_MAX + 1, "%s", name);
    for (char *c = plain; *c; c++) {
        if (*c <= ' ' || *c > '~' || *c == '\\' || *c == '#') {
            *c = '_';
        }
    }
    return plain;
}

void export_write_word(FILE *stream, const char *name) {
    fputs(export_plain_name(name, (char[EXPORT_WORD_MAX + 1]){0}), stream);
}

static int compare_groups(const void *a, const void *b) {
    return strcmp(silt_group_name(((const export_group *)a)->group),
                  silt_group_name(((const export_group *)b)->group));
}

static bool add_column(export_table *table, const silt_scalar *scalar) {
    for (size_t c = 0; c < table->column_count; c++) {
        export_column *column = &table->columns[c];
        if (strcmp(column->scalar->name, scalar->name) == 0) {
            column->type = column->type == type_of(scalar) ? column->type : SILT_FLOAT;
            return true;
        }
    }
    if (!array_grow(&table->columns, &table->column_capacity, table->column_count + 1,
                    sizeof *table->columns)) {
        return false;
    }
    table->columns[table->column_count++] = (export_column){scalar, type_of(scalar)};
    return true;
}

bool export_table_gather(export_table *table, const silt_world *world, silt_error *error) {
    size_t groups = 0;
    while (silt_world_group(world, groups)) {
        groups++;
    }
    table->groups = calloc(groups + 1, sizeof *table->groups);
    if (!table->groups) {
        return silt_out_of_memory(error);
    }
    for (; table->group_count < groups; table->group_count++) {
        table->groups[table->group_count].group = silt_world_group(world, table->group_count);
    }
    qsort(table->groups, groups, sizeof *table->groups, compare_groups);
    for (export_group *source = table->groups; source < table->groups + groups; source++) {
        source->snapshot = silt_snapshot_create(source->group, error);
        if (!source->snapshot) {
            return false;
        }
        table->particles += silt_snapshot_count(source->snapshot);
        const silt_scalar *scalar = NULL;
        for (size_t i = 0; (scalar = silt_solver_scalar(silt_group_solver(source->group), i));
             i++) {
            if (silt_group_has_field(source->group, scalar->field->name) &&
                !add_column(table, scalar)) {
                return silt_out_of_memory(error);
            }
        }
    }
    return true;
}

void export_table_free(export_table *table) {
    for (size_t g = 0; g < table->group_count; g++) {
        silt_snapshot_destroy(table->groups[g].snapshot);
    }
    free(table->columns);
    free(table->groups);
}
