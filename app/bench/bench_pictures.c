// How fast a developed scene is drawn, encoded and recorded at 1080p.
#include "bench.h"

#include "base/os/file.h"
#include "base/os/process.h"

#include <stdlib.h>

// stb as it comes, to compare with.
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#endif
#include <stb/stb_image_write.h>

enum { WIDTH = 1920, HEIGHT = 1080, BYTES = WIDTH * HEIGHT * 4, ENCODED_FRAMES = 3, NAMES = 64 };

static const double recording_seconds = 2;

typedef struct picture_times {
    double particles_ms, picture_ms;
    double encode_ms, stock_ms;
    double frames_per_second;
} picture_times;

// Of the particles' own passes, without shadows; or of the whole picture. ES cannot time passes.
static bool time_drawing(simulation *sim, silt_canvas *canvas, silt_view view, uint8_t *pixels,
                         bool whole, double *ms) {
    bool ok = true;
    view.shadows &= whole;
    for (int run = 0; ok && run < 3; run++) {
        silt_device_begin_profile(sim->device);
        ok = silt_canvas_draw(canvas, sim->world, &view, &sim->error) &&
             silt_canvas_take(canvas, pixels, &sim->error) &&
             silt_device_end_profile(sim->device, &sim->error);
    }
    const silt_pass_time *pass = NULL;
    for (size_t i = 0; ok && (pass = silt_device_pass(sim->device, i)); i++) {
        *ms += whole || strstr(pass->name, "particles") ? 1000 * pass->seconds : 0;
    }
    return ok;
}

static bool keep_going(void *user, double share) {
    (void)user;
    (void)share;
    return !os_stop_was_asked();
}

static bool is_wanted(simulation *sim) {
    return !os_stop_was_asked() || silt_fail(&sim->error, SILT_ERROR_STOPPED, "stopped");
}

static bool step(simulation *sim) {
    return is_wanted(sim) && silt_world_step(sim->world, 1 / sim->info->fps, &sim->error);
}

// Both encode the same frames, on this thread, as RGB files.
static bool time_encoding(simulation *sim, silt_canvas *canvas, const silt_view *view,
                          uint8_t *pixels, const char *path, picture_times *times) {
    for (int frame = 0; frame < ENCODED_FRAMES; frame++) {
        if (!step(sim) || !silt_canvas_draw(canvas, sim->world, view, &sim->error) ||
            !silt_canvas_take(canvas, pixels, &sim->error)) {
            return false;
        }
        uint8_t *rgb = pixels + BYTES;
        for (size_t i = 0; i < BYTES / 4; i++) {
            memcpy(rgb + 3 * i, pixels + 4 * i, 3);
        }
        double began = os_seconds();
        if (!silt_png_write(path, pixels, WIDTH, HEIGHT, false, &sim->error)) {
            return false;
        }
        double between = os_seconds();
        if (!stbi_write_png(path, WIDTH, HEIGHT, 3, rgb, 3 * WIDTH)) {
            return silt_fail(&sim->error, SILT_ERROR_FILE, "cannot write %s", path);
        }
        times->encode_ms += 1000 * (between - began) / ENCODED_FRAMES;
        times->stock_ms += 1000 * (os_seconds() - between) / ENCODED_FRAMES;
    }
    return true;
}

static bool time_recording(simulation *sim, const silt_view *view, const char *directory,
                           picture_times *times) {
    silt_recorder *recorder = silt_recorder_create(sim->device, WIDTH, HEIGHT, &sim->error);
    bool ok = recorder != NULL;
    double began = os_seconds();
    unsigned frames = 0;
    for (; ok && os_seconds() - began < recording_seconds; frames++) {
        char path[SILT_PATH_MAX + 16];
        snprintf(path, sizeof path, "%s/%u.png", directory, frames % NAMES);
        ok = step(sim) && silt_recorder_add(recorder, sim->world, view, path, &sim->error);
    }
    ok = ok && silt_recorder_finish(recorder, &sim->error);
    times->frames_per_second = frames / (os_seconds() - began);
    silt_recorder_destroy(recorder);
    return ok;
}

static void print(const picture_times *times, bool json) {
    printf(json ? "{\"scene\": \"pictures\", \"particles_ms\": %.6g, \"picture_ms\": %.6g, "
                  "\"encode_ms\": %.6g, \"stock_stb_ms\": %.6g, "
                  "\"times_stock\": %.6g, \"frames_per_second\": %.6g}"
                : "pictures of that, at 1920 x 1080\n  %9.3f ms to draw the particles\n  "
                  "%9.3f ms for the whole picture, with light and shadows\n"
                  "  %9.1f ms to write a PNG on one thread\n  %9.1f ms with stock "
                  "stb_image_write\n  %9.1f times as fast\n"
                  "  %9.1f frames a second, simulated and recorded\n",
           times->particles_ms, times->picture_ms, times->encode_ms, times->stock_ms,
           times->stock_ms / times->encode_ms, times->frames_per_second);
}

// A signal may kill the rest of a benchmark, but here it would leave the files behind.
static bool time_writing(simulation *sim, silt_canvas *canvas, const silt_view *view,
                         uint8_t *pixels, picture_times *times) {
    char directory[SILT_PATH_MAX];
    char path[SILT_PATH_MAX + 16];
    os_catch_stop_signals();
    silt_world_watch_progress(sim->world, keep_going, NULL);
    bool ok = os_make_temporary_directory(directory, &sim->error);
    if (ok) {
        snprintf(path, sizeof path, "%s/0.png", directory);
        ok = time_encoding(sim, canvas, view, pixels, path, times) &&
             time_recording(sim, view, directory, times);
        for (unsigned i = 0; i < NAMES; i++) {
            snprintf(path, sizeof path, "%s/%u.png", directory, i);
            os_remove(path);
        }
        os_remove(directory);
    }
    os_release_stop_signals();
    return ok && is_wanted(sim);
}

bool bench_pictures(simulation *sim) {
    silt_view view = *sim->info->view;
    view.width = WIDTH;
    view.height = HEIGHT;
    picture_times times = {0};
    uint8_t *pixels = malloc((size_t)2 * BYTES);
    silt_canvas *canvas = silt_canvas_create(sim->device, WIDTH, HEIGHT, &sim->error);
    bool ok = canvas && (pixels || silt_out_of_memory(&sim->error)) &&
              time_drawing(sim, canvas, view, pixels, false, &times.particles_ms) &&
              time_drawing(sim, canvas, view, pixels, true, &times.picture_ms) &&
              time_writing(sim, canvas, &view, pixels, &times);
    silt_canvas_destroy(canvas);
    free(pixels);
    if (ok) {
        print(&times, sim->given->json);
    }
    return ok;
}
