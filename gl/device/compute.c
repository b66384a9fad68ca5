// The compute backend: arrays are storage buffers, and passes are compute shaders.
#include "backend.h"
#include "pass.h"

#include "shaders/device/compute.glsl.h"

enum { MAX_GROUPS_PER_AXIS = 65535 };

// Apart from the scans', these measured best: small groups for a walk over
// neighbours, and large ones, which make the compiler spare registers, for the rest.
static uint32_t group_size(const gpu_context *gpu, const gpu_pass *pass) {
    if (pass->form.group || pass->form.range == GPU_OVER_EXTENT) {
        return pass->form.group ? pass->form.group : GPU_EXTENT_GROUP;
    }
    return gpu_min(gpu->max_group, pass->shares                                ? GPU_SCAN_GROUP
                                   : pass->walks || !gpu_acts_as_hardware(gpu) ? 128
                                                                               : 512);
}

// A barrier bit names the next consumer, and orders every earlier dispatch before it. So one is due
// when the dispatch that `since` names came after the last barrier of that kind.
static void order_after(gpu_context *gpu, uint64_t since, gpu_consumer consumer) {
    static const GLbitfield bits[GPU_CONSUMERS] = {
        [GPU_USE_STORAGE] = GL_SHADER_STORAGE_BARRIER_BIT,
        [GPU_USE_FETCH] = GL_TEXTURE_FETCH_BARRIER_BIT,
        [GPU_USE_TRANSFER] = GL_BUFFER_UPDATE_BARRIER_BIT,
        [GPU_USE_VERTICES] = GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT,
        [GPU_USE_COMMAND] = GL_COMMAND_BARRIER_BIT,
    };
    if (since > gpu->visible[consumer]) {
        gpu->gl.MemoryBarrier(bits[consumer]);
        gpu->visible[consumer] = gpu->dispatches;
    }
}

static GLsizeiptr bytes(const gpu_array *array, uint32_t count) {
    return (GLsizeiptr)((size_t)count * gpu_formats[array->format].words * 4);
}

static void create(gpu_context *gpu, gpu_array *array) {
    const GladGLContext *gl = &gpu->gl;
    gl->GenBuffers(1, &array->buffer);
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, array->buffer);
    gl->BufferData(GL_COPY_WRITE_BUFFER, bytes(array, array->length), NULL, GL_DYNAMIC_COPY);
    gl->GenTextures(1, &array->texture);
    gl->BindTexture(GL_TEXTURE_BUFFER, array->texture);
    gl->TexBuffer(GL_TEXTURE_BUFFER, gpu_formats[array->format].internal, array->buffer);
}

static void upload(gpu_context *gpu, gpu_array *array, uint32_t first, uint32_t count,
                   const void *elements) {
    order_after(gpu, array->written, GPU_USE_TRANSFER);
    gpu->gl.BindBuffer(GL_COPY_WRITE_BUFFER, array->buffer);
    gpu->gl.BufferSubData(GL_COPY_WRITE_BUFFER, bytes(array, first), bytes(array, count), elements);
}

static void copy_to_target(gpu_context *gpu, gpu_array *from, GLenum target, uint32_t count) {
    order_after(gpu, from->written, GPU_USE_TRANSFER);
    gpu->gl.BindBuffer(GL_COPY_READ_BUFFER, from->buffer);
    gpu->gl.CopyBufferSubData(GL_COPY_READ_BUFFER, target, 0, 0, bytes(from, count));
}

static void copy(gpu_context *gpu, gpu_array *from, gpu_array *to, uint32_t count) {
    order_after(gpu, to->written, GPU_USE_TRANSFER);
    gpu->gl.BindBuffer(GL_COPY_WRITE_BUFFER, to->buffer);
    copy_to_target(gpu, from, GL_COPY_WRITE_BUFFER, count);
}

static uint32_t pack(gpu_context *gpu, gpu_array *array, uint32_t count) {
    gpu->gl.BufferData(GL_PIXEL_PACK_BUFFER, bytes(array, count), NULL, GL_STREAM_READ);
    copy_to_target(gpu, array, GL_PIXEL_PACK_BUFFER, count);
    return gpu_formats[array->format].words;
}

static void read_one(gpu_context *gpu, gpu_array *array, uint32_t index, uint32_t words[4]) {
    order_after(gpu, array->written, GPU_USE_TRANSFER);
    gpu->gl.BindBuffer(GL_COPY_READ_BUFFER, array->buffer);
    gpu->gl.GetBufferSubData(GL_COPY_READ_BUFFER, bytes(array, index), bytes(array, 1), words);
}

static void bind_texture(gpu_context *gpu, gpu_array *array) {
    order_after(gpu, array->written, GPU_USE_FETCH);
    array->used = ++gpu->dispatches; // stands for the draw or dispatch about to be issued
    gpu->gl.BindTexture(GL_TEXTURE_BUFFER, array->texture);
}

static void share(gpu_context *gpu, gpu_array *array) {
    for (gpu_consumer consumer = 0; consumer < GPU_CONSUMERS; consumer++) {
        order_after(gpu, array->written, consumer);
    }
    array->used = ++gpu->dispatches;
}

static void clear(gpu_context *gpu, gpu_array *array) {
    order_after(gpu, array->used, GPU_USE_TRANSFER);
    gpu->gl.BindBuffer(GL_COPY_WRITE_BUFFER, array->buffer);
    gpu->gl.ClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
}

