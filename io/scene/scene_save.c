// Taking a world's parameters back into its scene, and writing the scene out again.
#include "scene.h"

#include "base/error.h"
#include "base/os/output.h"
#include "base/os/thread.h"
#include "base/text.h"

#include <stdlib.h>
#include <yaml.h>

// With the fewest digits that read back the same, but never 1e+03 for 1000.
static void add_number(text *line, double value, bool single) {
    char digits[32];
    for (int count = 6; count <= 17; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, value);
        double read = strtod(digits, NULL);
        if (single ? (float)read == (float)value : read == value) {
            break;
        }
    }
    text_add(line, "%s", digits);
}

static void add_vector(text *line, const double value[3], int dimensions, bool single) {
    for (int axis = 0; axis < (dimensions == 2 ? 2 : 3); axis++) {
        text_add(line, "%s", axis ? ", " : "[");
        add_number(line, value[axis], single);
    }
    text_add(line, "]");
}

// Applies an override, and frees it.
static bool assign(tree *document, text *line, silt_error *error) {
    bool applied =
        line->failed ? silt_out_of_memory(error) : tree_override(document, line->data, error);
    text_free(line);
    return applied;
}

static bool write_param(silt_scene *scene, const scene_group *group, const silt_param *param,
                        const double value[3], silt_error *error) {
    text line = {0};
    char choice[SILT_NAME_MAX + 1];
    text_add(&line, "params.%s=", param->name);
    if (param->type == SILT_VECTOR) {
        add_vector(&line, value, scene->world.dimensions, false);
    } else if (param->type == SILT_BOOL) {
        text_add(&line, "%s", value[0] != 0 ? "true" : "false");
    } else if (param->type == SILT_CHOICE && silt_param_choice(param, (size_t)value[0], choice)) {
        text_add(&line, "'%s'", choice);
    } else {
        add_number(&line, value[0], false);
    }
    // A group's name may hold dots, so the key starts from the group itself.
    node *root = scene->document.root;
    scene->document.root = node_find(node_find(root, "groups"), group->at->key);
    bool written = assign(&scene->document, &line, error);
    scene->document.root = root;
    return written;
}

static const double *value_in(const scene_group *group, const silt_param *param) {
    for (size_t i = 0; i < group->param_count; i++) {
        if (strcmp(group->params[i].name, param->name) == 0) {
            return group->params[i].value;
        }
    }
    return param->value;
}

static bool tune_group(silt_scene *scene, scene_group *group, const silt_group *live,
                       silt_error *error) {
    size_t rows = 0;
    while (silt_solver_param(group->solver, rows)) {
        rows++;
    }
    scene_param *params = tree_allocate(&scene->document, rows, sizeof *params, error);
    size_t count = 0;
    for (size_t i = 0; params && i < rows; i++) {
        const silt_param *param = silt_solver_param(group->solver, i);
        scene_param *now = &params[count];
        if ((param->flags & SILT_PARAM_SOURCE) ||
            !silt_group_get_param(live, param->name, now->value, NULL)) {
            continue; // a newer build of the solver may have dropped it
        }
        params[count++].name = param->name;
        const double *before = value_in(group, param);
        char key[2 * SILT_NAME_MAX];
        snprintf(key, sizeof key, "params.%s", param->name);
        if (silt_group_is_animated(live, key)) {
            memcpy(now->value, before, sizeof now->value);
            continue;
        }
        bool changed = find_animation(group->animated_params, key) != NULL;
        drop_animation(&group->animated_params, key);
        for (int k = 0; k < (param->type == SILT_VECTOR ? scene->world.dimensions : 1); k++) {
            changed |= before[k] != now->value[k];
        }
        if (changed && !write_param(scene, group, param, now->value, error)) {
            return false;
        }
    }
    if (params) {
        group->params = params;
        group->param_count = count;
    }
    return params != NULL;
}

bool silt_scene_tune(silt_scene *scene, const silt_world *world, silt_error *error) {
    RETURN_IF_NULL(false, error, scene, world);
    void *locale = os_enter_c_locale();
    bool tuned = true;
    for (size_t g = 0; tuned && g < scene->group_count; g++) {
        const silt_group *live = silt_world_group(world, g);
        if (!live || strcmp(silt_group_name(live), scene->groups[g].at->key) != 0) {
            tuned = silt_fail(error, SILT_ERROR_INPUT, "the world was not made from this scene");
        } else if (!strcmp(silt_solver_name(silt_group_solver(live)),
                           silt_solver_name(scene->groups[g].solver))) {
            tuned = tune_group(scene, &scene->groups[g], live, error);
        }
    }
    os_leave_c_locale(locale);
    return tuned;
}

static bool tune_number(silt_scene *scene, const char *key, float shown, float wanted, float *kept,
                        silt_error *error) {
    if (wanted == shown) {
        return true;
    }
    text line = {0};
    text_add(&line, "%s=", key);
    add_number(&line, wanted, true);
    animator_remove(&scene->animated_view, key);
    *kept = wanted;
    return assign(&scene->document, &line, error);
}

bool silt_scene_tune_view(silt_scene *scene, double time, const silt_view *view,
                          silt_error *error) {
    RETURN_IF_NULL(false, error, scene, view);
    const silt_view shown = *silt_scene_view_at(scene, time);
    silt_view wanted = shown;
    silt_view *kept = &scene->view;
    if (!silt_view_check(view, scene->world.dimensions, error) ||
        !silt_read_desc(&wanted, view, "silt_view", error)) {
        return false;
    }
    void *locale = os_enter_c_locale();
    bool tuned =
        tune_number(scene, "exposure", shown.exposure, wanted.exposure, &kept->exposure, error) &&
        tune_number(scene, "bloom", shown.bloom, wanted.bloom, &kept->bloom, error);
    os_leave_c_locale(locale);
    if (tuned && wanted.tonemap != shown.tonemap) {
        text line = {0};
        text_add(&line, "tonemap=%s", tonemap_words[kept->tonemap = wanted.tonemap]);
        tuned = assign(&scene->document, &line, error);
    }
    return tuned;
}

