#include "profile.h"

#include "base/list.h"

#include <stdlib.h>
#include <string.h>

// Marks are timestamps, because llvmpipe reads GL_TIME_ELAPSED as 0 round a dispatch.
enum { MARKS = 1024 };

struct gpu_profile {
    bool running;
    GLuint queries[MARKS];
    size_t row_of[MARKS]; // the row that each interval, ending at this mark, is charged to
    size_t marks;
    silt_pass_time *rows;
    size_t row_count, row_capacity;
    double bytes; // since the last mark
};

static void stamp(gpu_context *gpu, size_t row) {
    gpu_profile *profile = gpu->profile;
    profile->row_of[profile->marks] = row;
    gpu->gl.QueryCounter(profile->queries[profile->marks++], GL_TIMESTAMP);
    if (gpu->info.software) {
        gpu_finish(gpu); // otherwise the stamp is taken whenever the next draw is
    }
}

static void collect(gpu_context *gpu) {
    gpu_profile *profile = gpu->profile;
    gpu->info.waits += profile->marks > 0;
    GLuint64 previous = 0;
    for (size_t i = 0; i < profile->marks; i++) {
        GLuint64 now = 0;
        gpu->gl.GetQueryObjectui64v(profile->queries[i], GL_QUERY_RESULT, &now);
        if (i > 0 && now > previous) {
            profile->rows[profile->row_of[i]].seconds += 1e-9 * (double)(now - previous);
        }
        previous = now;
    }
    profile->marks = 0;
}

// OpenGL ES has no timers, and a driver may give them no bits, as Apple's does.
static bool has_timestamps(const gpu_context *gpu) {
    GLint bits = 0;
    if (!gpu->es) {
        gpu->gl.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    }
    return bits > 0;
}

void gpu_profile_begin(gpu_context *gpu) {
    gpu_profile_free(gpu);
    gpu->profile = has_timestamps(gpu) ? allocate(gpu->errors, 1, sizeof *gpu->profile) : NULL;
    if (gpu->profile) {
        gpu->profile->running = true;
        gpu->gl.GenQueries(MARKS, gpu->profile->queries);
        stamp(gpu, 0);
    }
}

void gpu_profile_mark(gpu_context *gpu, const char *name) {
    gpu_profile *profile = gpu->profile;
    if (!profile || !profile->running) {
        return;
    }
    size_t row = 0;
    while (row < profile->row_count && strcmp(profile->rows[row].name, name) != 0) {
        row++;
    }
    if (row == profile->row_count) {
        if (!array_grow(&profile->rows, &profile->row_capacity, row + 1, sizeof *profile->rows)) {
            silt_out_of_memory(sticky_slot(gpu->errors));
            return;
        }
        profile->rows[profile->row_count++] = (silt_pass_time){0};
        snprintf(profile->rows[row].name, sizeof profile->rows[row].name, "%s", name);
    }
    profile->rows[row].runs++;
    profile->rows[row].bytes += profile->bytes;
    profile->bytes = 0;
    stamp(gpu, row);
    if (profile->marks == MARKS) {
        collect(gpu);
        stamp(gpu, 0);
    }
}

void gpu_profile_add_bytes(gpu_context *gpu, double bytes) {
    if (gpu->profile) {
        gpu->profile->bytes += bytes;
    }
}

void gpu_profile_end(gpu_context *gpu) {
    if (gpu->profile) {
        collect(gpu);
        gpu->profile->running = false;
    }
}

const silt_pass_time *gpu_profile_row(const gpu_context *gpu, size_t index) {
    return gpu->profile && index < gpu->profile->row_count ? &gpu->profile->rows[index] : NULL;
}

void gpu_profile_free(gpu_context *gpu) {
    if (gpu->profile) {
        gpu->gl.DeleteQueries(MARKS, gpu->profile->queries);
        free(gpu->profile->rows);
        free(gpu->profile);
        gpu->profile = NULL;
    }
}
