#include "select.h"

#include "shaders/device/bits.glsl.h"
#include "shaders/device/select.glsl.h"

enum { WORD = 32, LARGEST_RADIX = 32 };

void gpu_declare_bits(text *shader) {
    gpu_include(shader, &bits_glsl);
}

void gpu_declare_selection(text *shader) {
    gpu_declare_bits(shader);
    gpu_include(shader, &select_glsl);
}

static gpu_pass *compile(gpu_context *gpu, const char *name, gpu_port input, const char *macro,
                         int value) {
    gpu_ports ports = {{input, {"result", GPU_OUT, GPU_UVEC2}}};
    text shader = {0};
    text_add(&shader, "#define %s %d\n", macro, value);
    gpu_declare_bits(&shader);
    return gpu_pass_new(gpu, name, &ports, &shader, &select_glsl);
}

// The least with which the scan takes no more passes than it does with the largest.
static uint32_t scan_radix(uint32_t words) {
    for (uint32_t radix = 2;; radix++) {
        uint64_t covered = 1;
        for (uint64_t most = 1; most < words; most *= LARGEST_RADIX) {
            covered *= radix;
        }
        if (covered >= words) {
            return radix;
        }
    }
}

uint32_t gpu_selection_begin(gpu_context *gpu, gpu_selection *selection, uint32_t count) {
    uint32_t words = count / WORD + 1;
    gpu_array_reserve(gpu, &selection->marks, GPU_UVEC2, words, 0);
    gpu_array_reserve(gpu, &selection->back, GPU_UVEC2, words, 0);
    return words;
}

void gpu_selection_end(gpu_context *gpu, gpu_selection *selection, uint32_t count) {
    if (!selection->scan) {
        selection->scan = compile(gpu, "select scan", (gpu_port){GPU_MARKS_IN}, "SILT_SCAN", 1);
    }
    uint32_t words = count / WORD + 1;
    uint32_t radix = scan_radix(words);
    for (uint32_t stride = 1; stride < words; stride *= radix) {
        gpu_pass_run(gpu, selection->scan, (gpu_array *[]){&selection->marks, &selection->back},
                     words, (const uint32_t[4]){stride, radix});
        gpu_array_swap(&selection->marks, &selection->back);
    }
}

void gpu_select(gpu_context *gpu, gpu_selection *selection, gpu_criterion criterion,
                gpu_array *source, uint32_t count) {
    if (!selection->mark) {
        selection->mark = compile(gpu, "select mark", (gpu_port){"source", GPU_IN, source->format},
                                  "SILT_CRITERION", (int)criterion);
    }
    gpu_selection_begin(gpu, selection, source->length);
    gpu_pass_run(gpu, selection->mark, (gpu_array *[]){source, &selection->marks}, count / WORD + 1,
                 (const uint32_t[4]){count});
    gpu_selection_end(gpu, selection, count);
}

void gpu_selection_free(gpu_context *gpu, gpu_selection *selection) {
    gpu_pass_delete(gpu, &selection->mark);
    gpu_pass_delete(gpu, &selection->scan);
    gpu_array_free(gpu, &selection->marks);
    gpu_array_free(gpu, &selection->back);
}
