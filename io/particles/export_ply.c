// Particles as binary PLY.
//
// Blender drops a property called `id`, takes colour only as red, green and blue, and from version
// 4 refuses a file of no vertices. So the id is repeated as particle_id, each vertex has its
// colour, and a frame of no particles has one vertex of no size in no group.
#include "base/allocate.h"
#include "export_colors.h"

typedef struct ply_writer {
    FILE *stream;
    const export_table *table;
    export_cells *cells;
    bool repeats_id, has_colors; // unless a solver's field has taken the name
} ply_writer;

static bool has_column(const export_table *table, const char *name) {
    bool found = false;
    for (size_t c = 0; c < table->column_count; c++) {
        found |= strcmp(table->columns[c].scalar->name, name) == 0;
    }
    return found;
}

// The first column is the id. Some readers want the position first, so it follows the others.
static void write_header(const ply_writer *out) {
    static const char *const types[] = {
        [SILT_FLOAT] = "float", [SILT_INT] = "int", [SILT_UINT] = "uint"};
    const export_table *table = out->table;
    FILE *stream = out->stream;
    fputs("ply\nformat binary_little_endian 1.0\n", stream);
    for (size_t g = 0; g < table->group_count; g++) {
        fprintf(stream, "comment group %zu ", g);
        export_write_word(stream, silt_group_name(table->groups[g].group));
        fputc('\n', stream);
    }
    fprintf(stream, "element vertex %zu\n",
            table->particles ? table->particles : table->group_count > 0);
    for (size_t k = 1; k <= table->column_count; k++) {
        const export_column *column = &table->columns[k % table->column_count];
        fprintf(stream, "property %s %s\n", types[column->type], column->scalar->name);
    }
    fprintf(stream, "property int group\n%s%send_header\n",
            out->repeats_id ? "property uint particle_id\n" : "",
            out->has_colors ? "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                            : "");
}

static void write_vertex(const ply_writer *out, int32_t group, size_t particle, uint32_t color) {
    const export_table *table = out->table;
    for (size_t k = 1; k <= table->column_count; k++) {
        size_t c = k % table->column_count;
        export_put_word(out->stream,
                        export_value(out->cells[c], particle, table->columns[c].type).bits, false);
    }
    export_put_word(out->stream, (uint32_t)group, false);
    if (out->repeats_id) {
        export_put_word(out->stream, export_value(out->cells[0], particle, SILT_UINT).bits, false);
    }
    for (int shift = 16; out->has_colors && shift >= 0; shift -= 8) {
        putc_unlocked((int)(color >> shift & 255), out->stream);
    }
}

static bool write_group(const ply_writer *out, size_t g, silt_error *error) {
    const export_group *source = &out->table->groups[g];
    export_palette palette;
    if (!export_palette_of(source, &palette, error)) {
        return false;
    }
    export_row_cells(out->table, g, out->cells);
    for (size_t i = 0, count = silt_snapshot_count(source->snapshot); i < count; i++) {
        write_vertex(out, (int32_t)g, i, export_color(&palette, i));
    }
    return true;
}

bool export_ply(FILE *stream, const export_table *table, silt_error *error) {
    ply_writer out = {
        stream, table, allocate_or_fail(table->column_count, sizeof *out.cells, error),
        !has_column(table, "particle_id"),
        !has_column(table, "red") && !has_column(table, "green") && !has_column(table, "blue")};
    if (!out.cells) {
        return false;
    }
    write_header(&out);
    if (table->particles == 0 && table->group_count > 0) {
        write_vertex(&out, EXPORT_NO_GROUP, 0, 0);
    }
    bool written = true;
    for (size_t g = 0; written && g < table->group_count; g++) {
        written = write_group(&out, g, error);
    }
    free(out.cells);
    return written;
}
