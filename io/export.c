// Writing particle files, and naming the files of a sequence.
#include "batch.h"
#include "csv.h"
#include "os_file.h"
#include "os_thread.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// The pattern is the user's text, so it never reaches printf.
bool silt_frame_path(const char *pattern, uint32_t frame, char path[SILT_PATH_MAX],
                     silt_error *error) {
    size_t length = 0;
    int numbers = 0;
    for (const char *c = pattern; *c; c++) {
        if (length > SILT_PATH_MAX - 128) {
            return silt_fail(error, SILT_ERROR_INPUT, "the path %.64s... is too long", pattern);
        }
        if (*c != '%' || *++c == '%') {
            path[length++] = *c;
            continue;
        }
        size_t digits = strspn(c, "0123456789");
        if (digits > 2 || c[digits] != 'd') {
            numbers = -1;
            break;
        }
        length += (size_t)snprintf(path + length, SILT_PATH_MAX - length, "%0*u",
                                   digits ? (int)strtol(c, NULL, 10) : 0, frame);
        c += digits;
        numbers++;
    }
    path[length] = '\0';
    return numbers == 1 || silt_fail(error, SILT_ERROR_INPUT,
                                     "the pattern '%s' needs exactly one %%d or %%04d for the "
                                     "frame number; write a plain %% as %%%%",
                                     pattern);
}

bool silt_export_check(const char *path, silt_error *error) {
    const char *extension = strrchr(path, '.');
    return (extension && strcasecmp(extension, ".csv") == 0) ||
           silt_fail(error, SILT_ERROR_INPUT, "cannot export %s: the name must end in .csv", path);
}

static const silt_scalar *find_scalar(const silt_group *group, const char *name) {
    const silt_scalar *scalar = NULL;
    for (size_t i = 0; (scalar = silt_solver_scalar(silt_group_solver(group), i)); i++) {
        if (strcmp(scalar->name, name) == 0) {
            break;
        }
    }
    return scalar && silt_group_has_field(group, scalar->field->name) ? scalar : NULL;
}

// A column of the file, and where the present group's values for it are.
typedef struct column {
    const char *name;
    const silt_scalar *scalar; // NULL if the group's solver lacks it
    const word *values;
} column;

typedef struct table {
    silt_group **groups; // by name
    column *columns;     // of all their solvers
    size_t group_count, column_count;
} table;

static int compare_groups(const void *a, const void *b) {
    return strcmp(silt_group_name(*(silt_group *const *)a),
                  silt_group_name(*(silt_group *const *)b));
}

static bool lay_out(table *layout, const silt_world *world) {
    size_t scalars = 0;
    for (const silt_group *group = NULL; (group = silt_world_group(world, layout->group_count));
         layout->group_count++) {
        for (size_t i = 0; silt_solver_scalar(silt_group_solver(group), i); i++) {
            scalars++;
        }
    }
    layout->groups = calloc(layout->group_count + 1, sizeof(silt_group *));
    layout->columns = calloc(scalars + 1, sizeof *layout->columns);
    if (!layout->groups || !layout->columns) {
        return false;
    }
    for (size_t g = 0; g < layout->group_count; g++) {
        layout->groups[g] = silt_world_group(world, g);
    }
    qsort(layout->groups, layout->group_count, sizeof(silt_group *), compare_groups);

    for (size_t g = 0; g < layout->group_count; g++) {
        const silt_scalar *scalar = NULL;
        for (size_t i = 0; (scalar = silt_solver_scalar(silt_group_solver(layout->groups[g]), i));
             i++) {
            bool listed = !find_scalar(layout->groups[g], scalar->name);
            for (size_t earlier = 0; earlier < g; earlier++) {
                listed |= find_scalar(layout->groups[earlier], scalar->name) != NULL;
            }
            if (!listed) {
                layout->columns[layout->column_count++].name = scalar->name;
            }
        }
    }
    return true;
}

static void write_cell(FILE *stream, const column *source, size_t particle) {
    const silt_scalar *scalar = source->scalar;
    if (!scalar) {
        fputc(',', stream);
        return;
    }
    word value = source->values[particle * words_of(scalar->field) + (size_t)scalar->component];
    if (scalar->field->type == SILT_INT) {
        fprintf(stream, ",%d", value.whole);
    } else if (scalar->field->type == SILT_UINT) {
        fprintf(stream, ",%u", value.bits);
    } else {
        fprintf(stream, ",%.9g", value.real); // nine digits tell any two floats apart
    }
}

static bool write_group(FILE *stream, table *layout, silt_group *group, silt_error *error) {
    silt_snapshot *snapshot = silt_snapshot_create(group, error);
    if (!snapshot) {
        return false;
    }
    for (size_t c = 0; c < layout->column_count; c++) {
        column *source = &layout->columns[c];
        source->scalar = find_scalar(group, source->name);
        if (source->scalar) {
            source->values = silt_snapshot_field(snapshot, source->scalar->field->name);
        }
    }
    for (size_t i = 0; i < silt_snapshot_count(snapshot); i++) {
        csv_write_name(stream, silt_group_name(group), "");
        for (size_t c = 0; c < layout->column_count; c++) {
            write_cell(stream, &layout->columns[c], i);
        }
        fputc('\n', stream);
    }
    silt_snapshot_destroy(snapshot);
    return true;
}

static bool write_table(FILE *stream, table *layout, silt_error *error) {
    fputs("group", stream);
    for (size_t c = 0; c < layout->column_count; c++) {
        fprintf(stream, ",%s", layout->columns[c].name);
    }
    fputc('\n', stream);
    void *locale = os_enter_c_locale();
    bool written = true;
    for (size_t g = 0; written && g < layout->group_count; g++) {
        written = write_group(stream, layout, layout->groups[g], error);
    }
    os_leave_c_locale(locale);
    return written;
}

bool silt_export(silt_world *world, const char *path, silt_error *error) {
    table layout = {0};
    os_output output;
    bool written = silt_export_check(path, error) &&
                   (lay_out(&layout, world) || silt_out_of_memory(error)) &&
                   os_output_open(&output, path, true, error) &&
                   os_output_close(&output, write_table(output.stream, &layout, error), error);
    free(layout.columns);
    free(layout.groups);
    return written;
}