// llvmpipe fetches a buffer texture several times faster than it indexes a storage buffer. On a GPU
// the storage buffer is a little faster, but there may be as few as eight of them.
static uint32_t plan(const gpu_context *gpu, gpu_pass *pass, const uint32_t *having) {
    uint32_t blocks = (uint32_t)gpu->info.storage_blocks;
    bool stores = gpu_acts_as_hardware(gpu) && pass->port_count <= blocks;
    for (uint32_t i = 0; stores && i < pass->port_count; i++) {
        if (pass->ports.at[i].access == GPU_IN && !(pass->form.fetched >> i & 1)) {
            pass->ports.at[i].access = GPU_STORED;
            blocks--;
        }
    }
    return blocks - having[GPU_SHARED];
}

static bool is_written(const gpu_port *port) {
    return port->access == GPU_OUT || port->access == GPU_SHARED;
}

// Lists the ports that a part binds as storage buffers, in binding order.
static uint32_t storage_ports(const gpu_pass *pass, const gpu_part *part, uint32_t *ports) {
    uint32_t count = 0;
    for (uint32_t i = 0, output = 0; i < pass->port_count; i++) {
        gpu_access access = pass->ports.at[i].access;
        if (access == GPU_OUT ? gpu_part_writes(part, output++) : access != GPU_IN) {
            ports[count++] = i;
        }
    }
    return count;
}

static GLuint compile(gpu_context *gpu, const gpu_pass *pass, const gpu_part *part,
                      const char *body) {
    text shader = {0};
    text stores = {0};
    gpu_begin_shader(gpu, &shader);
    text_add(&shader, "#define SILT_GROUP_SIZE %u\n", group_size(gpu, pass));
    text_add(&shader, "#define SILT_END %s\n",
             pass->form.range == GPU_OVER_EXTENT ? "int(silt_extents(silt_args.z).w)"
                                                 : "silt_count");
    gpu_declare_samplers(gpu, &shader, &pass->ports);
    uint32_t bound[GPU_MAX_PORTS];
    for (uint32_t binding = 0, end = storage_ports(pass, part, bound); binding < end; binding++) {
        const gpu_port *port = &pass->ports.at[bound[binding]];
        const char *type = gpu_formats[port->format].glsl;
        static const char *const qualifiers[] = {
            [GPU_STORED] = "readonly", [GPU_OUT] = "writeonly", [GPU_SHARED] = ""};
        text_add(&shader,
                 "layout(std430, binding = %u) restrict %s buffer Silt%u { %s %s%s[]; };\n",
                 binding, qualifiers[port->access], binding, type, port->name,
                 port->access == GPU_SHARED ? "" : "_buffer");
        if (port->access == GPU_STORED) {
            text_add(&shader, "SILT_STORAGE_INPUT(%s, %s, %s_buffer)\n#define SILT_STORED_%s\n",
                     type, port->name, port->name, port->name);
        } else if (port->access == GPU_OUT) {
            text_add(&stores, " %s_buffer[i] = %s;", port->name, port->name);
        }
    }
    for (uint32_t i = 0; i < pass->port_count; i++) {
        const gpu_port *port = &pass->ports.at[i];
        if (port->access == GPU_OUT) {
            text_add(&shader, "%s %s;\n", gpu_formats[port->format].glsl, port->name);
        }
    }
    gpu_include(&shader, &compute_glsl);
    text_add(&shader, "%svoid silt_store(int i) {%s }\n", body, text_get(&stores));
    shader.failed |= stores.failed;

    GLuint program = gpu_link_compute(gpu, pass->name, &shader);
    text_free(&stores);
    text_free(&shader);
    return program;
}

static void dispatch(gpu_context *gpu, const gpu_pass *pass, const gpu_part *part,
                     gpu_array *const *arrays, uint32_t first, uint32_t end, const uint32_t *args) {
    uint32_t bound[GPU_MAX_PORTS];
    uint32_t bindings = storage_ports(pass, part, bound);
    for (uint32_t binding = 0; binding < bindings; binding++) {
        const gpu_array *array = arrays[bound[binding]];
        // A write must wait for earlier reads as well as for earlier writes.
        bool writes = is_written(&pass->ports.at[bound[binding]]);
        order_after(gpu, writes ? array->used : array->written, GPU_USE_STORAGE);
        gpu->gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, array->buffer);
    }

    if (pass->form.range == GPU_OVER_EXTENT) {
        order_after(gpu, arrays[0]->written, GPU_USE_COMMAND);
        gpu->gl.BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, arrays[0]->buffer);
        gpu->gl.DispatchComputeIndirect(bytes(arrays[0], args[2]));
    } else {
        uint32_t groups = gpu_blocks(end - first, group_size(gpu, pass));
        uint32_t rows = gpu_blocks(groups, MAX_GROUPS_PER_AXIS);
        gpu->gl.DispatchCompute(gpu_blocks(groups, rows), rows, 1);
    }

    gpu->dispatches++;
    for (uint32_t i = 0; i < pass->port_count; i++) {
        arrays[i]->used = gpu->dispatches;
        if (is_written(&pass->ports.at[i])) {
            arrays[i]->written = gpu->dispatches;
        }
    }
}

const gpu_backend gpu_compute_backend = {
    .name = "compute",
    .glsl_version = "430 core",
    .sampler = "samplerBuffer",
    .create = create,
    .upload = upload,
    .copy = copy,
    .pack = pack,
    .read_one = read_one,
    .bind_texture = bind_texture,
    .share = share,
    .clear = clear,
    .plan = plan,
    .compile = compile,
    .dispatch = dispatch,
};
