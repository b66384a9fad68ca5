// What lies over the picture: the panel, made from the solvers' tables, and legends, help and
// messages.
#include "viewer.h"

#ifdef SILT_HAVE_IMGUI
#include "panel.h"

enum { MAX_WORDS = 256, SECTION_DEBUG = 0, SECTION_TIMINGS, SECTION_PICTURE, SECTION_GROUPS };

void overlay_open(viewer *v) {
    int width = 0;
    glfwGetWindowSize(v->window, &width, NULL);
    v->panel = panel_create(v->window);
    v->show_panel = width >= 480; // in a smaller window it would hide the scene
}

void overlay_close(viewer *v) {
    panel_destroy(v->panel);
}

bool overlay_has_mouse(const viewer *v, double x, double y) {
    return v->panel && panel_has_mouse(v->panel, x, y);
}

bool overlay_has_keys(const viewer *v) {
    return v->panel && panel_has_keys(v->panel);
}

static void show_buttons(viewer *v) {
    if (panel_button(v->paused ? "Play" : "Pause", 0, "Space")) {
        v->paused = !v->paused;
    }
    if (panel_button("Step", 1, "N: one frame")) {
        v->paused = true;
        view_step(v);
    }
    if (panel_button("Restart", 2, "R: from the start, with these parameters")) {
        reload_restart(v);
    }
    if (panel_button("Screenshot", 0, "P: a PNG, without the panel")) {
        capture_screenshot(v);
    }
    if (panel_button(v->recorder ? "Stop" : "Record", 1, "V: a PNG for each frame")) {
        capture_toggle_recording(v);
    }
    if (panel_button("Save", 2, "S: these parameters and this camera, as a new scene file")) {
        capture_scene(v);
    }
}

static bool edit_param(const silt_param *param, double value[3], int dimensions) {
    if (param->type != SILT_BOOL && param->type != SILT_CHOICE) {
        return panel_numbers(param, value, param->type == SILT_VECTOR ? dimensions : 1);
    }
    char storage[MAX_WORDS][SILT_NAME_MAX + 1];
    const char *words[MAX_WORDS];
    size_t count = 0;
    for (; param->type == SILT_CHOICE && count < MAX_WORDS &&
           silt_param_choice(param, count, storage[count]);
         count++) {
        words[count] = storage[count];
    }
    size_t index = (size_t)value[0];
    bool flag = index != 0;
    bool changed = count ? panel_choice(param->name, &index, words, count, param->help)
                         : panel_flag(param->name, &flag, param->help);
    value[0] = count ? (double)index : flag;
    return changed;
}

static void choose_solver(viewer *v, silt_group *group) {
    const char *names[MAX_WORDS] = {silt_solver_name(silt_group_solver(group))};
    size_t count = 1;
    const char *name = NULL;
    for (size_t i = 0; count < MAX_WORDS && (name = silt_registry_name(v->sim.registry, i)); i++) {
        if (strcmp(name, names[0]) != 0) {
            names[count++] = name;
        }
    }
    size_t chosen = 0;
    if (panel_choice("solver", &chosen, names, count, "Changes at once, and keeps the particles") &&
        chosen) {
        reload_with_solver(v, group, names[chosen]);
    }
}

static void set_param(viewer *v, silt_group *group, const char *name, const double value[3]) {
    if (silt_group_set_param(group, name, value, &v->sim.error)) {
        viewer_note_edit(v);
    } else {
        viewer_notify(v, "%s", v->sim.error.message);
    }
}

static void show_group(viewer *v, silt_group *group, size_t index) {
    const silt_solver *solver = silt_group_solver(group);
    int dimensions = v->sim.info->world->dimensions;
    const silt_stats *stats = v->faulted ? NULL : silt_group_stats(group, NULL);
    char title[256];
    snprintf(title, sizeof title, "%.100s (%s)", silt_group_name(group), silt_solver_name(solver));
    if (!panel_section(title, SECTION_GROUPS + index, index < 2)) {
        return;
    }
    const silt_param *param = NULL;
    for (size_t i = 0; (param = silt_solver_param(solver, i)); i++) {
        double value[3];
        if (!(param->flags & (SILT_PARAM_SOURCE | SILT_PARAM_IGNORED)) &&
            silt_group_get_param(group, param->name, value, NULL) &&
            edit_param(param, value, dimensions)) {
            set_param(v, group, param->name, value);
        }
    }
    const char *words[MAX_WORDS];
    size_t count = 0;
    while (count < MAX_WORDS && (words[count] = coloring_name(group, count, dimensions))) {
        count++;
    }
    size_t choice = v->colorings[index].choice;
    if (panel_choice("colour by", &choice, words, count, "C: the next quantity")) {
        coloring_choose(v, index, choice);
    }
    if (stats) {
        panel_pair("particles", "%u", stats->count);
        panel_pair("substeps", "%u", stats->substeps);
    }
    choose_solver(v, group);
    panel_end_section();
}

