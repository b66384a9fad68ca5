// Whether a device can hold a group, and how much it would need.
#include "core/internal.h"

// Of the grid and its sort. A solver with links has neither.
enum { GRID_BYTES = 32 };

// Each lasting field has a front and a back array. Packing into columns may add a little.
static double bytes_per_particle(const silt_solver *solver, int dimensions) {
    double bytes = 2 * (2 * GPU_TEXEL + 4);
    bool sorts = false;
    bool notes = false;
    for (uint32_t f = GPU_ENGINE_FIELDS; f < solver->field_count; f++) {
        const silt_field *field = &solver->fields[f];
        double words = field->type == SILT_VECTOR ? dimensions : (double)gpu_host_words(field);
        bytes += words * (field->flags & SILT_FIELD_SCRATCH ? 4 : 8);
    }
    for (uint32_t k = 0; k < solver->kernel_count; k++) {
        sorts |= solver->kernels[k].uses & GPU_USES_NEIGHBORS;
        notes |= solver->kernels[k].uses & GPU_TAKES_NOTES;
    }
    return bytes + sorts * GRID_BYTES + notes * GPU_NOTE_ARRAYS * GPU_TEXEL;
}

static bool check_room(gpu_context *gpu, const silt_solver *solver, int dimensions, double count) {
    double each = bytes_per_particle(solver, dimensions) / 0x1p20;
    if (count > gpu->info.max_particles) {
        return sticky_fail(
            gpu->errors, SILT_ERROR_LIMIT,
            "%.0f particles need about %.0f MiB of GPU memory, in arrays of %.0f MiB, "
            "and on this device the %s backend "
            "allows arrays of %u MiB, or %u particles in a group",
            count, count * each, count * GPU_TEXEL / 0x1p20, gpu->info.backend_name,
            gpu->info.max_particles / 65536, gpu->info.max_particles);
    }
    double total = (double)gpu->info.memory / 0x1p20;
    return total == 0 || count * each <= total ||
           sticky_fail(
               gpu->errors, SILT_ERROR_LIMIT,
               "%.0f particles need about %.0f MiB of GPU memory, and this device has %.0f MiB",
               count, count * each, total);
}

bool group_has_room(silt_group *group, double more) {
    return check_room(group->world->gpu, group->solver, group->world->state.desc.dimensions,
                      group->particles.slots + more);
}

bool silt_device_check_room(silt_device *device, const silt_solver *solver, int dimensions,
                            double count, silt_error *error) {
    gpu_enter(&device->gpu);
    check_room(&device->gpu, solver, dimensions, count);
    return gpu_leave(&device->gpu, error);
}