static bool describe_camera(tree *into, const silt_view *view, int dimensions, silt_error *error) {
    text line = {0};
    text_add(&line, "camera={");
    for (int k = dimensions == 2; k < 2 && !view->fit; k++) {
        const float *point = k ? view->target : view->position;
        text_add(&line, "%s: ", k ? "target" : "position");
        add_vector(&line, (double[]){point[0], point[1], point[2]}, dimensions, true);
        text_add(&line, ", ");
    }
    bool flat = dimensions == 2 || view->orthographic;
    if (dimensions == 3 && flat) {
        text_add(&line, "projection: orthographic, ");
    }
    if (!flat || !view->fit) {
        text_add(&line, "%s: ", flat ? "span" : "fov");
        add_number(&line, flat ? view->span : view->fov, true);
    }
    text_add(&line, "}");
    return assign(into, &line, error);
}

// The emitter quotes whatever else would not read back as the same text.
static bool emit_text(yaml_emitter_t *emitter, const char *string, bool null) {
    bool ambiguous = !null && (!string[0] || !strcmp(string, "~") || !strcmp(string, "null"));
    yaml_event_t event;
    return yaml_scalar_event_initialize(
               &event, NULL, NULL, (const yaml_char_t *)(null ? "null" : string), -1, 1, 1,
               ambiguous ? YAML_SINGLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE) &&
           yaml_emitter_emit(emitter, &event);
}

// A path from an override is relative to the current directory, rather than to the scene.
static bool emit_scalar(yaml_emitter_t *emitter, const node *at) {
    bool is_path = has_key(path_keys, at->key) ||
                   (same_text(at->key, "solver") && strpbrk(at->text, OS_SEPARATORS "."));
    char *absolute = is_path && !at->file ? os_real_path(at->text) : NULL;
    bool emitted = emit_text(emitter, absolute ? absolute : at->text, at->null);
    free(absolute);
    return emitted;
}

static int height_of(const node *at) {
    int height = 0;
    for (const node *child = at->first; child; child = child->next) {
        int below = 1 + height_of(child);
        height = below > height ? below : height;
    }
    return height;
}

// `last`, if there is one, takes the place of the child with its key.
static bool emit_node(yaml_emitter_t *emitter, const node *at, const node *last) {
    if (at->kind == NODE_SCALAR) {
        return emit_scalar(emitter, at);
    }
    bool map = at->kind == NODE_MAP;
    // Vectors and small maps go on one line, as people write them.
    bool flow = at->parent && height_of(at) <= (map ? 2 : 1) && !node_find(at, "solver") &&
                !(at->key && !strcmp(at->key, "groups") && map);
    yaml_event_t event;
    bool ok =
        map ? yaml_mapping_start_event_initialize(
                  &event, NULL, NULL, 1, flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE)
            : yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                                   flow ? YAML_FLOW_SEQUENCE_STYLE
                                                        : YAML_BLOCK_SEQUENCE_STYLE);
    ok = ok && yaml_emitter_emit(emitter, &event);
    for (const node *child = at->first; ok && child; child = child->next) {
        if (!last || strcmp(child->key, last->key) != 0) {
            ok = (!map || emit_text(emitter, child->key, false)) && emit_node(emitter, child, NULL);
        }
    }
    return ok &&
           (!last || (emit_text(emitter, last->key, false) && emit_node(emitter, last, NULL))) &&
           (map ? yaml_mapping_end_event_initialize(&event)
                : yaml_sequence_end_event_initialize(&event)) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit_scene(os_output *output, const node *root, const node *camera, silt_error *error) {
    yaml_emitter_t emitter;
    if (!yaml_emitter_initialize(&emitter)) {
        return silt_out_of_memory(error);
    }
    yaml_emitter_set_output_file(&emitter, output->stream);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, 120);
    yaml_event_t event;
    bool ok = yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
              yaml_emitter_emit(&emitter, &event) &&
              yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1) &&
              yaml_emitter_emit(&emitter, &event) && emit_node(&emitter, root, camera) &&
              yaml_document_end_event_initialize(&event, 1) &&
              yaml_emitter_emit(&emitter, &event) && yaml_emitter_flush(&emitter);
    if (!ok) {
        silt_fail(error, SILT_ERROR_FILE, "cannot write %s: %s", output->path,
                  emitter.problem ? emitter.problem : "it has text that is not UTF-8");
    }
    yaml_emitter_delete(&emitter);
    return ok;
}

bool silt_scene_save(const silt_scene *scene, const silt_view *view, const char *path,
                     silt_error *error) {
    RETURN_IF_NULL(false, error, scene, path);
    int dimensions = scene->world.dimensions;
    node top = {.kind = NODE_MAP};
    tree camera = {.root = &top};
    os_output output;
    void *locale = os_enter_c_locale();
    bool saved = (!view || (silt_view_check(view, dimensions, error) &&
                            describe_camera(&camera, view, dimensions, error))) &&
                 os_output_open(&output, path, true, error) &&
                 os_output_close(
                     &output, emit_scene(&output, scene->document.root, top.first, error), error);
    os_leave_c_locale(locale);
    tree_free(&camera);
    return saved;
}
