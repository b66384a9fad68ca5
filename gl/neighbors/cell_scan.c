#include "cell_scan.h"

#include "gl/device/backend.h"
#include "gl/sim/grid.h"

#include "shaders/sim/scan_cells.glsl.h"

enum { CELLS_PER_GROUP = 4096 };
_Static_assert(GPU_MIN_TABLE % CELLS_PER_GROUP == 0, "the scan runs over whole groups");

// Threads work together cheaply on a GPU, but not in software, where a group has only a few.
static uint32_t row_of(const gpu_context *gpu) {
    return gpu_acts_as_hardware(gpu) ? 16 : 4;
}

static uint32_t cells_per_thread(const gpu_context *gpu) {
    return CELLS_PER_GROUP / (row_of(gpu) * row_of(gpu));
}

static gpu_pass *compile(gpu_context *gpu, const char *name, const gpu_ports *ports) {
    text shader = {0};
    text_add(&shader, "#define SILT_STEP_%s\n", name + strlen("grid "));
    text_add(&shader, "#define SILT_ROW %u\n#define SILT_CELLS_PER_THREAD %u\n", row_of(gpu),
             cells_per_thread(gpu));
    return gpu_pass_new_as(gpu, name, ports, &shader, &scan_cells_glsl,
                           (gpu_pass_form){.group = row_of(gpu) * row_of(gpu)});
}

// The scan leaves the counts at zero, so only a new array needs clearing.
gpu_array *gpu_cell_scan_begin(gpu_context *gpu, gpu_cell_scan *scan, uint32_t cells) {
    if (gpu_array_reserve(gpu, &scan->counts, GPU_UVEC4, cells / 4 + 1, 0)) {
        gpu->backend->clear(gpu, &scan->counts);
    }
    return &scan->counts;
}

void gpu_cell_scan_end(gpu_context *gpu, gpu_cell_scan *scan, uint32_t cells, gpu_array *starts) {
    static const gpu_ports total_ports = {
        {{"counts", GPU_IN, GPU_UVEC4}, {"totals", GPU_SHARED, GPU_UINT}}};
    // A GPU empties the counts as it goes. In software it is quicker to fetch them, and then clear.
    bool empties = gpu_acts_as_hardware(gpu);
    const gpu_ports scan_ports = {{{"counts", empties ? GPU_SHARED : GPU_IN, GPU_UVEC4},
                                   {"totals", GPU_IN, GPU_UINT},
                                   {"starts", GPU_SHARED, GPU_UVEC4}}};
    scan->total = scan->total ? scan->total : compile(gpu, "grid total", &total_ports);
    scan->scan = scan->scan ? scan->scan : compile(gpu, "grid scan", &scan_ports);
    gpu_array_reserve(gpu, starts, GPU_UINT, cells + 4, 0);
    gpu_array_reserve(gpu, &scan->totals, GPU_UINT, cells / CELLS_PER_GROUP, 0);
    gpu_array *arrays[] = {&scan->counts, &scan->totals, starts};
    gpu_pass_run(gpu, scan->total, arrays, cells / cells_per_thread(gpu), NULL);
    gpu_pass_run(gpu, scan->scan, arrays, cells / cells_per_thread(gpu), NULL);
    if (!empties && gpu_ok(gpu)) {
        gpu->backend->clear(gpu, &scan->counts);
    }
}

void gpu_cell_scan_free(gpu_context *gpu, gpu_cell_scan *scan) {
    gpu_pass_delete(gpu, &scan->total);
    gpu_pass_delete(gpu, &scan->scan);
    gpu_array_free(gpu, &scan->counts);
    gpu_array_free(gpu, &scan->totals);
}
