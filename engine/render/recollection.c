#include "recollection.h"

#include "gl/device/backend.h"

#include <math.h>

bool recollection_prepare(gpu_sprites *sprites, particle_set *set) {
    if (!(sprites->style.trail > 0) && !sprites->style.mesh) {
        return false;
    }
    if (!sprites->history.column) {
        sprites->history.column =
            gpu_particles_add_columns(&set->data, GPU_UVEC2, 1, "trails and tumbling");
        particles_forget_sorts(set);
    }
    gpu_array_reserve(set->data.gpu, &sprites->history.points, GPU_VEC4, 1, 0);
    return sticky_ok(set->errors);
}

void recollection_begin_frame(gpu_sprites *sprites, particle_set *set, double seconds) {
    const silt_style *style = &sprites->style;
    if (recollection_prepare(sprites, set) && set->data.columns.slots) {
        gpu_history_update(&sprites->history, &set->data, seconds, style->trail,
                           style->mesh ? style->tumble * M_PI / 180 : 0);
    }
}

static void write_history(archive *file, gpu_particles *data, gpu_history *history) {
    uint32_t slots = data->columns.slots;
    uint32_t point_count = history->rows * GPU_TRAIL_POINTS;
    uint32_t(*memory)[2] = allocate(file->errors, slots, sizeof *memory);
    float(*texels)[4] = allocate(file->errors, gpu_max(slots, point_count), sizeof *texels);
    if (memory && texels) {
        gpu_array_read(data->gpu, &data->columns.at[history->column].front, slots, memory);
        gpu_array_read(data->gpu, &data->columns.at[0].front, slots, texels);
        for (uint32_t i = 0; i < slots; i++) { // the removed lie in no fixed order
            if (texels[i][3] < 0) {
                memory[i][0] = memory[i][1] = 0;
            }
        }
        archive_bytes(file, memory, slots * sizeof *memory);
        gpu_array_read(data->gpu, &history->points, point_count, texels);
        archive_bytes(file, texels, point_count * sizeof *texels);
    }
    free(texels);
    free(memory);
}

static void read_history(archive *file, gpu_sprites *sprites, particle_set *set, uint32_t slots,
                         uint32_t rows) {
    gpu_particles *data = &set->data;
    gpu_history *history = &sprites->history;
    const void *stored = archive_bytes(file, NULL, (size_t)slots * 2 * sizeof(uint32_t));
    const void *points = archive_bytes(file, NULL, (size_t)rows * GPU_TRAIL_POINTS * GPU_TEXEL);
    if (!archive_is_reading(file) || slots != data->columns.slots ||
        !recollection_prepare(sprites, set)) {
        return;
    }
    uint32_t(*memory)[2] = allocate(file->errors, slots, sizeof *memory);
    float(*texels)[4] = allocate(file->errors, rows, GPU_TRAIL_POINTS * sizeof *texels);
    gpu_array_reserve(data->gpu, &history->points, GPU_VEC4, rows * GPU_TRAIL_POINTS, 0);
    if (memory && texels && gpu_ok(data->gpu)) { // copied, since what is stored is not aligned
        memcpy(memory, stored, slots * sizeof *memory);
        memcpy(texels, points, (size_t)rows * GPU_TRAIL_POINTS * sizeof *texels);
        for (uint32_t i = 0; i < slots; i++) {
            memory[i][0] = memory[i][0] <= rows ? memory[i][0] : 0;
        }
        data->gpu->backend->upload(data->gpu, &data->columns.at[history->column].front, 0, slots,
                                   memory);
        data->gpu->backend->upload(data->gpu, &history->points, 0, rows * GPU_TRAIL_POINTS, texels);
        history->rows = rows;
    }
    free(texels);
    free(memory);
}

void archive_recollection(archive *file, gpu_sprites *sprites, particle_set *set, bool stored) {
    gpu_particles *data = &set->data;
    gpu_history *history = &sprites->history;
    history->rows = archive_is_reading(file) ? 0 : history->rows;
    if (!stored || !archive_peek(file, history->column != 0, 1)) {
        return;
    }
    uint32_t slots = (uint32_t)archive_peek(file, data->columns.slots, SILT_MAX_PARTICLES);
    uint32_t rows =
        (uint32_t)archive_peek(file, history->rows, SILT_MAX_PARTICLES / GPU_TRAIL_POINTS);
    archive_numbers(file, &history->sampled_at, 1);
    if (file->mode == ARCHIVE_WRITING) {
        write_history(file, data, history);
    } else {
        read_history(file, sprites, set, slots, rows);
    }
}
