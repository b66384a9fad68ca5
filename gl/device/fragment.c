// The fragment backend: arrays are textures, one texel an element, and a pass draws over them.
#include "backend.h"
#include "pass.h"

#include "shaders/device/fragment.glsl.h"
#include "shaders/device/over_marked.glsl.h"
#include "shaders/device/over_points.glsl.h"

static GLsizei rows_of(uint32_t count) {
    return (GLsizei)gpu_blocks(count, GPU_TEXTURE_WIDTH);
}

static GLsizei columns_of(uint32_t count) {
    return (GLsizei)gpu_min(count, GPU_TEXTURE_WIDTH);
}

static GLenum target_of(const gpu_array *array) {
    return array->layers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

static void bind_texture(gpu_context *gpu, gpu_array *array) {
    gpu->gl.BindTexture(target_of(array), array->texture);
}

// What was drawn to a texture is there for the next draw.
static void share(gpu_context *gpu, gpu_array *array) {
    (void)gpu, (void)array;
}

static void create(gpu_context *gpu, gpu_array *array) {
    const GladGLContext *gl = &gpu->gl;
    const gpu_format_info *format = &gpu_formats[array->format];
    gl->GenTextures(1, &array->texture);
    bind_texture(gpu, array);
    gl->TexParameteri(target_of(array), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(target_of(array), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (array->layers) {
        gl->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, (GLint)format->internal, GPU_TEXTURE_WIDTH,
                       rows_of(array->length), (GLsizei)array->layers, 0, format->layout,
                       format->type, NULL);
    } else {
        gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format->internal, GPU_TEXTURE_WIDTH,
                       rows_of(array->length), 0, format->layout, format->type, NULL);
    }
}

// At most three rectangles: the rest of a row, whole rows, and the start of a row.
static void upload(gpu_context *gpu, gpu_array *array, uint32_t first, uint32_t count,
                   const void *elements) {
    const gpu_format_info *format = &gpu_formats[array->format];
    bind_texture(gpu, array);
    for (uint32_t done = 0; done < count;) {
        uint32_t x = (first + done) % GPU_TEXTURE_WIDTH;
        uint32_t y = (first + done) / GPU_TEXTURE_WIDTH;
        uint32_t width = gpu_min(count - done, GPU_TEXTURE_WIDTH - x);
        uint32_t height = width == GPU_TEXTURE_WIDTH ? (count - done) / width : 1;
        gpu->gl.TexSubImage2D(GL_TEXTURE_2D, 0, (GLint)x, (GLint)y, (GLsizei)width, (GLsizei)height,
                              format->layout, format->type,
                              (const uint32_t *)elements + (size_t)done * format->words);
        done += width * height;
    }
}

typedef struct attachment {
    GLuint texture;
    uint32_t layer; // 1 + that of an array with layers; else 0
} attachment;

// Binds the framebuffer with these textures and no others, drawing to all and reading the first.
static void attach(gpu_context *gpu, const attachment *textures, uint32_t count) {
    const GladGLContext *gl = &gpu->gl;
    GLenum targets[GPU_MAX_PORTS];
    gl->BindFramebuffer(GL_FRAMEBUFFER, gpu->framebuffer);
    for (uint32_t i = 0; i < count || i < gpu->attached; i++) {
        attachment next = i < count ? textures[i] : (attachment){0};
        targets[i] = next.texture ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
        if (next.layer) {
            gl->FramebufferTextureLayer(GL_FRAMEBUFFER, targets[i], next.texture, 0,
                                        (GLint)next.layer - 1);
        } else {
            gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D,
                                     next.texture, 0);
        }
    }
    gpu->attached = count;
    gl->DrawBuffers((GLsizei)count, targets);
}

static void copy(gpu_context *gpu, gpu_array *from, gpu_array *to, uint32_t count) {
    attach(gpu, &(attachment){from->texture, 0}, 1);
    bind_texture(gpu, to);
    gpu->gl.CopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, GPU_TEXTURE_WIDTH, rows_of(count));
}

// ES promises to read only whole RGBA texels.
static uint32_t pack(gpu_context *gpu, gpu_array *array, uint32_t count) {
    const gpu_format_info *format =
        &gpu_formats[gpu_formats[array->format].integer ? GPU_UVEC4 : GPU_VEC4];
    attach(gpu, &(attachment){array->texture, 0}, 1);
    gpu->gl.BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)columns_of(count) * rows_of(count) * 16,
                       NULL, GL_STREAM_READ);
    gpu->gl.ReadPixels(0, 0, columns_of(count), rows_of(count), format->layout, format->type, NULL);
    return format->words;
}

static void read_one(gpu_context *gpu, gpu_array *array, uint32_t index, uint32_t words[4]) {
    attach(gpu, &(attachment){array->texture, 0}, 1);
    gpu->gl.ReadPixels((GLint)(index % GPU_TEXTURE_WIDTH), (GLint)(index / GPU_TEXTURE_WIDTH), 1, 1,
                       GL_RGBA_INTEGER, GL_UNSIGNED_INT, words);
}

