// A pipeline of three stages: while the GPU simulates one frame, the one before is read back and
// earlier ones are encoded.
#include "base/allocate.h"
#include "base/error.h"
#include "base/os/thread.h"
#include "exr.h"
#include "layers.h"
#include "png.h"

#include <silt/io.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORKERS = 32, MAX_BUFFERED_MIB = 1024 };

typedef struct worker {
    os_thread *thread;
    uint8_t *pixels;
    int width, height;
    bool alpha;
    silt_layers *layers; // for EXR files, in place of `pixels`
    exr_header header;
    char path[SILT_PATH_MAX];
    sticky_error errors;
} worker;

struct silt_recorder {
    silt_canvas *canvas;
    char waiting[SILT_PATH_MAX]; // the path for the picture on the canvas; empty if there is none
    bool waiting_alpha;
    size_t worker_count, next; // workers take frames in turn
    worker workers[MAX_WORKERS];
};

static void *encode(void *argument) {
    worker *job = argument;
    if (job->layers) {
        exr_write(job->path, &job->header, job->layers, &job->errors.first);
    } else {
        silt_png_write(job->path, job->pixels, job->width, job->height, job->alpha,
                       &job->errors.first);
    }
    return NULL;
}

static void start(worker *job) {
    job->thread = os_thread_start(encode, job);
    if (!job->thread) {
        encode(job);
    }
}

static bool wait_for(worker *job, silt_error *error) {
    os_thread_join(job->thread);
    job->thread = NULL;
    return sticky_take(&job->errors, error);
}

// Hands the waiting picture to the next worker, even if that worker's last one failed. Without
// `pixels`, it is on the canvas.
static bool dispatch(silt_recorder *recorder, const uint8_t *pixels, silt_error *error) {
    if (!recorder->waiting[0]) {
        return true;
    }
    worker *job = &recorder->workers[recorder->next++ % recorder->worker_count];
    bool earlier_written = wait_for(job, error);
    memcpy(job->path, recorder->waiting, sizeof job->path);
    job->alpha = recorder->waiting_alpha;
    recorder->waiting[0] = '\0';
    if (pixels) {
        memcpy(job->pixels, pixels, (size_t)job->width * (size_t)job->height * 4);
    } else if (!silt_canvas_take(recorder->canvas, job->pixels, error)) {
        return false;
    }
    start(job);
    return earlier_written;
}

// Layers cannot wait on the canvas, so they go straight to the next worker. They are `made`
// already, or else `drawn` now.
static bool dispatch_layers(silt_recorder *recorder, const silt_world *world, const silt_view *view,
                            const silt_layers *made, silt_world *drawn, const char *path,
                            silt_error *error) {
    worker *job = &recorder->workers[recorder->next++ % recorder->worker_count];
    bool earlier_written = wait_for(job, error);
    error = earlier_written ? error : NULL;
    silt_layers known;
    if (!exr_describe(&job->header, world, view, error)) {
        return false;
    }
    if (view->width != job->width || view->height != job->height) {
        return silt_fail(error, SILT_ERROR_INPUT, "the view is %d x %d, and the recorder %d x %d",
                         view->width, view->height, job->width, job->height);
    }
    if (made ? !layers_read(&known, made, layers_passes(job->layers), error)
             : !silt_world_draw_layers(drawn, view, job->layers, error)) {
        return false;
    }
    if (made) {
        layers_copy(job->layers, &known, (size_t)job->width * (size_t)job->height);
    }
    snprintf(job->path, sizeof job->path, "%s", path);
    start(job);
    return earlier_written;
}

// Without `passes`, it is of PNG files.
static silt_recorder *create(silt_device *device, int width, int height, const uint32_t *passes,
                             silt_error *error) {
    if (width > PNG_MAX_SIDE || height > PNG_MAX_SIDE) {
        silt_fail(error, SILT_ERROR_LIMIT, "cannot record %d x %d pixels: the limit is %d a side",
                  width, height, PNG_MAX_SIDE);
        return NULL;
    }
    silt_recorder *recorder = allocate_or_fail(1, sizeof *recorder, error);
    if (!recorder) {
        return NULL;
    }
    recorder->canvas = silt_canvas_create(device, width, height, error);
    bool ready = recorder->canvas != NULL;
    size_t bytes = (size_t)width * (size_t)height * (passes ? layers_pixel_size(*passes) : 4);
    for (size_t i = 0; ready && i < MAX_WORKERS && i < (size_t)os_processor_count() &&
                       i * bytes < (size_t)MAX_BUFFERED_MIB << 20;
         i++) {
        worker *job = &recorder->workers[recorder->worker_count++];
        *job = (worker){.pixels = passes ? NULL : allocate_or_fail(bytes, 1, error),
                        .layers = passes ? silt_layers_create(width, height, *passes, error) : NULL,
                        .width = width,
                        .height = height};
        ready = job->pixels || job->layers;
    }
    if (!ready) {
        silt_recorder_destroy(recorder);
        return NULL;
    }
    return recorder;
}

