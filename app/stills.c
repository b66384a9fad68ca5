#include "stills.h"

#include "base/allocate.h"

#include <math.h>

size_t stills_bytes_each(const simulation *sim) {
    return (size_t)sim->info->view->width * (size_t)sim->info->view->height * 4;
}

bool stills_create(stills *kept, simulation *sim, size_t count) {
    const silt_view *view = sim->info->view;
    *kept = (stills){.sim = sim, .bytes = stills_bytes_each(sim)};
    kept->canvas = silt_canvas_create(sim->device, view->width, view->height, &sim->error);
    kept->pixels = kept->canvas ? allocate_or_fail(count, kept->bytes, &sim->error) : NULL;
    return kept->pixels != NULL;
}

bool stills_draw(stills *kept, size_t index, uint32_t frame) {
    simulation *sim = kept->sim;
    const silt_view *view = silt_scene_view_at(sim->scene, frame / sim->info->fps);
    return silt_canvas_draw(kept->canvas, sim->world, view, &sim->error) &&
           silt_canvas_take(kept->canvas, stills_at(kept, index), &sim->error);
}

void stills_free(stills *kept) {
    silt_canvas_destroy(kept->canvas);
    free(kept->pixels);
}

uint8_t *stills_at(const stills *kept, size_t index) {
    return kept->pixels + index * kept->bytes;
}

double stills_difference(const stills *kept, size_t a, size_t b) {
    const uint8_t *p = stills_at(kept, a);
    const uint8_t *q = stills_at(kept, b);
    int64_t sum = 0;
    for (const uint8_t *end = p + kept->bytes; p < end; p += 4, q += 4) {
        for (int c = 0; c < 4; c++) {
            sum += abs((c < 3 ? p[c] : 255) * p[3] - (c < 3 ? q[c] : 255) * q[3]);
        }
    }
    return (double)sum / 255;
}

// Colours count by their alpha, and mix in sRGB as a picture is laid over its background. So the
// blend of two transparent pictures, laid over a colour, is the blend of the two laid over it.
void stills_blend(stills *kept, size_t index, size_t towards, double share) {
    uint8_t *p = stills_at(kept, index);
    const uint8_t *q = stills_at(kept, towards);
    for (const uint8_t *end = p + kept->bytes; p < end; p += 4, q += 4) {
        double own = (1 - share) * p[3];
        double other = share * q[3];
        p[3] = (uint8_t)lrint(own + other);
        for (int c = 0; c < 3; c++) {
            p[c] = p[3] ? (uint8_t)lrint((own * p[c] + other * q[c]) / (own + other)) : 0;
        }
    }
}