static void show_picture(viewer *v) {
    static const silt_param rows[] = {
        {.name = "exposure",
         .min = -8,
         .max = 8,
         .unit = "stops",
         .help = "Each doubles the light"},
        {.name = "bloom", .max = 4, .help = "How much of what is bright spreads round it"},
        {.name = "tonemap",
         .type = SILT_CHOICE,
         .choices = "none filmic reinhard",
         .help = "How light that is brighter than white is brought into range"}};
    silt_view view = camera_view(v);
    double values[][3] = {{view.exposure}, {view.bloom}, {view.tonemap}};
    bool changed = false;
    for (size_t i = 0; i < SILT_COUNT(rows); i++) {
        changed |= edit_param(&rows[i], values[i], 1);
    }
    view.exposure = (float)values[0][0];
    view.bloom = (float)values[1][0];
    view.tonemap = (silt_tonemap)values[2][0];
    if (changed &&
        !silt_scene_tune_view(v->sim.scene, silt_world_time(v->sim.world), &view, &v->sim.error)) {
        viewer_notify(v, "%s", v->sim.error.message);
    }
}

static void show_debug_views(viewer *v) {
    static const control views[] = {
        {"grid occupancy", "G: cells of the neighbour grid, from blue for one particle to red"},
        {"colliders", "O: their shapes, the invisible ones too"},
        {"BVH boxes", "B: each collider's bounds, and one level of each mesh's hierarchy"}};
    static const silt_param level = {
        .name = "BVH level", .type = SILT_INT, .max = 24, .help = "Steps down from the root"};
    for (size_t i = 0; i < SILT_COUNT(views); i++) {
        bool shown = v->debug_views >> i & 1;
        if (panel_flag(views[i].input, &shown, views[i].help)) {
            v->debug_views ^= 1U << i;
        }
    }
    panel_numbers(&level, &v->debug_level, 1);
}

static void show_timings(const viewer *v) {
    double total = 0;
    const silt_pass_time *pass = NULL;
    for (size_t i = 0; (pass = silt_device_pass(v->sim.device, i)); i++) {
        panel_text(PANEL_DIM, "%-17.17s%5llu x %7.2f ms", pass->name,
                   (unsigned long long)pass->runs, 1e3 * pass->seconds);
        total += pass->seconds;
    }
    if (silt_device_pass(v->sim.device, 0)) {
        panel_text(PANEL_PLAIN, "%-24s %7.2f ms", "one frame", 1e3 * total);
    } else {
        panel_text(PANEL_DIM, "Measured while playing, on desktop OpenGL.");
    }
}

static void show_side(viewer *v) {
    const silt_device_info *device = silt_device_get_info(v->sim.device);
    panel_begin(v->panel, PANEL_SIDE);
    show_buttons(v);
    silt_group *group = NULL;
    unsigned long long count = 0;
    for (size_t g = 0; v->colorings && (group = silt_world_group(v->sim.world, g)); g++) {
        const silt_stats *stats = v->faulted ? NULL : silt_group_stats(group, NULL);
        count += stats ? stats->count : 0;
        show_group(v, group, g);
    }
    if (panel_section("Picture", SECTION_PICTURE, false)) {
        show_picture(v);
        panel_end_section();
    }
    if (panel_section("Debug views", SECTION_DEBUG, false)) {
        show_debug_views(v);
        panel_end_section();
    }
    v->show_timings = panel_section("GPU time per pass", SECTION_TIMINGS, false);
    if (v->show_timings) {
        show_timings(v);
        panel_end_section();
    }
    panel_text(PANEL_PLAIN, "%.2f s, frame %u, %.0f of %g fps", silt_world_time(v->sim.world),
               v->frame, v->paused ? 0 : v->frame_rate, v->sim.info->fps);
    panel_text(PANEL_DIM, "%llu particles, %s backend\n%s\nH for help, Tab to hide", count,
               device->backend_name, device->renderer);
    panel_end(v->panel);
}