static uint32_t plan(const gpu_context *gpu, gpu_pass *pass, const uint32_t *having) {
    (void)having;
    (void)pass;
    return (uint32_t)gpu->info.draw_buffers;
}

static GLuint compile_points(gpu_context *gpu, const gpu_pass *pass, const char *body) {
    text vertex = {0};
    gpu_begin_shader(gpu, &vertex);
    gpu_declare_samplers(gpu, &vertex, &pass->ports);
    text_add(&vertex, "#define SILT_VERTEX\n");
    gpu_include(&vertex, &over_points_glsl);
    text_add(&vertex, "%s", body);
    text fragment = {0};
    gpu_begin_shader(gpu, &fragment);
    gpu_include(&fragment, &over_points_glsl);
    return gpu_link_draw(gpu, pass->name, &vertex, &fragment);
}

static GLuint compile(gpu_context *gpu, const gpu_pass *pass, const gpu_part *part,
                      const char *body) {
    if (pass->form.range == GPU_OVER_POINTS) {
        return compile_points(gpu, pass, body);
    }
    text shader = {0};
    gpu_begin_shader(gpu, &shader);
    gpu_declare_samplers(gpu, &shader, &pass->ports);
    for (uint32_t i = 0, output = 0; i < pass->port_count; i++) {
        const gpu_port *port = &pass->ports.at[i];
        if (port->access == GPU_OUT) {
            if (gpu_part_writes(part, output)) {
                text_add(&shader, "layout(location = %u) out ", output - part->first_output);
            }
            text_add(&shader, "%s %s;\n", gpu_formats[port->format].glsl, port->name);
            output++;
        }
    }
    text vertex = {0};
    bool shrinks = pass->form.range != GPU_OVER_COUNT;
    if (shrinks) {
        text_add(&shader, "#define SILT_OVER_MARKED\n");
        gpu_begin_shader(gpu, &vertex);
        text_add(&vertex, "#define SILT_BY_EXTENT %d\n", pass->form.range == GPU_OVER_EXTENT);
        gpu_include(&vertex, &over_marked_glsl);
    }
    gpu_include(&shader, &fragment_glsl);
    text_add(&shader, "%s", body);

    return gpu_link_draw(gpu, pass->name, shrinks ? &vertex : NULL, &shader);
}

static void draw_points(gpu_context *gpu, const gpu_part *part, const gpu_array *output,
                        uint32_t count) {
    if (!gpu->es) {
        gpu->gl.Enable(GL_PROGRAM_POINT_SIZE);
    }
    gpu->gl.Uniform1i(part->count_at, rows_of(output->length));
    gpu->gl.Viewport(0, 0, GPU_TEXTURE_WIDTH, rows_of(output->length));
    gpu->gl.DrawArrays(GL_POINTS, 0, (GLsizei)count);
}

// WebGL draws to several textures at once only if they are of one size, so ES draws once for each
// size.
static void dispatch(gpu_context *gpu, const gpu_pass *pass, const gpu_part *part,
                     gpu_array *const *arrays, uint32_t first, uint32_t end, const uint32_t *args) {
    (void)args;
    const gpu_array *left[GPU_MAX_PORTS];
    uint32_t layers[GPU_MAX_PORTS];
    uint32_t count = 0;
    for (uint32_t i = 0, output = 0, layer = 0; i < pass->port_count; i++) {
        const gpu_port *port = &pass->ports.at[i];
        layer = port->access == GPU_OUT && port->format == GPU_LAYERED ? layer + 1 : 0;
        if (port->access == GPU_OUT && gpu_part_writes(part, output++)) {
            layers[count] = layer;
            left[count++] = arrays[i];
        }
    }
    for (uint32_t lead = 0; lead < count; lead++) {
        const gpu_array *output = left[lead];
        if (!output) {
            continue;
        }
        attachment targets[GPU_MAX_PORTS] = {0};
        for (uint32_t i = lead; i < count; i++) {
            if (left[i] && (!gpu->es || left[i]->length == output->length)) {
                targets[i] = (attachment){left[i]->texture, layers[i]};
                left[i] = NULL;
            }
        }
        attach(gpu, targets, count);
        if (pass->form.range == GPU_OVER_POINTS) {
            draw_points(gpu, part, output, end);
        } else {
            GLint row = (GLint)(first / GPU_TEXTURE_WIDTH);
            gpu->gl.Viewport(0, row, columns_of(end), rows_of(end) - row);
            gpu->gl.DrawArrays(GL_TRIANGLES, 0, 3);
        }
        gpu_after_draw(gpu);
    }
}

const gpu_backend gpu_fragment_backend = {
    .name = "fragment",
    .glsl_version = "330 core",
    .sampler = "sampler2D",
    .create = create,
    .upload = upload,
    .copy = copy,
    .pack = pack,
    .read_one = read_one,
    .bind_texture = bind_texture,
    .share = share,
    .plan = plan,
    .compile = compile,
    .dispatch = dispatch,
};
