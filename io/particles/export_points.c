// Particles as CSV, and as binary VTK in its legacy format.
#include "export_table.h"

#include "base/allocate.h"
#include "base/text.h"
#include "csv.h"

static void write_csv_row(FILE *stream, const export_table *table, const char *group,
                          const export_cells *cells, size_t particle) {
    fputs(group, stream);
    for (size_t c = 0; c < table->column_count; c++) {
        word value = export_value(cells[c], particle, cells[c].type);
        if (!cells[c].values) {
            fputc(',', stream);
        } else if (cells[c].type == SILT_INT) {
            fprintf(stream, ",%d", value.whole);
        } else if (cells[c].type == SILT_UINT) {
            fprintf(stream, ",%u", value.bits);
        } else {
            fprintf(stream, ",%.9g", value.real); // nine digits tell any two floats apart
        }
    }
    fputc('\n', stream);
}

bool export_csv(FILE *stream, const export_table *table, silt_error *error) {
    fputs("group", stream);
    for (size_t c = 0; c < table->column_count; c++) {
        fprintf(stream, ",%s", table->columns[c].scalar->name);
    }
    fputc('\n', stream);
    export_cells *cells = allocate_or_fail(table->column_count, sizeof *cells, error);
    if (!cells) {
        return false;
    }
    bool named = true;
    for (size_t g = 0; named && g < table->group_count; g++) {
        text name = {0};
        csv_add_name(&name, silt_group_name(table->groups[g].group), "");
        named = !name.failed;
        export_row_cells(table, g, cells);
        for (size_t i = 0, count = silt_snapshot_count(table->groups[g].snapshot); i < count; i++) {
            write_csv_row(stream, table, text_get(&name), cells, i);
        }
        text_free(&name);
    }
    free(cells);
    return named || silt_out_of_memory(error);
}

// Three columns running may be one vector.
static size_t width_at(const export_table *table, size_t c) {
    const silt_field *field = table->columns[c].scalar->field;
    return field->type == SILT_VECTOR && c + 2 < table->column_count &&
                   table->columns[c + 2].scalar->field == field
               ? 3
               : 1;
}

static void write_vtk_array(FILE *stream, const export_table *table, size_t first, size_t width) {
    for (const export_group *source = table->groups; source < table->groups + table->group_count;
         source++) {
        export_cells cells[3];
        for (size_t k = 0; k < width; k++) {
            cells[k] = export_cells_of(source, &table->columns[first + k]);
        }
        for (size_t i = 0, count = width * silt_snapshot_count(source->snapshot); i < count; i++) {
            export_put_word(
                stream,
                export_value(cells[i % width], i / width, table->columns[first + i % width].type)
                    .bits,
                true);
        }
    }
    fputc('\n', stream);
}

bool export_vtk(FILE *stream, const export_table *table, silt_error *error) {
    static const char *const types[] = {
        [SILT_FLOAT] = "float", [SILT_INT] = "int", [SILT_UINT] = "unsigned_int"};
    enum { POSITION = 1, VERTEX_CELL = 1 };
    size_t count = table->particles;
    if (count > INT32_MAX / 2) {
        return silt_fail(error, SILT_ERROR_LIMIT, "a VTK file cannot hold %zu particles", count);
    }
    fprintf(stream,
            "# vtk DataFile Version 4.2\nsilt particles\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS "
            "%zu float\n",
            count);
    write_vtk_array(stream, table, POSITION, 3);
    fprintf(stream, "CELLS %zu %zu\n", count, 2 * count);
    for (uint32_t i = 0; i < count; i++) {
        export_put_word(stream, 1, true);
        export_put_word(stream, i, true);
    }
    fprintf(stream, "\nCELL_TYPES %zu\n", count);
    for (size_t i = 0; i < count; i++) {
        export_put_word(stream, VERTEX_CELL, true);
    }
    size_t arrays = 0; // with the group in place of the position
    for (size_t c = 0; c < table->column_count; c += width_at(table, c)) {
        arrays++;
    }
    fprintf(stream, "\nPOINT_DATA %zu\nFIELD fields %zu\ngroup 1 %zu int\n", count,
            arrays + (arrays == 0), count);
    for (uint32_t g = 0; g < table->group_count; g++) {
        for (uint32_t i = silt_snapshot_count(table->groups[g].snapshot); i > 0; i--) {
            export_put_word(stream, g, true);
        }
    }
    fputc('\n', stream);
    for (size_t c = 0, width = 0; c < table->column_count; c += width) {
        const export_column *column = &table->columns[c];
        width = width_at(table, c);
        if (c != POSITION) {
            fprintf(stream, "%s %zu %zu %s\n",
                    width == 3 ? column->scalar->field->name : column->scalar->name, width, count,
                    types[column->type]);
            write_vtk_array(stream, table, c, width);
        }
    }
    return true;
}
