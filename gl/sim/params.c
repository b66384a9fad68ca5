#include "params.h"

void gpu_declare_params(const gpu_params *params, text *shader) {
    if (params->count == 0) {
        return;
    }
    static const char *const types[] = {[SILT_FLOAT] = "float",
                                        [SILT_VECTOR] = "vec",
                                        [SILT_INT] = "int",
                                        [SILT_BOOL] = "bool",
                                        [SILT_CHOICE] = "int"};
    text_add(shader, "layout(std140) uniform SiltParams {\n");
    for (uint32_t i = 0; i < params->count; i++) {
        text_add(shader, "    %s %s;\n", types[params->table[i].type], params->table[i].name);
    }
    text_add(shader, "} param;\n");

    for (uint32_t i = 0; i < params->count; i++) {
        const silt_param *param = &params->table[i];
        const char *cursor = param->type == SILT_CHOICE ? param->choices : NULL;
        const char *word = NULL;
        int length = 0;
        for (int index = 0; next_word(&cursor, &word, &length); index++) {
            text_add(shader, "const int %s_%.*s = %d;\n", param->name, length, word, index);
        }
    }
}

void gpu_bind_params(gpu_context *gpu, gpu_params *params) {
    union {
        float real;
        int32_t whole;
    } words[4 * GPU_MAX_PARAMS + 4] = {0};
    uint32_t at = 0;
    for (uint32_t i = 0; i < params->count; i++) {
        const double *value = params->values[i];
        if (params->table[i].type == SILT_VECTOR) {
            uint32_t alignment = params->dimensions == 2 ? 2 : 4; // std140
            at = gpu_blocks(at, alignment) * alignment;
            for (int axis = 0; axis < params->dimensions; axis++) {
                words[at++].real = (float)value[axis];
            }
        } else if (params->table[i].type == SILT_FLOAT) {
            words[at++].real = (float)value[0];
        } else {
            words[at++].whole = (int32_t)value[0];
        }
    }
    gpu_block_bind(gpu, &params->block, GPU_BLOCK_PARAMS, words, ((size_t)at / 4 + 1) * 16);
}
