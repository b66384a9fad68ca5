// Frames of a world as one USD file.
#include "base/allocate.h"
#include "base/os/output.h"
#include "usd_camera.h"
#include "usd_group.h"

#include <math.h>
#include <silt/io.h>

struct silt_usd_file {
    usd_layer layer;
    double fps;
    char path[];
};

bool silt_is_usd(const char *path) {
    return path && os_has_extension(path, ".usda");
}

static bool check_name(const char *path, silt_error *error) {
    return silt_is_usd(path) ||
           silt_fail(error, SILT_ERROR_INPUT, "cannot export %s: the name must end in .usda", path);
}

silt_usd_file *silt_usd_file_create(const char *path, double fps, silt_error *error) {
    RETURN_IF_NULL(NULL, error, path);
    if (!check_name(path, error) ||
        !no_fault(fps > 0 && fps < INFINITY ? NULL : "a USD file's fps must be positive", error)) {
        return NULL;
    }
    silt_usd_file *file = allocate_or_fail(1, sizeof *file + strlen(path) + 1, error);
    if (!file) {
        return NULL;
    }
    file->fps = fps;
    stpcpy(file->path, path);
    if (!usd_layer_open(&file->layer, file->path, error)) {
        silt_usd_file_destroy(file);
        return NULL;
    }
    return file;
}

void silt_usd_file_destroy(silt_usd_file *file) {
    if (file) {
        usd_layer_free(&file->layer);
        free(file);
    }
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

enum { IDENTIFIER_SIZE = EXPORT_WORD_MAX + 24 };

// Every version of USD takes ASCII letters, digits and _, but no digit first.
static char *make_identifier(const char *name, char identifier[IDENTIFIER_SIZE]) {
    char *end = stpcpy(identifier, !*name || is_digit(*name) ? "_" : "");
    for (const char *c = name; *c && end < identifier + EXPORT_WORD_MAX; c++) {
        if (is_digit(*c) || ((*c | 32) >= 'a' && (*c | 32) <= 'z')) {
            *end++ = *c;
        } else if (c == name || (*c & 0xc0) != 0x80) { // once for each character of UTF-8
            *end++ = '_';
        }
    }
    *end = '\0';
    return end;
}

static usd_prim *prim_labelled(const usd_prim *groups, const char *name) {
    EACH (usd_prim, prim, groups->children) {
        if (prim->label && strcmp(prim->label, name) == 0) {
            return prim;
        }
    }
    return NULL;
}

static void name_group(usd_layer *layer, usd_prim *groups, const char *name, bool only_if_valid) {
    char identifier[IDENTIFIER_SIZE];
    char *end = make_identifier(name, identifier);
    if (prim_labelled(groups, name) || (only_if_valid && strcmp(identifier, name) != 0)) {
        return;
    }
    for (unsigned copy = 2; usd_child(groups, identifier); copy++) {
        snprintf(end, IDENTIFIER_SIZE - EXPORT_WORD_MAX, "_%u", copy);
    }
    usd_prim *prim = usd_define(layer, groups, "Xform", identifier, NULL);
    if (prim && !(prim->label = strdup(name))) {
        silt_out_of_memory(sticky_slot(&layer->errors));
    }
}

static void put_groups(usd_layer *layer, const export_table *table, int dimensions) {
    usd_prim *groups = usd_define(layer, &layer->root, "Scope", "groups", NULL);
    if (!groups) {
        return;
    }
    const export_group *end = table->groups + table->group_count;
    for (int round = 0; round < 2; round++) { // a name that is valid as it is goes first
        for (const export_group *source = table->groups; source < end; source++) {
            name_group(layer, groups, silt_group_name(source->group), round == 0);
        }
    }
    for (const export_group *source = table->groups; sticky_ok(&layer->errors) && source < end;
         source++) {
        usd_put_group(layer, prim_labelled(groups, silt_group_name(source->group)), source,
                      dimensions);
    }
}

static bool read_view(silt_view *known, const silt_view *view, const silt_world *world,
                      silt_error *error) {
    *known = silt_view_defaults();
    return silt_read_desc(known, view, "silt_view", error) && silt_view_fit(known, world, error);
}

bool silt_usd_file_add(silt_usd_file *file, silt_world *world, const silt_view *view,
                       uint32_t frame, silt_error *error) {
    RETURN_IF_NULL(false, error, file, world);
    usd_layer *layer = &file->layer;
    if (layer->has_frames && frame <= layer->last) {
        return silt_fail(error, SILT_ERROR_INPUT, "cannot add frame %u to %s after frame %u", frame,
                         file->path, layer->last);
    }
    silt_view seen;
    export_table table = {0};
    bool gathered = (!view || read_view(&seen, view, world, error)) &&
                    export_table_gather(&table, world, error);
    if (gathered && sticky_ok(&layer->errors)) {
        layer->frame = frame;
        if (view) {
            usd_put_camera(layer, &seen, silt_world_get_desc(world));
        }
        put_groups(layer, &table, silt_world_get_desc(world)->dimensions);
        usd_end_frame(layer);
    }
    export_table_free(&table);
    sticky_error outcome = layer->errors; // which keeps it, since it has part of a frame
    return gathered && sticky_take(&outcome, error);
}

bool silt_usd_file_write(silt_usd_file *file, const char *path, silt_error *error) {
    RETURN_IF_NULL(false, error, file);
    path = path ? path : file->path;
    if (!file->layer.has_frames) {
        return silt_fail(error, SILT_ERROR_INPUT, "cannot write %s: it has no frames", path);
    }
    os_output output;
    return check_name(path, error) && os_output_open(&output, path, true, error) &&
           os_output_close(&output, usd_layer_write(&file->layer, output.stream, file->fps, error),
                           error);
}
