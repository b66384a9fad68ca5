// Reading a group: its solver, parameters and style.
#include "scene.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 128 };

// A name from a scene, in the lower case that solvers and fields have.
static const char *lower(const char *name, char lowered[2 * SILT_NAME_MAX]) {
    snprintf(lowered, (size_t)2 * SILT_NAME_MAX, "%s", name);
    for (char *c = lowered; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return lowered;
}

// A path is native code. The user's own command line may name one; a file that they may have been
// sent needs their permission.
static void read_solver(reader *in, silt_registry *registry, scene_group *group) {
    const node *value = node_find(group->at, "solver");
    const char *name = NULL;
    if (!read_text(in, value, &name)) {
        const node *first = group->at->parent->first;
        if (!group->at->file && first->file) { // most likely a mistyped --set
            node_fail(group->at, reader_error(in),
                      "the scene has no such group (its first is '%s'), and a new one needs a "
                      "`solver`",
                      first->key);
        }
        node_fail(group->at, reader_error(in), "a group needs a `solver`");
        return;
    }
    silt_error cause;
    char path[SILT_PATH_MAX];
    if (!strpbrk(name, "/.")) {
        group->solver = silt_registry_find(registry, lower(name, path), &cause);
    } else if (value->file && !in->desc->allow_plugin) {
        silt_fail(&cause, SILT_ERROR_INPUT,
                  "'%s' is native code; if you trust it, load it with --allow-plugin", name);
    } else if (read_path(in, value, path)) {
        group->solver = silt_registry_load(registry, path, &cause);
    }
    if (!group->solver) {
        reader_blame(in, value, &cause);
    }
}

static bool read_choice(reader *in, const node *value, const silt_param *param, double *result) {
    static const char *const truth[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    char storage[MAX_WORDS][SILT_NAME_MAX + 1];
    const char *words[MAX_WORDS + 1] = {0};
    for (size_t i = 0; i < MAX_WORDS && silt_param_choice(param, i, storage[i]); i++) {
        words[i] = storage[i];
    }
    int index = 0;
    bool read = read_word(in, value, param->type == SILT_BOOL ? truth : words, &index);
    *result = param->type == SILT_BOOL ? index % 2 : index;
    return read;
}

static bool read_param(reader *in, const node *value, const silt_param *param, double result[3]) {
    float vector[3] = {0};
    switch (param->type) {
    case SILT_FLOAT:
        return read_number(in, value, param->min, param->max, result);
    case SILT_INT:
        return read_whole(in, value, param->min, param->max, result);
    case SILT_VECTOR:
        if (!read_vector(in, value, vector)) {
            return false;
        }
        // Read again in double precision, in which the range is given.
        for (const node *item = value->first; item; item = item->next) {
            read_number(in, item, param->min, param->max, result++);
        }
        return true;
    default:
        return read_choice(in, value, param, result);
    }
}

static void read_params(reader *in, scene_group *group) {
    const node *map = node_find(group->at, "params");
    const char *keys[MAX_WORDS + 1] = {0};
    const silt_param *param = NULL;
    for (size_t i = 0; i < MAX_WORDS && (param = silt_solver_param(group->solver, i)); i++) {
        keys[i] = param->name;
    }
    if (!read_map(in, map, keys)) {
        return;
    }
    group->params = calloc(map->count + 1, sizeof *group->params);
    if (!group->params) {
        silt_out_of_memory(reader_error(in));
        return;
    }
    for (size_t i = 0; (param = silt_solver_param(group->solver, i)); i++) {
        scene_param *next = &group->params[group->param_count];
        next->name = param->name;
        group->param_count += read_param(in, node_find(map, param->name), param, next->value);
    }
}

static void read_coloring(reader *in, const node *value, scene_group *group) {
    if (!value || value->null || value->kind != NODE_SCALAR || value->text[0] == '#') {
        read_color(in, value, group->style.color);
        return;
    }
    silt_error cause;
    group->style.color_by = lower(value->text, group->color_by);
    if (!silt_solver_check_quantity(group->solver, group->color_by, &cause)) {
        node_fail(value, reader_error(in), "expected \"#rrggbb\", [r, g, b] or a field, but %s",
                  cause.message);
    }
}

static void read_style(reader *in, scene_group *group) {
    static const char *const keys[] = {"draw", "color", "colormap", "range", NULL};
    static const char *const draws[] = {
        [SILT_DRAW_QUADS] = "quads", [SILT_DRAW_POINTS] = "points", NULL};
    static const char *const colormaps[] = {[SILT_COLORMAP_VIRIDIS] = "viridis",
                                            [SILT_COLORMAP_PLASMA] = "plasma",
                                            [SILT_COLORMAP_INFERNO] = "inferno",
                                            [SILT_COLORMAP_MAGMA] = "magma",
                                            NULL};
    const node *map = node_find(group->at, "style");
    silt_style *style = &group->style;
    *style = silt_style_defaults();
    int draw = (int)style->draw;
    int colormap = (int)style->colormap;
    read_map(in, map, keys);
    read_word(in, node_find(map, "draw"), draws, &draw);
    read_word(in, node_find(map, "colormap"), colormaps, &colormap);
    style->draw = (silt_draw)draw;
    style->colormap = (silt_colormap)colormap;
    read_coloring(in, node_find(map, "color"), group);
    const node *range = node_find(map, "range");
    if (read_floats(in, range, 2, style->range) && style->range[0] == style->range[1]) {
        node_fail(range, reader_error(in), "expected two different numbers");
    }
}

static void read_sources(reader *in, const silt_scene *scene, scene_group *group) {
    const node *list = node_find(group->at, "sources");
    if (!is_given(in, list)) {
        reader_warn(in, group->at, "it has no `sources`, and so no particles");
        return;
    }
    if (list->kind != NODE_LIST) {
        node_fail(list, reader_error(in), "expected a list; start each source with '- '");
        return;
    }
    group->sources = calloc(list->count + 1, sizeof *group->sources);
    if (!group->sources) {
        silt_out_of_memory(reader_error(in));
        return;
    }
    for (const node *item = list->first; item && reader_ok(in); item = item->next) {
        scene_source *source = &group->sources[group->source_count++];
        source->at = item;
        read_source(in, scene, group, source);
    }
}

void read_group(reader *in, const silt_scene *scene, silt_registry *registry, scene_group *group) {
    static const char *const keys[] = {"solver",  "radius", "mass", "params",
                                       "sources", "style",  NULL};
    read_map(in, group->at, keys);
    read_solver(in, registry, group);
    if (!reader_ok(in)) {
        return;
    }
    group->radius[0] = group->radius[1] = 0.01F;
    read_positive_range(in, node_find(group->at, "radius"), group->radius);
    read_positive_range(in, node_find(group->at, "mass"), group->mass);
    read_params(in, group);
    read_style(in, group);
    read_sources(in, scene, group);
}
