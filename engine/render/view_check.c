#include "view_check.h"

#include "base/error.h"
#include "base/vector.h"
#include "gl/render/camera.h"

static const char *fault_of(const silt_view *view, int dimensions) {
    if (view->width < 1 || view->height < 1) {
        return "the picture must be at least one pixel wide and high";
    }
    if (dimensions == 3 && !(view->fov > 0 && view->fov < 180)) {
        return "the camera's fov must be between 0 and 180 degrees";
    }
    if (view->supersample < 1 || view->supersample > 4) {
        return "supersampling must be from 1 to 4";
    }
    if (!isnormal(hypotf(hypotf(view->light[0], view->light[1]), view->light[2])) ||
        !all_finite(view->background, 3) || !all_finite(view->floor_color, 3)) {
        return "the light needs a direction, and colours must be finite";
    }
    if (view->overlay && !(view->near_plane > 0 && view->far_plane > view->near_plane)) {
        return "an overlay needs a near plane above 0, and a far plane beyond it";
    }
    if (view->fit) {
        return view->overlay && dimensions == 3
                   ? "an overlay in 3D is seen through your own camera: turn `fit` off"
                   : NULL;
    }
    if (dimensions == 3 && !isnormal(view->up[0] * view->up[0] + view->up[1] * view->up[1] +
                                     view->up[2] * view->up[2])) {
        return "the camera's `up` needs a direction";
    }
    if (!all_finite(view->target, dimensions) || !all_finite(view->position, dimensions)) {
        return "the camera's position and target must be finite";
    }
    if ((dimensions == 2 || view->orthographic) && !all_positive(&view->span, 1)) {
        return "the camera's span must be positive";
    }
    bool apart = dimensions == 2;
    for (int axis = 0; axis < 3; axis++) {
        apart |= view->position[axis] != view->target[axis];
    }
    return apart ? NULL : "the camera's position and target must differ";
}

static const char *fault_of_light(const silt_view *view) {
    if (!(fabsf(view->exposure) <= 30 && fabsf(view->environment_exposure) <= 30)) {
        return "an exposure must be from -30 to 30 stops";
    }
    if (view->tonemap > SILT_TONEMAP_REINHARD || !isfinite(view->environment_rotation)) {
        return "the tone map must be a known one, and the environment's rotation finite";
    }
    if (!(view->bloom >= 0 && view->shutter >= 0 && view->fps >= 0 &&
          isfinite(view->bloom + view->shutter + view->fps))) {
        return "bloom, the shutter and the frame rate must be finite, and 0 or more";
    }
    if (view->shutter_samples < 0 || view->shutter_samples > SILT_MAX_SHUTTER_SAMPLES) {
        return "the shutter may have at most 256 samples";
    }
    return all_finite(view->position_rate, 3) && all_finite(view->target_rate, 3) &&
                   isfinite(view->fov_rate + view->span_rate)
               ? NULL
               : "the camera's rates must be finite";
}

bool view_read(silt_view *known, const silt_view *view, int dimensions, silt_error *error) {
    *known = silt_view_defaults();
    if (!silt_read_desc(known, view, "silt_view", error)) {
        return false;
    }
    known->floor |= known->floor_catches_shadows;
    return no_fault(fault_of(known, dimensions == 2 ? 2 : 3), error) &&
           no_fault(fault_of_light(known), error);
}

bool view_fit(silt_view *view, const silt_world_desc *domain, silt_error *error) {
    silt_view known;
    if (!view_read(&known, view, domain->dimensions, error)) {
        return false;
    }
    gpu_fit_view(&known, domain);
    known.size = view->size;
    memcpy(view, &known, known.size);
    return true;
}

bool silt_view_check(const silt_view *view, int dimensions, silt_error *error) {
    RETURN_IF_NULL(false, error, view);
    silt_view known;
    return view_read(&known, view, dimensions, error);
}
