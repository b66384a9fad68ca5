#include "scalars.h"

#include "gl/device/backend.h"

#include "shaders/sets/fold_terms.glsl.h"

// A lane takes about this many terms, alone or as one of a work group's.
enum { TERMS_PER_LANE = 64, TERMS_PER_GROUP = 16384, MOST_GROUPS = 1024 };

gpu_format gpu_terms_format(uint32_t written) {
    uint32_t count = gpu_count_bits(written);
    return count == 1 ? GPU_FLOAT : count == 2 ? GPU_VEC2 : GPU_VEC4;
}

void gpu_declare_scalars(const gpu_sets_desc *desc, text *shader, uint32_t read, uint32_t written) {
    static const struct {
        const char *start, *fold;
    } reductions[] = {[SILT_SUM] = {"0.0", "SILT_ADD"},
                      [SILT_MIN] = {"3.0e38", "min"},
                      [SILT_MAX] = {"-3.0e38", "max"}};
    text stores = {0};
    for (uint32_t k = 0; (read | written) && k < desc->scalar_count; k++) {
        const silt_device_scalar *scalar = &desc->scalars[k];
        for (int before = 0; before < 2 && (read >> k & 1); before++) {
            text_add(shader,
                     "float %s%s() { return silt_scalars(%u + ((silt_args.w >> %u & 1) ^ %d)); }\n",
                     before ? "previous_" : "", scalar->name, 2 * k, k, before);
        }
        if (written >> k & 1) {
            text_add(shader,
                     "float silt_term%u = %s;\n"
                     "void reduce_%s(float value) { silt_term%u = %s(silt_term%u, value); }\n",
                     k, reductions[scalar->reduction].start, scalar->name, k,
                     reductions[scalar->reduction].fold, k);
            text_add(&stores, "%ssilt_term%u", stores.length ? ", " : "", k);
        }
    }
    text_add(shader, "#define SILT_STORE_TERMS %s silt_terms = %s(%s%s);\n", written ? "" : "//",
             gpu_formats[gpu_terms_format(written)].glsl, text_get(&stores),
             gpu_count_bits(written) == 3 ? ", 0.0" : "");
    shader->failed |= stores.failed;
    text_free(&stores);
}

static bool folds_in_groups(const gpu_context *gpu) {
    return gpu_computes(gpu) && gpu_acts_as_hardware(gpu);
}

static const gpu_pass *fold_for(gpu_context *gpu, gpu_scalars *scalars, gpu_format format) {
    if (!scalars->fold[format]) {
        gpu_ports ports = {{{GPU_EXTENTS_IN},
                            {"terms", GPU_IN, format},
                            {"result", folds_in_groups(gpu) ? GPU_SHARED : GPU_OUT, GPU_FLOAT}}};
        text shader = {0};
        text_add(&shader, "#define SILT_IN_GROUPS %d\n#define SILT_WIDEN(term) vec4(term%s)\n",
                 folds_in_groups(gpu), format == GPU_VEC2 ? ", 0.0, 0.0" : "");
        scalars->fold[format] = gpu_pass_new(gpu, "fold scalar", &ports, &shader, &fold_terms_glsl);
    }
    return scalars->fold[format];
}

static void reduce(gpu_context *gpu, gpu_sets *sets, uint32_t scalar, gpu_array *terms,
                   uint32_t component, gpu_span span) {
    gpu_scalars *scalars = &sets->scalars;
    scalars->turns ^= 1U << scalar;
    uint32_t slot = 2 * scalar + (scalars->turns >> scalar & 1);
    gpu_array_reserve(gpu, &sets->map.extents, GPU_UVEC4, 1, 0);
    for (int stage = 0; gpu_ok(gpu); stage++) {
        bool grouped = folds_in_groups(gpu);
        uint32_t outputs = grouped ? gpu_min(span.typical / TERMS_PER_GROUP + 1, MOST_GROUPS)
                                   : span.typical / (TERMS_PER_LANE + 1) + 1;
        gpu_array *result = outputs == 1 ? &scalars->values : &scalars->partials[stage % 2];
        uint32_t first = outputs == 1 ? slot : 0;
        uint32_t how = component | (uint32_t)sets->desc->scalars[scalar].reduction << 2;
        gpu_array_reserve(gpu, result, GPU_FLOAT, outputs, 0);
        gpu_pass_run_range(gpu, fold_for(gpu, scalars, terms->format),
                           (gpu_array *[]){&sets->map.extents, terms, result}, first,
                           first + outputs * (grouped ? GPU_SCAN_GROUP : 1),
                           (const uint32_t[4]){span.count, how, (uint32_t)span.level});
        if (outputs == 1) {
            break;
        }
        span = (gpu_span){outputs, -1, outputs};
        terms = result;
        component = 0;
    }
}

void gpu_scalars_reduce(gpu_context *gpu, gpu_sets *sets, uint32_t written, gpu_span span) {
    for (uint32_t k = 0, component = 0; written && k < sets->desc->scalar_count; k++) {
        if (written >> k & 1) {
            reduce(gpu, sets, k, &sets->scalars.terms[gpu_terms_format(written)], component++,
                   span);
            sets->scalars.sent = sets->scalars.known = false;
        }
    }
}

void gpu_scalars_send(gpu_context *gpu, gpu_sets *sets) {
    gpu_scalars *scalars = &sets->scalars;
    if (!scalars->known && !scalars->sent) {
        gpu_download_begin(gpu, &scalars->download, &scalars->values, 2 * sets->desc->scalar_count);
        scalars->sent = gpu_ok(gpu);
    }
}

void gpu_scalars_read(gpu_context *gpu, gpu_sets *sets, uint32_t scalar, float values[2]) {
    gpu_scalars *scalars = &sets->scalars;
    if (!scalars->known) {
        gpu_scalars_send(gpu, sets);
        gpu_download_end(gpu, &scalars->download, scalars->copy);
        scalars->known = gpu_ok(gpu);
    }
    uint32_t turn = scalars->turns >> scalar & 1;
    values[0] = scalars->copy[scalar][turn];
    values[1] = scalars->copy[scalar][!turn];
}

void gpu_scalars_write(gpu_context *gpu, gpu_sets *sets, uint32_t scalar, const float values[2]) {
    gpu_scalars *scalars = &sets->scalars;
    gpu->backend->upload(gpu, &scalars->values, 2 * scalar, 2, values);
    scalars->turns &= ~(1U << scalar);
    scalars->sent = scalars->known = false;
}
