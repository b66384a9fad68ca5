#include "stills.h"

#include "base/allocate.h"

#include <math.h>

enum { PASS_BYTES = 32 }; // a pixel, for all of them

static size_t pixel_count(const simulation *sim) {
    return (size_t)sim->info->view->width * (size_t)sim->info->view->height;
}

size_t stills_bytes_each(const simulation *sim, bool linear) {
    return pixel_count(sim) *
           (linear ? sizeof(float[4]) + (sim->given->passes ? PASS_BYTES : 0) : 4);
}

bool stills_create(stills *kept, simulation *sim, size_t count, bool linear) {
    const silt_view *view = sim->info->view;
    *kept = (stills){.sim = sim, .values = 4 * pixel_count(sim)};
    kept->canvas =
        linear ? NULL : silt_canvas_create(sim->device, view->width, view->height, &sim->error);
    kept->all =
        linear || kept->canvas ? allocate_or_fail(count, sizeof *kept->all, &sim->error) : NULL;
    bool made = kept->all != NULL;
    while (made && kept->count < count) {
        still *next = &kept->all[kept->count++];
        next->pixels = linear ? NULL : allocate_or_fail(kept->values, 1, &sim->error);
        next->layers =
            linear ? silt_layers_create(view->width, view->height, sim->given->passes, &sim->error)
                   : NULL;
        made = next->pixels || next->layers;
    }
    return made;
}

bool stills_draw(stills *kept, size_t index, uint32_t frame) {
    simulation *sim = kept->sim;
    still *drawn = &kept->all[index];
    drawn->view = *silt_scene_view_at(sim->scene, frame / sim->info->fps);
    drawn->nearest = index;
    return drawn->layers
               ? silt_world_draw_layers(sim->world, &drawn->view, drawn->layers, &sim->error)
               : silt_canvas_draw(kept->canvas, sim->world, &drawn->view, &sim->error) &&
                     silt_canvas_take(kept->canvas, drawn->pixels, &sim->error);
}

bool stills_record(const stills *kept, size_t index, silt_recorder *recorder, const char *path) {
    simulation *sim = kept->sim;
    const still *own = &kept->all[index];
    if (own->pixels) {
        return silt_recorder_add_pixels(recorder, own->pixels, own->view.transparent, path,
                                        &sim->error);
    }
    const still *nearest = &kept->all[own->nearest];
    silt_layers layers = *nearest->layers;
    layers.color = own->layers->color;
    return silt_recorder_add_layers(recorder, sim->world, &nearest->view, &layers, path,
                                    &sim->error);
}

void stills_free(stills *kept) {
    silt_canvas_destroy(kept->canvas);
    for (size_t i = 0; i < kept->count; i++) {
        free(kept->all[i].pixels);
        silt_free(kept->all[i].layers);
    }
    free(kept->all);
}

double stills_difference(const stills *kept, size_t a, size_t b) {
    if (kept->all[a].layers) {
        double sum = 0;
        for (size_t i = 0; i < kept->values; i++) {
            sum += fabsf(kept->all[a].layers->color[i] - kept->all[b].layers->color[i]);
        }
        return 255 * sum;
    }
    const uint8_t *p = kept->all[a].pixels;
    const uint8_t *q = kept->all[b].pixels;
    int64_t sum = 0;
    for (const uint8_t *end = p + kept->values; p < end; p += 4, q += 4) {
        for (int c = 0; c < 4; c++) {
            sum += abs((c < 3 ? p[c] : 255) * p[3] - (c < 3 ? q[c] : 255) * q[3]);
        }
    }
    return (double)sum / 255;
}

// Bytes count by their alpha, and mix in sRGB as a picture is laid over its background. So the
// blend of two transparent pictures, laid over a colour, is the blend of the two laid over it.
void stills_blend(stills *kept, size_t index, size_t towards, double share) {
    kept->all[index].nearest = share > 0.5 ? towards : index;
    if (kept->all[index].layers) {
        float *color = kept->all[index].layers->color;
        for (size_t i = 0; i < kept->values; i++) {
            color[i] =
                (float)((1 - share) * color[i] + share * kept->all[towards].layers->color[i]);
        }
        return;
    }
    uint8_t *p = kept->all[index].pixels;
    const uint8_t *q = kept->all[towards].pixels;
    for (const uint8_t *end = p + kept->values; p < end; p += 4, q += 4) {
        double own = (1 - share) * p[3];
        double other = share * q[3];
        p[3] = (uint8_t)lrint(own + other);
        for (int c = 0; c < 3; c++) {
            p[c] = p[3] ? (uint8_t)lrint((own * p[c] + other * q[c]) / (own + other)) : 0;
        }
    }
}
