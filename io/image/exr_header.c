#include "base/look_at.h"
#include "exr.h"

// As OpenEXR defines them, for row vectors: the camera looks along +z with +y up, and the picture
// runs from (0, 0) at its top left to (1, 1). It leaves the last z open, and here that is the depth
// in parallel projection, and 1 - 1 / depth in perspective.
static void find_matrices(exr_header *header) {
    const silt_view *view = &header->view;
    camera_axes axes = flat_axes();
    dvec3 eye = {{view->target[0], view->target[1], 0}};
    if (!header->flat) {
        axes = look_at(view->position, view->target, view->up);
        eye = from_floats(view->position);
    }
    bool parallel = header->flat || view->orthographic;
    double high = parallel ? view->span : 2 * tan(view->fov * M_PI / 360);
    double wide = high * view->width / view->height;
    for (int row = 0; row < 4; row++) {
        dvec3 from = row < 3 ? AXES[row] : vscale(eye, -1);
        dvec3 seen = {{dot(from, axes.right), dot(from, axes.up), dot(from, axes.ahead)}};
        double one = row == 3;
        double w = parallel ? one : seen.z;
        to_floats(seen, header->to_camera[row]);
        to_floats(
            dvec3_of(w / 2 + seen.x / wide, w / 2 - seen.y / high, seen.z - (parallel ? 0 : one)),
            header->to_ndc[row]);
        header->to_camera[row][3] = (float)one;
        header->to_ndc[row][3] = (float)w;
    }
}

static void list_objects(text *objects, const silt_world *world, bool floor) {
    size_t number = 0;
    const silt_group *group = NULL;
    while ((group = silt_world_group(world, number))) {
        text_add(objects, "%zu %s\n", ++number, silt_group_name(group));
    }
    const silt_collider *collider = NULL;
    for (size_t i = 0; (collider = silt_world_collider(world, i)); i++) {
        const char *name = silt_collider_get_desc(collider)->name;
        if (name && name[0]) {
            text_add(objects, "%zu %s\n", ++number, name);
        } else {
            text_add(objects, "%zu colliders.%zu\n", ++number, i);
        }
    }
    if (floor) {
        text_add(objects, "%zu floor\n", ++number);
    }
}

bool exr_describe(exr_header *header, const silt_world *world, const silt_view *view,
                  silt_error *error) {
    text_free(&header->objects);
    *header = (exr_header){.view = silt_view_defaults(),
                           .flat = silt_world_get_desc(world)->dimensions == 2};
    if (!silt_read_desc(&header->view, view, "silt_view", error) ||
        !silt_view_fit(&header->view, world, error)) {
        return false;
    }
    find_matrices(header);
    list_objects(&header->objects, world, header->view.floor && !header->flat);
    return !header->objects.failed || silt_out_of_memory(error);
}
