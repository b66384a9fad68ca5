#include "device_limits.h"

#include "array.h"

#include <silt/world.h>

// The least of the limits in `names`, which ends with 0. One does not fit 32 bits, and one is a
// pair, which Emscripten gives only in 32.
static int limit(const gpu_context *gpu, int guaranteed, const GLenum *names) {
    if (gpu->desc.flags & SILT_DEVICE_MINIMUM_LIMITS) {
        return guaranteed;
    }
    GLint64 least = INT32_MAX;
    for (; *names; names++) {
        GLint64 value = guaranteed;
        if (*names == GL_MAX_VIEWPORT_DIMS) {
            GLint pair[2] = {guaranteed, guaranteed};
            gpu->gl.GetIntegerv(*names, pair);
            value = pair[0] < pair[1] ? pair[0] : pair[1];
        } else {
            gpu->gl.GetInteger64v(*names, &value);
        }
        least = value > 0 && value < least ? value : least;
    }
    return (int)least;
}

#define LIMIT(guaranteed, ...) limit(gpu, guaranteed, (const GLenum[]){__VA_ARGS__, 0})
#define BINDINGS(...) (int)gpu_min((uint32_t)LIMIT(__VA_ARGS__), GPU_MAX_BINDINGS)

// The specification promises 1,024, but drivers for small GPUs offer fewer.
uint32_t gpu_max_group(const gpu_context *gpu) {
    GLint invocations = 0;
    GLint along_x = 0;
    gpu->gl.GetIntegerv(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS, &invocations);
    gpu->gl.GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 0, &along_x);
    uint32_t size = 1024;
    while (size > gpu_min((uint32_t)invocations, (uint32_t)along_x)) {
        size /= 2;
    }
    return size;
}

void gpu_read_limits(gpu_context *gpu) {
    silt_device_info *info = &gpu->info;
    bool compute = gpu_computes(gpu);
    info->texture_size = LIMIT(compute   ? 16384
                               : gpu->es ? 2048
                                         : 1024,
                               GL_MAX_TEXTURE_SIZE, GL_MAX_VIEWPORT_DIMS);
    info->draw_buffers = BINDINGS(gpu->es ? 4 : 8, GL_MAX_DRAW_BUFFERS, GL_MAX_COLOR_ATTACHMENTS);
    gpu->texture_units = BINDINGS(16, GL_MAX_TEXTURE_IMAGE_UNITS, GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS,
                                  compute ? GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS : 0);

    GLfloat point_sizes[2] = {1, 1};
    if (!(gpu->desc.flags & SILT_DEVICE_MINIMUM_LIMITS)) {
        gpu->gl.GetFloatv(gpu->es ? GL_ALIASED_POINT_SIZE_RANGE : GL_POINT_SIZE_RANGE, point_sizes);
    }
    info->point_size = point_sizes[1];
    GLint kib = 0;
    if (gpu->gl.NVX_gpu_memory_info && !info->software) {
        gpu->gl.GetIntegerv(GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX, &kib);
    }
    info->memory = (uint64_t)kib << 10;

    uint32_t length = (uint32_t)info->texture_size * GPU_TEXTURE_WIDTH;
    if (compute) {
        info->storage_blocks =
            BINDINGS(8, GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS,
                     GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES);
        length = gpu_min((uint32_t)LIMIT(1 << 24, GL_MAX_SHADER_STORAGE_BLOCK_SIZE) / 16,
                         (uint32_t)LIMIT(65536, GL_MAX_TEXTURE_BUFFER_SIZE));
    }
    gpu->max_length = length - length % GPU_TEXTURE_WIDTH; // arrays are whole rows
    info->max_particles = gpu_min(gpu->max_length, SILT_MAX_PARTICLES);
}