static void show_timeline(viewer *v) {
    const silt_timeline_info *kept = silt_timeline_get_info(v->timeline);
    uint32_t frame = v->seeking ? v->sought : v->frame;
    char label[64];
    char help[256];
    snprintf(label, sizeof label, "%u, %.2f s", frame, frame / v->sim.info->fps);
    snprintf(help, sizeof help,
             "Drag to go back or on. %u checkpoints take %.1f of the %.0f MiB that "
             "--timeline-memory allows.",
             kept->checkpoints, kept->bytes / 0x1p20, kept->budget / 0x1p20);
    panel_begin(v->panel, PANEL_TIMELINE);
    if (panel_timeline(&frame, kept->first, kept->reached, timeline_length(v), label, help)) {
        timeline_seek(v, frame);
    }
    panel_end(v->panel);
}

static const char *unit_of(const silt_solver *solver, const char *quantity) {
    const silt_scalar *scalar = NULL;
    for (size_t i = 0; (scalar = silt_solver_scalar(solver, i)); i++) {
        if (!strcmp(scalar->name, quantity) || !strcmp(scalar->field->name, quantity)) {
            return scalar->field->unit;
        }
    }
    return strcmp(quantity, "speed") == 0 ? "m/s" : NULL;
}

// A scene's own colours get a legend only along with the panel.
static void show_legends(viewer *v) {
    silt_group *group = NULL;
    for (size_t g = 0; v->colorings && (group = silt_world_group(v->sim.world, g)); g++) {
        const char *quantity = silt_group_get_style(group)->color_by;
        silt_gradient colors;
        float range[2];
        if (quantity && (v->show_panel || v->colorings[g].choice) &&
            silt_group_get_legend(group, &colors, range, NULL)) {
            const char *unit = unit_of(silt_group_solver(group), quantity);
            char title[256];
            snprintf(title, sizeof title, "%.40s: %s%s%s", silt_group_name(group), quantity,
                     unit ? ", " : "", unit ? unit : "");
            panel_begin(v->panel, PANEL_LEGENDS);
            panel_legend(title, &colors, range);
            panel_end(v->panel);
        }
    }
}

static void show_messages(viewer *v) {
    if (!v->problem.code && !v->notice[0] && !v->recorder) {
        return;
    }
    panel_begin(v->panel, PANEL_MESSAGES);
    if (v->problem.code) {
        panel_text(PANEL_ALARM, "%s", v->problem.message);
    }
    if (v->faulted) {
        panel_text(
            PANEL_DIM,
            "R restarts with these parameters, and L with the file's. The timeline goes back.");
    }
    if (v->notice[0]) {
        panel_text(PANEL_PLAIN, "%s", v->notice);
    }
    if (v->recorder) {
        panel_text(PANEL_ALARM, "REC %u", v->recorded);
    }
    panel_end(v->panel);
}

void overlay_draw(viewer *v) {
    if (!v->panel) {
        return;
    }
    panel_begin_frame(v->panel);
    v->show_timings = false;
    if (v->show_panel) {
        show_side(v);
    }
    if (v->show_panel && v->timeline) {
        show_timeline(v);
    }
    if (!v->faulted) {
        show_legends(v);
    }
    show_messages(v);
    if (v->show_help) {
        control row;
        panel_begin(v->panel, PANEL_HELP);
        for (size_t i = 0; keys_describe(i, &row); i++) {
            panel_pair(row.input, "%s", row.help);
        }
        panel_end(v->panel);
    }
    bool active = v->tool.mode == TOOL_PULL || v->tool.mode == TOOL_PUSH;
    if (active || (!v->tool.mode && v->show_panel)) {
        panel_ring(v->tool.radius, active);
    }
    panel_end_frame(v->panel, v->faulted);
}

#else

void overlay_open(viewer *v) {
    viewer_notify(
        v, "built without Dear ImGui (libimgui-dev), so there is no panel; H lists the keys");
}

void overlay_close(viewer *v) {
    (void)v;
}

void overlay_draw(viewer *v) {
    (void)v;
}

bool overlay_has_mouse(const viewer *v, double x, double y) {
    (void)v, (void)x, (void)y;
    return false;
}

bool overlay_has_keys(const viewer *v) {
    (void)v;
    return false;
}

#endif
