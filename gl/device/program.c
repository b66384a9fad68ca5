#include "program.h"

#include "array.h"
#include "backend.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "shaders/device/fullscreen.glsl.h"
#include "shaders/device/preamble.glsl.h"

enum { LOG_SIZE = 32768, LOG_LINES = 6 };

// GLSL's #line takes no file name, and Mesa drops its source number from many messages. So drivers
// see plain line numbers, and these comments let a message be traced back to its file.
#define FILE_BEGINS "// begin "
#define FILE_ENDS "// end of file"

void gpu_include(text *shader, const silt_source *source) {
    const char *body = source->text;
    if (strncmp(body, "\xEF\xBB\xBF", 3) == 0) {
        body += 3;
    }
    text_add(shader, FILE_BEGINS "%.*s\n%s\n" FILE_ENDS "\n", (int)strcspn(source->file, "\r\n\\"),
             source->file, body);
}

void gpu_begin_shader(const gpu_context *gpu, text *shader) {
    text_add(shader, "#version %s\n", gpu->es ? "300 es" : gpu->backend->glsl_version);
    text_add(shader, "#define SILT_TEXTURE_WIDTH %d\n", GPU_TEXTURE_WIDTH);
    if (!gpu_acts_as_hardware(gpu)) {
        text_add(shader, "#define SILT_SOFTWARE\n");
    }
    gpu_include(shader, &preamble_glsl);
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

// Adds "file:line" for a line of the assembled shader.
static void add_origin(text *message, const char *shader, long number) {
    const char *file = NULL;
    long first = 0;
    for (long at = 1; *shader && at < number; at++, shader = next_line(shader)) {
        if (strncmp(shader, FILE_BEGINS, strlen(FILE_BEGINS)) == 0) {
            file = shader + strlen(FILE_BEGINS);
            first = at;
        } else if (strncmp(shader, FILE_ENDS, strlen(FILE_ENDS)) == 0) {
            file = NULL;
        }
    }
    if (file) {
        text_add(message, "%.*s:%ld", (int)strcspn(file, "\n"), file, number - first);
    } else {
        text_add(message, "in generated code, `%.*s`", (int)strcspn(shader, "\n"), shader);
    }
}

// Drivers start a line of the log with "0:12(5)" (Mesa), "0(12) " (NVIDIA) or "ERROR: 0:12".
// Warnings are left out, and so are later errors, since they would bury the first.
static void add_log(text *message, const char *shader, const char *log) {
    for (int lines = 0; *log; log = next_line(log)) {
        const char *warning = strstr(log, ": warning");
        if (strncmp(log, "WARNING", 7) == 0 || (warning && warning < next_line(log))) {
            continue;
        }
        if (++lines > LOG_LINES) {
            text_add(message, "\n  and more");
            break;
        }
        const char *rest = strncmp(log, "ERROR: ", 7) == 0 ? log + 7 : log;
        text_add(message, "\n  ");
        if (rest[0] == '0' && (rest[1] == ':' || rest[1] == '(') &&
            isdigit((unsigned char)rest[2])) {
            char *end = NULL;
            add_origin(message, shader, strtol(rest + 2, &end, 10));
            rest = end + strcspn(end, ":\n");
        }
        text_add(message, "%.*s", (int)strcspn(rest, "\n"), rest);
    }
}

static void report(gpu_context *gpu, const char *name, const char *shader, GLuint object,
                   PFNGLGETSHADERINFOLOGPROC get_log) {
    char log[LOG_SIZE] = "";
    get_log(object, sizeof log, NULL, log);
    text message = {0};
    add_log(&message, shader, log);
    sticky_fail(gpu->errors, SILT_ERROR_SOLVER, "'%s' does not compile:%s", name,
                text_get(&message));
    text_free(&message);
}

typedef struct stage {
    GLenum type;
    const char *suffix;
    const text *source;
} stage;

static void attach(gpu_context *gpu, GLuint program, const char *name, const stage *part) {
    if (part->source->failed) {
        silt_out_of_memory(sticky_slot(gpu->errors));
        return;
    }
    const GladGLContext *gl = &gpu->gl;
    const char *source = text_get(part->source);
    if (gpu->desc.on_shader) {
        gpu->desc.on_shader(gpu->desc.user, name, part->suffix, source);
    }
    GLuint shader = gl->CreateShader(part->type);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    GLint compiled = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        report(gpu, name, source, shader, gl->GetShaderInfoLog);
    }
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

static GLuint link(gpu_context *gpu, const char *name, const stage *stages, size_t count) {
    const GladGLContext *gl = &gpu->gl;
    GLuint program = gl->CreateProgram();
    for (size_t i = 0; i < count && gpu_ok(gpu); i++) {
        attach(gpu, program, name, &stages[i]);
    }
    if (gpu_ok(gpu) && !gpu->checking) {
        gl->LinkProgram(program);
        GLint linked = 0;
        gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
        if (!linked) {
            report(gpu, name, text_get(stages[count - 1].source), program, gl->GetProgramInfoLog);
        }
    }
    if (!gpu_ok(gpu) || gpu->checking) {
        gl->DeleteProgram(program);
        return 0;
    }
    static const char *const blocks[] = {
        [GPU_BLOCK_WORLD] = "SiltWorld",   [GPU_BLOCK_PARAMS] = "SiltParams",
        [GPU_BLOCK_CAMERA] = "SiltCamera", [GPU_BLOCK_STYLE] = "SiltStyle",
        [GPU_BLOCK_VIEW] = "SiltView",     [GPU_BLOCK_LATTICE] = "SiltLattice",
        [GPU_BLOCK_LIGHTS] = "SiltLights"};
    for (GLuint slot = 0; slot < SILT_COUNT(blocks); slot++) {
        GLuint index = gl->GetUniformBlockIndex(program, blocks[slot]);
        if (index != GL_INVALID_INDEX) {
            gl->UniformBlockBinding(program, index, slot);
        }
    }
    return program;
}

GLuint gpu_link_compute(gpu_context *gpu, const char *name, const text *compute) {
    return link(gpu, name, &(stage){GL_COMPUTE_SHADER, "comp", compute}, 1);
}

GLuint gpu_link_draw(gpu_context *gpu, const char *name, text *vertex, text *fragment) {
    text fullscreen = {0};
    if (!vertex) {
        vertex = &fullscreen;
        gpu_begin_shader(gpu, vertex);
        gpu_include(vertex, &fullscreen_glsl);
    }
    const stage stages[] = {{GL_VERTEX_SHADER, "vert", vertex},
                            {GL_FRAGMENT_SHADER, "frag", fragment}};
    GLuint program = link(gpu, name, stages, SILT_COUNT(stages));
    text_free(vertex);
    text_free(fragment);
    return program;
}

void gpu_block_bind(gpu_context *gpu, gpu_block *block, gpu_block_slot slot, const void *data,
                    size_t size) {
    const GladGLContext *gl = &gpu->gl;
    bool fresh = !block->copy;
    if (fresh) {
        block->copy = allocate(gpu->errors, 1, size);
        if (!block->copy) {
            return;
        }
        gl->GenBuffers(1, &block->buffer);
    }
    gl->BindBufferBase(GL_UNIFORM_BUFFER, slot, block->buffer);
    if (fresh) {
        gl->BufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
        if (!gpu_poll(gpu)) {
            gpu_block_free(gpu, block);
            return;
        }
    } else if (memcmp(block->copy, data, size) != 0) {
        gl->BufferSubData(GL_UNIFORM_BUFFER, 0, (GLsizeiptr)size, data);
    }
    memcpy(block->copy, data, size);
}

void gpu_block_rebind(gpu_context *gpu, const gpu_block *block, gpu_block_slot slot) {
    gpu->gl.BindBufferBase(GL_UNIFORM_BUFFER, slot, block->buffer);
}

void gpu_block_free(gpu_context *gpu, gpu_block *block) {
    gpu->gl.DeleteBuffers(1, &block->buffer);
    free(block->copy);
    *block = (gpu_block){0};
}
