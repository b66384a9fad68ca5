// Choosing the format to write a world's particles in.
#include "base/error.h"
#include "base/os/output.h"
#include "base/os/thread.h"
#include "export_table.h"

#include <silt/io.h>

typedef struct format {
    const char *extension;
    bool (*write)(FILE *stream, const export_table *table, silt_error *error);
} format;

static const format *format_for(const char *path, int dimensions, silt_error *error) {
    static const format formats[] = {{".csv", export_csv},
                                     {".ply", export_ply},
                                     {".vtk", export_vtk},
                                     {".obj", export_obj},
                                     {".usda", NULL}};
    const format *found = NULL;
    for (size_t i = 0; i < SILT_COUNT(formats); i++) {
        found = os_has_extension(path, formats[i].extension) ? &formats[i] : found;
    }
    if (!found || (found->write == export_obj && dimensions == 2)) {
        silt_fail(error, SILT_ERROR_INPUT, "cannot export %s: %s", path,
                  found ? "a surface needs a 3D scene"
                        : "the name must end in .csv, .ply, .vtk, .obj or .usda");
        return NULL;
    }
    return found;
}

bool silt_export_check(const char *path, int dimensions, silt_error *error) {
    RETURN_IF_NULL(false, error, path);
    return format_for(path, dimensions, error) != NULL;
}

// The world knows its frame rate only as its frames over its time.
static bool export_usd(silt_world *world, const char *path, silt_error *error) {
    uint32_t frame = silt_world_frame(world);
    double time = silt_world_time(world);
    silt_usd_file *file =
        silt_usd_file_create(path, frame > 0 && time > 0 ? (float)(frame / time) : 60, error);
    bool written = file && silt_usd_file_add(file, world, NULL, frame, error) &&
                   silt_usd_file_write(file, NULL, error);
    silt_usd_file_destroy(file);
    return written;
}

bool silt_export(silt_world *world, const char *path, silt_error *error) {
    RETURN_IF_NULL(false, error, world, path);
    if (silt_is_usd(path)) {
        return export_usd(world, path, error);
    }
    const format *as = format_for(path, silt_world_get_desc(world)->dimensions, error);
    export_table table = {0};
    os_output output;
    void *locale = os_enter_c_locale();
    bool written = as && export_table_gather(&table, world, error) &&
                   os_output_open(&output, path, true, error) &&
                   os_output_close(&output, as->write(output.stream, &table, error), error);
    os_leave_c_locale(locale);
    export_table_free(&table);
    return written;
}
