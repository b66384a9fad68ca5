#include "tally.h"

#include "gl/device/backend.h"
#include "shaders/kernel/tally_bounds.glsl.h"

#include <ctype.h>

static bool checks(const gpu_context *gpu) {
    return gpu->desc.flags & SILT_DEVICE_DEBUG;
}

gpu_array *gpu_tally_prepare(gpu_particles *particles, bool clears) {
    gpu_context *gpu = particles->gpu;
    gpu_array *tally = &particles->workspace.tally;
    uint32_t length = particles->columns.capacity + (checks(gpu) ? GPU_TEXTURE_WIDTH : 0);
    bool fresh = gpu_array_reserve(gpu, tally, GPU_UINT, gpu_min(length, gpu->max_length), 0);
    if ((fresh || clears) && gpu_ok(gpu)) {
        gpu->backend->clear(gpu, tally);
    }
    return tally;
}

uint32_t gpu_tally_size(const gpu_particles *particles) {
    return particles->workspace.tally.length - (checks(particles->gpu) ? GPU_TEXTURE_WIDTH : 0);
}

// The length of "tally [" if that is what `at` starts with; otherwise 0.
static size_t subscript_at(const char *start, const char *at) {
    bool within_name = at > start && (isalnum((unsigned char)at[-1]) || strchr("_.", at[-1]));
    size_t length =
        !within_name && strncmp(at, "tally", 5) == 0 ? 5 + strspn(at + 5, " \t\r\n") : 0;
    return length && at[length] == '[' ? length + 1 : 0;
}

// No macro can catch a subscript, so the text is rewritten. Each line keeps its number.
void gpu_tally_include(const gpu_context *gpu, text *shader, const silt_source *source) {
    if (!checks(gpu)) {
        gpu_include(shader, source);
        return;
    }
    text checked = {0};
    uint64_t open = 0; // a bit for each open bracket, set for the tally's
    for (const char *at = source->text; *at;) {
        size_t length = subscript_at(source->text, at);
        if (length) {
            text_add(&checked, "%.*ssilt_tally_index(int(", (int)length, at);
        } else {
            text_add(&checked, "%s%c", *at == ']' && (open & 1) ? "))" : "", *at);
        }
        open = length ? open << 1 | 1 : *at == '[' ? open << 1 : *at == ']' ? open >> 1 : open;
        at += length ? length : 1;
    }
    gpu_include(shader, &tally_bounds_glsl);
    gpu_include(shader, &(silt_source){source->file, text_get(&checked)});
    shader->failed |= checked.failed;
    text_free(&checked);
}

void gpu_tally_check(gpu_particles *particles, const char *kernel) {
    gpu_context *gpu = particles->gpu;
    gpu_array *tally = &particles->workspace.tally;
    uint32_t size = gpu_tally_size(particles);
    uint32_t worst[4] = {0};
    if (checks(gpu)) {
        gpu_array_read_one(gpu, tally, size, worst);
    }
    if (worst[0]) {
        sticky_fail(gpu->errors, SILT_ERROR_SOLVER,
                    "'%s' uses tally[%d], but with %u particles the tally goes from 0 to %u",
                    kernel, (int32_t)worst[0], particles->columns.slots, size - 1);
    }
}
