#include "probe_columns.h"

#include <math.h>
#include <stdlib.h>

bool probe_columns_create(probe_columns *columns, const silt_world *world) {
    size_t probes = 0;
    while (silt_world_probe(world, probes)) {
        probes++;
    }
    *columns = (probe_columns){calloc(probes * SILT_PROBE_VALUES + 1, sizeof *columns->at), 0};
    bool made = columns->at != NULL;
    for (size_t i = 0; made && i < probes; i++) {
        const silt_probe *probe = silt_world_probe(world, i);
        const char *name = NULL;
        for (size_t k = 0; made && (name = silt_probe_value_name(probe, k)); k++) {
            probe_column *column = &columns->at[columns->count++];
            column->probe = strdup(silt_probe_get_desc(probe)->name);
            column->name = strdup(name);
            made = column->probe && column->name;
        }
    }
    return made;
}

static void fill_in(probe_columns *columns, const silt_probe *probe, const double *values) {
    const char *own = silt_probe_get_desc(probe)->name;
    for (probe_column *column = columns->at; column < columns->at + columns->count; column++) {
        const char *name = NULL;
        for (size_t k = 0;
             strcmp(column->probe, own) == 0 && (name = silt_probe_value_name(probe, k)); k++) {
            column->value = strcmp(column->name, name) == 0 ? values[k] : column->value;
        }
    }
}

bool probe_columns_read(probe_columns *columns, const silt_world *world, silt_error *error) {
    for (size_t i = 0; i < columns->count; i++) {
        columns->at[i].value = NAN;
    }
    silt_probe *probe = NULL;
    for (size_t i = 0; columns->count > 0 && (probe = silt_world_probe(world, i)); i++) {
        double values[SILT_PROBE_VALUES];
        if (!silt_probe_read(probe, values, error)) {
            return false;
        }
        fill_in(columns, probe, values);
    }
    return true;
}

void probe_columns_write(const probe_columns *columns, text *row) {
    for (size_t i = 0; i < columns->count; i++) {
        text_add(row, isnan(columns->at[i].value) ? "," : ",%.9g", columns->at[i].value);
    }
}

void probe_columns_free(probe_columns *columns) {
    for (size_t i = 0; i < columns->count; i++) {
        free(columns->at[i].probe);
        free(columns->at[i].name);
    }
    free(columns->at);
}
