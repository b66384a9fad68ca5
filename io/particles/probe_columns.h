// The columns of statistics that a world's probes fill.
#pragma once

#include "base/text.h"

#include <silt/silt.h>

typedef struct probe_column {
    char *probe, *name;
    double value; // NaN for an empty cell
} probe_column;

typedef struct probe_columns {
    probe_column *at;
    size_t count;
} probe_columns;

// Of the probes that the world has now. False if memory ran out.
bool probe_columns_create(probe_columns *columns, const silt_world *world);
// A column whose probe has since been removed is empty, until another takes its name.
bool probe_columns_read(probe_columns *columns, const silt_world *world, silt_error *error);
void probe_columns_write(const probe_columns *columns, text *row);
void probe_columns_free(probe_columns *columns);
