#include "renderer.h"

#include "draw_order.h"
#include "gl/optics/bloom.h"
#include "gl/optics/motion_blur.h"
#include "gl/optics/survey.h"
#include "gl/render/screens.h"

enum { USUAL_SAMPLES = 32 };

// Enough that nothing moves much over a pixel from one to the next, at half the target's depth.
static int count_samples(const renderer *to, double open) {
    const gpu_picture *picture = &to->picture;
    const silt_view *view = &picture->view;
    const gpu_camera *eye = &picture->eye;
    double speed = 0;
    EACH (appearance, group, to->groups) {
        speed = fmax(speed, group->sprites.stats->max_speed);
    }
    EACH (silt_collider, collider, to->props->colliders) {
        double own =
            length(collider->step.velocity) + length(collider->step.spin) * collider->reach;
        speed =
            collider_is_drawn(&collider->desc) ? fmax(speed, fmax(own, collider->speed)) : speed;
    }
    speed += length(from_floats(view->position_rate)) + length(from_floats(view->target_rate));
    double zoom = eye->orthographic ? view->span_rate / view->span : view->fov_rate / view->fov;
    double rate = speed * eye->focal / (eye->orthographic ? 1 : eye->distance / 2) +
                  fabs(zoom) * eye->width / 2;
    double most = view->shutter_samples ? view->shutter_samples : USUAL_SAMPLES;
    return (int)fmin(fmax(ceil(open * rate / view->supersample), 1), most);
}

static void draw_blurred(renderer *to, double open, int samples) {
    gpu_picture *picture = &to->picture;
    const silt_view view = picture->view;
    for (int sample = 0; sample < samples && gpu_ok(picture->gpu); sample++) {
        to->moment = open * ((sample + 0.5) / samples - 0.5);
        silt_view then = gpu_view_after(&view, to->moment);
        gpu_picture_set_view(picture, &then);
        EACH (appearance, group, to->groups) {
            gpu_sprites_displace(&group->sprites, to->moment);
        }
        draw_moment(to);
        EACH (appearance, group, to->groups) {
            gpu_sprites_put_back(&group->sprites);
        }
        gpu_motion_blur_add(picture, sample, samples);
    }
    to->moment = 0;
}

static void begin(renderer *to, const scenery *props, const silt_view *view, gpu_output output) {
    to->props = props;
    gpu_picture_begin(&to->picture, view, features_for(to, view), output);
    EACH (appearance, group, to->groups) {
        appearance_prepare(group, &to->picture);
    }
}

void renderer_draw(renderer *to, const scenery *props, const silt_view *view, gpu_output output) {
    begin(to, props, view, output);
    double open = view->shutter * gpu_frame_seconds(view);
    int samples = open > 0 && gpu_ok(props->gpu) ? count_samples(to, open) : 1;
    if (samples > 1) {
        draw_blurred(to, open, samples);
    } else {
        draw_moment(to);
    }
    if (view->bloom > 0) {
        gpu_bloom_add(&to->picture);
    }
    gpu_picture_end(&to->picture);
}

// Glass is seen through. In 2D there are no depths, so the order is the picture's.
static void survey_colliders(renderer *to, const appearance *under, bool last) {
    bool flat = to->picture.domain->dimensions == 2;
    uint32_t object = (uint32_t)to->groups.count;
    EACH (silt_collider, collider, to->props->colliders) {
        bool on_top = !flat || collider_hides(&collider->desc);
        bool due = on_top ? last : !last && stage_group_over(to, collider) == under;
        object++;
        if (due && collider_is_drawn(&collider->desc) && !collider_is_glass(collider)) {
            gpu_survey_object(&to->picture, object);
            stage_draw_collider(to, collider, COLLIDER_DATA);
        }
    }
}

static void survey(renderer *to, const silt_view *view) {
    gpu_picture *picture = &to->picture;
    uint32_t groups = (uint32_t)to->groups.count;
    gpu_survey_begin(picture, view);
    survey_colliders(to, NULL, false);
    for (uint32_t i = 0; i < groups && gpu_ok(picture->gpu); i++) {
        appearance *group = to->groups.items[i];
        survey_colliders(to, group, false);
        appearance_place(group, picture, GPU_LAYER_DATA);
        gpu_survey_object(picture, i + 1);
        appearance_draw_faces(group, picture, GPU_LAYER_DATA);
        gpu_sprites_draw(&group->sprites, picture, GPU_LAYER_DATA);
    }
    survey_colliders(to, NULL, true);
    if (picture->domain->dimensions == 2) {
        return;
    }
    if (view->floor) {
        gpu_survey_object(picture, groups + (uint32_t)to->props->colliders.count + 1);
        gpu_survey_floor(picture);
    }
    for (uint32_t i = 0; i < groups && gpu_ok(picture->gpu); i++) {
        appearance *group = to->groups.items[i];
        if (appearance_layer(group) == GPU_LAYER_SURFACE) {
            gpu_survey_object(picture, i + 1);
            gpu_survey_liquid(&group->sprites, picture);
        }
    }
}

void renderer_draw_layers(renderer *to, const scenery *props, const silt_view *view,
                          const silt_layers *layers) {
    const gpu_output linear = {.linear = true};
    if (view->overlay) {
        sticky_fail(props->gpu->errors, SILT_ERROR_INPUT, "layers cannot be drawn as an overlay");
        return;
    }
    if (layers->color) {
        renderer_draw(to, props, view, linear);
        gpu_read_light(&to->picture, layers);
    } else {
        begin(to, props, view, linear);
    }
    if ((layers->depth || layers->normal || layers->motion || layers->id || layers->object) &&
        gpu_ok(props->gpu)) {
        survey(to, view);
        gpu_survey_read(&to->picture, layers);
    }
    if (!gpu_ok(props->gpu)) {
        gpu_picture_free_images(&to->picture); // some may have no memory
    }
}

void renderer_free(renderer *to) {
    list_free(&to->groups);
    gpu_picture_free(&to->picture);
    gpu_collider_renderer_free(to->picture.gpu, &to->colliders);
}
