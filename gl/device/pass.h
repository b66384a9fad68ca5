// A pass runs `void silt_run(int i)` for each i below a count, on either backend.
//
// Its arrays are ports. The body reads an input as `NAME(j)`, and assigns to an output's NAME the
// value of element i. It may read `silt_first`, `silt_count` and `silt_args`.
#pragma once

#include "array.h"
#include "program.h"

enum { GPU_MAX_PORTS = 72, GPU_EXTENT_GROUP = 128 };

typedef enum gpu_access {
    GPU_IN,
    GPU_OUT,
    GPU_SHARED, // compute only: `NAME[j]` may be read and written anywhere
    GPU_STORED, // what the compute backend makes of an input that it reads as a storage buffer
} gpu_access;

typedef struct gpu_port {
    char name[24];
    gpu_access access;
    gpu_format format;
} gpu_port;

typedef struct gpu_ports {
    gpu_port at[GPU_MAX_PORTS]; // up to the first without a name
} gpu_ports;

// One program of a pass. A pass with more outputs than the device can write at once has several.
typedef struct gpu_part {
    GLuint program;
    GLint first_at, count_at, args_at;
    uint32_t first_output, end_output; // counted among the outputs
} gpu_part;

// Which elements a pass runs for. In the middle two the host gives only an upper bound, and what
// lies between that and the real number costs nothing.
typedef enum gpu_range {
    GPU_OVER_COUNT,
    // Fragment only. Run with the count that its port `marks` was selected from, it runs for each i
    // below the number that were marked, which it may read as `silt_marked`.
    GPU_OVER_MARKED,
    // Its first port is `silt_extents`, of GPU_UVEC4. The element that silt_args.z names has the
    // work groups along each axis, and then the count.
    GPU_OVER_EXTENT,
    // Fragment only. The body is a vertex shader. It sets `silt_target` to the element of its last
    // port, a GPU_UINT output, that is to take the value silt_args.w, or leaves it at -1.
    GPU_OVER_POINTS,
} gpu_range;

typedef struct gpu_pass_form {
    gpu_range range;
    uint32_t group; // invocations in a work group; 0 lets the backend choose
    // A GPU fetches texels and loads from storage in two units, which can work at once. A pass that
    // gathers much may ask for some inputs to be fetched, with a bit for each port.
    uint64_t fetched;
} gpu_pass_form;

#define GPU_EXTENTS_IN "silt_extents", GPU_IN, GPU_UVEC4

typedef struct gpu_pass {
    char name[48];
    gpu_ports ports;
    uint32_t port_count;
    bool shares; // it has a shared port
    bool walks;  // it reads the neighbour grid
    gpu_pass_form form;
    gpu_part parts[GPU_MAX_PORTS];
    uint32_t part_count;
} gpu_pass;

// On compute, lets a body make a list for a pass over an extent. See append.glsl.
void gpu_declare_append(const gpu_context *gpu, text *shader);

uint32_t gpu_port_count(const gpu_ports *ports);
// Appends a port whose name is `name`, followed by `number` unless that is negative.
void gpu_add_port(gpu_ports *ports, const char *name, int number, gpu_access access,
                  gpu_format format);

// The body is `prefix` (which it frees, and may be NULL), then `source`. NULL on failure.
gpu_pass *gpu_pass_new(gpu_context *gpu, const char *name, const gpu_ports *ports, text *prefix,
                       const silt_source *source);
gpu_pass *gpu_pass_new_as(gpu_context *gpu, const char *name, const gpu_ports *ports, text *prefix,
                          const silt_source *source, gpu_pass_form form);
void gpu_pass_delete(gpu_context *gpu, gpu_pass **pass);
// `arrays` has one entry per port. `args` is four numbers, or NULL.
void gpu_pass_run(gpu_context *gpu, const gpu_pass *pass, gpu_array *const *arrays, uint32_t count,
                  const uint32_t *args);

// Runs it for i from `first` to `end`, and leaves the outputs before `first` as they are.
void gpu_pass_run_range(gpu_context *gpu, const gpu_pass *pass, gpu_array *const *arrays,
                        uint32_t first, uint32_t end, const uint32_t *args);

// For shaders that are not passes: declares input ports as textures, and gives them their units.
void gpu_declare_samplers(const gpu_context *gpu, text *shader, const gpu_ports *ports);
void gpu_assign_samplers(const gpu_context *gpu, GLuint program, const gpu_ports *ports);
void gpu_bind_samplers(gpu_context *gpu, const gpu_ports *ports, gpu_array *const *arrays);

// For one of a pass's arguments that it reads as a float.
static inline uint32_t gpu_float_bits(double value) {
    return (union {
               float real;
               uint32_t bits;
           }){(float)value}
        .bits;
}

// Whether the part writes the output that has this number among the outputs.
static inline bool gpu_part_writes(const gpu_part *part, uint32_t output) {
    return output >= part->first_output && output < part->end_output;
}
