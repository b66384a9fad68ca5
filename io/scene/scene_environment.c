// Reading `environment`: the image of all directions that lights a scene.
#include "scene.h"

#include <float.h>
#include <stdlib.h>
#include <strings.h>

static bool is_none(const node *value) {
    return value->kind == NODE_SCALAR &&
           (strcasecmp(value->text, "none") == 0 || strcasecmp(value->text, "false") == 0);
}

static void read_image(reader *in, const node *file, scene_environment *made) {
    silt_error cause;
    made->at = file;
    made->path = read_path(in, file);
    if (!made->path) {
        return;
    }
    made->pixels = silt_hdr_image_load(made->path, &made->width, &made->height, &cause);
    if (!made->pixels) {
        reader_fail_from(in, file, &cause);
    } else if (abs(made->width - 2 * made->height) > 1 + made->width / 50) {
        reader_warn(in, file,
                    "it is %d x %d pixels, but an image of all directions is twice as wide as it "
                    "is high; it will look stretched",
                    made->width, made->height);
    }
}

void read_environment(reader *in, silt_scene *scene, scene_animation **animations) {
    const node *value = node_find(scene->document.root, "environment");
    silt_view *view = &scene->view;
    bool visible = true;
    if (!is_given(in, value) || is_none(value)) {
        return;
    }
    if (in->dimensions == 2) {
        reader_fail(in, value, "only a 3D scene can have one; a 2D scene has a `background`");
    } else if (value->kind == NODE_LIST || is_flag(value)) {
        reader_fail(in, value, "expected the name of an image file, such as sky.hdr, or a map");
    } else if (value->kind == NODE_MAP && read_map(in, value, environment_keys)) {
        read_animations(in, value, "environment.", environment_animated, animations);
        read_float(in, node_find(value, "exposure"), -MOST_STOPS, MOST_STOPS,
                   &view->environment_exposure);
        read_float(in, node_find(value, "rotation"), -FLT_MAX, FLT_MAX,
                   &view->environment_rotation);
        read_flag(in, node_find(value, "visible"), &visible);
        if (!is_given(in, node_find(value, "file"))) {
            reader_fail(in, value, "an environment needs a `file`");
        }
        value = node_find(value, "file");
    }
    view->hide_environment = !visible;
    read_image(in, value, &scene->environment);
}

void light_world(reader *in, silt_world *world, const silt_scene *scene) {
    const scene_environment *sky = &scene->environment;
    silt_error cause;
    if (sky->pixels && reader_ok(in) &&
        !silt_world_set_environment(world, sky->pixels, sky->width, sky->height, &cause)) {
        reader_fail_from(in, sky->at, &cause);
    }
}