silt_recorder *silt_recorder_create(silt_device *device, int width, int height, silt_error *error) {
    RETURN_IF_NULL(NULL, error, device);
    return create(device, width, height, NULL, error);
}

silt_recorder *silt_recorder_create_exr(silt_device *device, int width, int height, uint32_t passes,
                                        silt_error *error) {
    RETURN_IF_NULL(NULL, error, device);
    return silt_exr_check(error) ? create(device, width, height, &passes, error) : NULL;
}

static bool writes_exr(const silt_recorder *recorder) {
    return recorder->workers[0].layers != NULL;
}

static bool check_path(const char *path, silt_error *error) {
    return (path[0] && strlen(path) < SILT_PATH_MAX) ||
           silt_fail(error, SILT_ERROR_INPUT, "'%.64s' cannot be a picture's path", path);
}

bool silt_recorder_add(silt_recorder *recorder, silt_world *world, const silt_view *view,
                       const char *path, silt_error *error) {
    RETURN_IF_NULL(false, error, recorder, world, view, path);
    if (!check_path(path, error)) {
        return false;
    }
    if (writes_exr(recorder)) {
        return dispatch_layers(recorder, world, view, NULL, world, path, error);
    }
    // Drawing waits for the world's step. The last picture is ready before that, so it goes first.
    bool dispatched = dispatch(recorder, NULL, error);
    if (!silt_canvas_draw(recorder->canvas, world, view, dispatched ? error : NULL)) {
        return false;
    }
    snprintf(recorder->waiting, sizeof recorder->waiting, "%s", path);
    recorder->waiting_alpha = view->transparent;
    return dispatched;
}

bool silt_recorder_add_pixels(silt_recorder *recorder, const uint8_t *pixels, bool alpha,
                              const char *path, silt_error *error) {
    RETURN_IF_NULL(false, error, recorder, pixels, path);
    if (!no_fault(writes_exr(recorder) ? "a recorder of EXR files takes layers" : NULL, error) ||
        !check_path(path, error) || !dispatch(recorder, NULL, error)) {
        return false;
    }
    snprintf(recorder->waiting, sizeof recorder->waiting, "%s", path);
    recorder->waiting_alpha = alpha;
    return dispatch(recorder, pixels, error);
}

bool silt_recorder_add_layers(silt_recorder *recorder, const silt_world *world,
                              const silt_view *view, const silt_layers *layers, const char *path,
                              silt_error *error) {
    RETURN_IF_NULL(false, error, recorder, world, view, layers, path);
    return no_fault(writes_exr(recorder) ? NULL : "a recorder of PNG files takes pixels", error) &&
           check_path(path, error) &&
           dispatch_layers(recorder, world, view, layers, NULL, path, error);
}

bool silt_recorder_finish(silt_recorder *recorder, silt_error *error) {
    RETURN_IF_NULL(false, error, recorder);
    bool written = dispatch(recorder, NULL, error);
    for (size_t i = 0; i < recorder->worker_count; i++) {
        worker *oldest = &recorder->workers[(recorder->next + i) % recorder->worker_count];
        written &= wait_for(oldest, written ? error : NULL);
    }
    return written;
}

void silt_recorder_destroy(silt_recorder *recorder) {
    if (recorder) {
        silt_recorder_finish(recorder, NULL);
        for (size_t i = 0; i < recorder->worker_count; i++) {
            free(recorder->workers[i].pixels);
            silt_free(recorder->workers[i].layers);
            text_free(&recorder->workers[i].header.objects);
        }
        silt_canvas_destroy(recorder->canvas);
        free(recorder);
    }
}
