#include "cell_scan.h"

#include "gl/device/backend.h"
#include "gl/sim/grid.h"

#include "shaders/sim/scan_cells.glsl.h"

enum { CELLS_PER_THREAD = 16, CELLS_PER_GROUP = 4096 };
_Static_assert(GPU_MIN_TABLE % CELLS_PER_GROUP == 0, "the scan runs over whole groups");

static gpu_pass *compile(gpu_context *gpu, const char *name, const gpu_ports *ports) {
    text shader = {0};
    text_add(&shader, "#define SILT_STEP_%s\n", name + strlen("grid "));
    return gpu_pass_new(gpu, name, ports, &shader, &scan_cells_glsl);
}

// The scan leaves the counts at zero, so only a new array needs clearing.
gpu_array *gpu_cell_scan_begin(gpu_context *gpu, gpu_cell_scan *scan, uint32_t cells) {
    if (gpu_array_reserve(gpu, &scan->counts, GPU_UINT, cells + 4, 0)) {
        gpu->backend->clear(gpu, &scan->counts);
    }
    return &scan->counts;
}

void gpu_cell_scan_end(gpu_context *gpu, gpu_cell_scan *scan, uint32_t cells, gpu_array *starts) {
    static const gpu_ports total_ports = {
        {{"counts", GPU_SHARED, GPU_UVEC4}, {"totals", GPU_SHARED, GPU_UINT}}};
    static const gpu_ports scan_ports = {{{"counts", GPU_SHARED, GPU_UVEC4},
                                          {"totals", GPU_IN, GPU_UINT},
                                          {"starts", GPU_SHARED, GPU_UVEC4}}};
    scan->total = scan->total ? scan->total : compile(gpu, "grid total", &total_ports);
    scan->scan = scan->scan ? scan->scan : compile(gpu, "grid scan", &scan_ports);
    gpu_array_reserve(gpu, starts, GPU_UINT, cells + 4, 0);
    gpu_array_reserve(gpu, &scan->totals, GPU_UINT, cells / CELLS_PER_GROUP, 0);
    gpu_array *arrays[] = {&scan->counts, &scan->totals, starts};
    gpu_pass_run(gpu, scan->total, arrays, cells / CELLS_PER_THREAD, NULL);
    gpu_pass_run(gpu, scan->scan, arrays, cells / CELLS_PER_THREAD, NULL);
}

void gpu_cell_scan_free(gpu_context *gpu, gpu_cell_scan *scan) {
    gpu_pass_delete(gpu, &scan->total);
    gpu_pass_delete(gpu, &scan->scan);
    gpu_array_free(gpu, &scan->counts);
    gpu_array_free(gpu, &scan->totals);
}
