#include "saved_state.h"

#include "program.h"

// Names that the headers of OpenGL 4.3's core profile lack.
enum {
    POINT_SMOOTH = 0x0B10,
    LINE_STIPPLE = 0x0B24,
    POLYGON_STIPPLE = 0x0B42,
    ALPHA_TEST = 0x0BC0,
    POINT_SPRITE = 0x8861,
    CLAMP_FRAGMENT_COLOR = 0x891B,
    QUERY_BUFFER = 0x9192,
    QUERY_BUFFER_BINDING = 0x9193,
};

// Which contexts have a piece of state: every one, or desktop GL from a version, or these.
enum { ANY = 0, DESKTOP = 33, ES = 100, COMPATIBILITY };

// These tables, and the functions below, follow the state tables of the specification. What they
// leave out either is never set by silt and cannot change its results, or is named in
// docs/embedding.md.
typedef struct setting {
    GLenum name;
    int context;
    GLenum wanted;
} setting;

static const setting switches[] = {{GL_DEPTH_TEST, ANY, 0},
                                   {GL_STENCIL_TEST, ANY, 0},
                                   {GL_SCISSOR_TEST, ANY, 0},
                                   {GL_CULL_FACE, ANY, 0},
                                   {GL_DITHER, ANY, 0},
                                   {GL_RASTERIZER_DISCARD, ANY, 0},
                                   {GL_POLYGON_OFFSET_FILL, ANY, 0},
                                   {GL_SAMPLE_ALPHA_TO_COVERAGE, ANY, 0},
                                   {GL_SAMPLE_COVERAGE, ANY, 0},
                                   {GL_SAMPLE_ALPHA_TO_ONE, DESKTOP, 0},
                                   {GL_SAMPLE_MASK, DESKTOP, 0},
                                   {GL_SAMPLE_SHADING, 40, 0},
                                   {GL_FRAMEBUFFER_SRGB, DESKTOP, 0},
                                   {GL_PROGRAM_POINT_SIZE, DESKTOP, 0},
                                   {GL_PRIMITIVE_RESTART, DESKTOP, 0},
                                   {GL_COLOR_LOGIC_OP, DESKTOP, 0},
                                   {GL_DEPTH_CLAMP, DESKTOP, 0},
                                   {GL_POLYGON_SMOOTH, DESKTOP, 0},
                                   {GL_LINE_SMOOTH, DESKTOP, 0},
                                   {GL_CLIP_DISTANCE0, DESKTOP, 0},
                                   {GL_CLIP_DISTANCE1, DESKTOP, 0},
                                   {GL_CLIP_DISTANCE2, DESKTOP, 0},
                                   {GL_CLIP_DISTANCE3, DESKTOP, 0},
                                   {GL_CLIP_DISTANCE4, DESKTOP, 0},
                                   {GL_CLIP_DISTANCE5, DESKTOP, 0},
                                   {GL_CLIP_DISTANCE6, DESKTOP, 0},
                                   {GL_CLIP_DISTANCE7, DESKTOP, 0},
                                   {ALPHA_TEST, COMPATIBILITY, 0},
                                   {POLYGON_STIPPLE, COMPATIBILITY, 0},
                                   {LINE_STIPPLE, COMPATIBILITY, 0},
                                   {POINT_SMOOTH, COMPATIBILITY, 0},
                                   {POINT_SPRITE, COMPATIBILITY, 1}};

static const setting modes[] = {{GL_FRONT_FACE, ANY, GL_CCW},
                                {GL_DEPTH_FUNC, ANY, GL_LESS},
                                {GL_FRAGMENT_SHADER_DERIVATIVE_HINT, ANY, GL_DONT_CARE},
                                {GL_GENERATE_MIPMAP_HINT, ES, GL_DONT_CARE},
                                {GL_PROVOKING_VERTEX, DESKTOP, GL_LAST_VERTEX_CONVENTION},
                                {GL_CLAMP_READ_COLOR, DESKTOP, GL_FIXED_ONLY},
                                {CLAMP_FRAGMENT_COLOR, COMPATIBILITY, GL_FIXED_ONLY},
                                {QUERY_BUFFER_BINDING, 44, 0}};

// ES has those before FIRST_DESKTOP_STORE. The first two start at 4, and the others at 0.
static const GLenum stores[] = {GL_PACK_ALIGNMENT,   GL_UNPACK_ALIGNMENT,   GL_PACK_ROW_LENGTH,
                                GL_PACK_SKIP_ROWS,   GL_PACK_SKIP_PIXELS,   GL_UNPACK_ROW_LENGTH,
                                GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_PACK_SWAP_BYTES,
                                GL_UNPACK_SWAP_BYTES};

// Each target and its query. The last two are the compute backend's alone.
static const GLenum buffers[][2] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING}};

static const GLenum blend_queries[] = {GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,
                                       GL_BLEND_SRC_ALPHA,    GL_BLEND_DST_ALPHA,
                                       GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

// In the order of glBindImageTexture's arguments.
static const GLenum image_queries[] = {GL_IMAGE_BINDING_NAME,    GL_IMAGE_BINDING_LEVEL,
                                       GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
                                       GL_IMAGE_BINDING_ACCESS,  GL_IMAGE_BINDING_FORMAT};

enum { FIRST_DESKTOP_STORE = 8, MAX_VIEWPORTS = 32 };

typedef struct buffer_range {
    GLint buffer;
    GLint64 start, size;
} buffer_range;

typedef struct texture_unit {
    GLint flat, other, sampler;
} texture_unit;

typedef struct draw_buffer {
    GLint blends;
    GLboolean mask[4];
    GLint blend[SILT_COUNT(blend_queries)];
} draw_buffer;

// Calls that take no index set these for every viewport.
typedef struct viewport {
    GLfloat box[4];
    GLdouble depths[2];
    GLboolean scissors;
} viewport;

struct gpu_saved_state {
    int version; // of desktop GL, times ten
    bool compatibility;
    GLint modes[SILT_COUNT(modes)];
    GLint viewport_count;
    viewport viewports[MAX_VIEWPORTS];
    GLboolean switches[SILT_COUNT(switches)];
    GLint stores[SILT_COUNT(stores)];
    GLint buffers[SILT_COUNT(buffers)];
    buffer_range uniform_blocks[GPU_BLOCK_SLOTS], storage_blocks[GPU_MAX_BINDINGS];
    texture_unit units[GPU_MAX_BINDINGS];
    GLint images[GPU_IMAGE_UNITS][SILT_COUNT(image_queries)];
    draw_buffer draw_buffers[GPU_MAX_BINDINGS];
    GLint active_unit, program, vertex_array, draw_framebuffer, read_framebuffer, renderbuffer;
    GLint viewport[4], depth_mask, polygon_mode[2], clip_origin, clip_depth;
    GLfloat clear_color[4], clear_depth, depth_range[2], line_width;
};

static void keep_ranges(const GladGLContext *gl, const GLenum queries[3], buffer_range *ranges,
                        int count) {
    for (GLuint i = 0; i < (GLuint)count; i++) {
        gl->GetIntegeri_v(queries[0], i, &ranges[i].buffer);
        gl->GetInteger64i_v(queries[1], i, &ranges[i].start);
        gl->GetInteger64i_v(queries[2], i, &ranges[i].size);
    }
}

static void restore_ranges(const GladGLContext *gl, GLenum target, const buffer_range *ranges,
                           int count) {
    for (GLuint i = 0; i < (GLuint)count; i++) {
        if (ranges[i].buffer && ranges[i].size) {
            gl->BindBufferRange(target, i, (GLuint)ranges[i].buffer, (GLintptr)ranges[i].start,
                                (GLsizeiptr)ranges[i].size);
        } else {
            gl->BindBufferBase(target, i, (GLuint)ranges[i].buffer);
        }
    }
}

static void keep_bindings(const gpu_context *gpu, gpu_saved_state *host) {
    const GladGLContext *gl = &gpu->gl;
    for (size_t i = 0; i < SILT_COUNT(buffers) - (gpu_computes(gpu) ? 0 : 2); i++) {
        gl->GetIntegerv(buffers[i][1], &host->buffers[i]);
        gl->BindBuffer(buffers[i][0], 0);
    }
    keep_ranges(gl,
                (const GLenum[]){GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START,
                                 GL_UNIFORM_BUFFER_SIZE},
                host->uniform_blocks, GPU_BLOCK_SLOTS);
    keep_ranges(gl,
                (const GLenum[]){GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                                 GL_SHADER_STORAGE_BUFFER_SIZE},
                host->storage_blocks, gpu->info.storage_blocks);
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &host->active_unit);
    for (GLuint unit = 0; unit < (GLuint)gpu->texture_units; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &host->units[unit].flat);
        gl->GetIntegerv(gpu_computes(gpu) ? GL_TEXTURE_BINDING_BUFFER : GL_TEXTURE_BINDING_2D_ARRAY,
                        &host->units[unit].other);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &host->units[unit].sampler);
        gl->BindSampler(unit, 0);
    }
    for (GLuint unit = 0; gpu_computes(gpu) && unit < GPU_IMAGE_UNITS; unit++) {
        for (size_t k = 0; k < SILT_COUNT(image_queries); k++) {
            gl->GetIntegeri_v(image_queries[k], unit, &host->images[unit][k]);
        }
    }
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &host->program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &host->vertex_array);
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &host->draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &host->read_framebuffer);
    gl->GetIntegerv(GL_RENDERBUFFER_BINDING, &host->renderbuffer);
}

// The host may have left one of silt's own arrays bound, which silt has now deleted.
static GLuint surviving(GLboolean(GLAD_API_PTR *exists)(GLuint), GLint name) {
    return name && exists((GLuint)name) ? (GLuint)name : 0;
}

static void restore_bindings(const gpu_context *gpu, gpu_saved_state *host) {
    const GladGLContext *gl = &gpu->gl;
    for (int i = 0; i < gpu->info.storage_blocks; i++) {
        host->storage_blocks[i].buffer =
            (GLint)surviving(gl->IsBuffer, host->storage_blocks[i].buffer);
    }
    restore_ranges(gl, GL_UNIFORM_BUFFER, host->uniform_blocks, GPU_BLOCK_SLOTS);
    restore_ranges(gl, GL_SHADER_STORAGE_BUFFER, host->storage_blocks, gpu->info.storage_blocks);
    for (size_t i = 0; i < SILT_COUNT(buffers) - (gpu_computes(gpu) ? 0 : 2); i++) {
        gl->BindBuffer(buffers[i][0], surviving(gl->IsBuffer, host->buffers[i]));
    }
    for (GLuint unit = 0; unit < (GLuint)gpu->texture_units; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->BindTexture(GL_TEXTURE_2D, surviving(gl->IsTexture, host->units[unit].flat));
        gl->BindTexture(gpu_computes(gpu) ? GL_TEXTURE_BUFFER : GL_TEXTURE_2D_ARRAY,
                        surviving(gl->IsTexture, host->units[unit].other));
        gl->BindSampler(unit, (GLuint)host->units[unit].sampler);
    }
    for (GLuint unit = 0; gpu_computes(gpu) && unit < GPU_IMAGE_UNITS; unit++) {
        const GLint *image = host->images[unit];
        gl->BindImageTexture(unit, surviving(gl->IsTexture, image[0]), image[1], image[2] != 0,
                             image[3], (GLenum)image[4], (GLenum)image[5]);
    }
    gl->ActiveTexture((GLenum)host->active_unit);
    gl->UseProgram(surviving(gl->IsProgram, host->program));
    gl->BindVertexArray((GLuint)host->vertex_array);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)host->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)host->read_framebuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, (GLuint)host->renderbuffer);
}

// Each draw buffer has its own switch and mask on desktop GL, and from 4.0 its own function.
static void keep_blending(const gpu_context *gpu, gpu_saved_state *host) {
    const GladGLContext *gl = &gpu->gl;
    for (GLuint i = 0; i < (gpu->es ? 1 : (GLuint)gpu->info.draw_buffers); i++) {
        draw_buffer *kept = &host->draw_buffers[i];
        kept->blends = gpu->es ? gl->IsEnabled(GL_BLEND) : gl->IsEnabledi(GL_BLEND, i);
        if (gpu->es) {
            gl->GetBooleanv(GL_COLOR_WRITEMASK, kept->mask);
        } else {
            gl->GetBooleani_v(GL_COLOR_WRITEMASK, i, kept->mask);
        }
        for (size_t k = 0; k < SILT_COUNT(blend_queries); k++) {
            if (gl->VERSION_4_0) {
                gl->GetIntegeri_v(blend_queries[k], i, &kept->blend[k]);
            } else {
                gl->GetIntegerv(blend_queries[k], &kept->blend[k]);
            }
        }
    }
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->BlendEquation(GL_FUNC_ADD);
}

static void restore_blending(const gpu_context *gpu, const gpu_saved_state *host) {
    const GladGLContext *gl = &gpu->gl;
    for (GLuint i = 0; i < (gpu->es ? 1 : (GLuint)gpu->info.draw_buffers); i++) {
        const draw_buffer *kept = &host->draw_buffers[i];
        const GLboolean *mask = kept->mask;
        const GLenum *blend = (const GLenum *)kept->blend;
        if (i == 0) {
            (kept->blends ? gl->Enable : gl->Disable)(GL_BLEND);
            gl->ColorMask(mask[0], mask[1], mask[2], mask[3]);
            gl->BlendFuncSeparate(blend[0], blend[1], blend[2], blend[3]);
            gl->BlendEquationSeparate(blend[4], blend[5]);
        } else if (memcmp(kept, host->draw_buffers, sizeof *kept) != 0) {
            (kept->blends ? gl->Enablei : gl->Disablei)(GL_BLEND, i);
            gl->ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
            if (gl->VERSION_4_0) {
                gl->BlendFuncSeparatei(i, blend[0], blend[1], blend[2], blend[3]);
                gl->BlendEquationSeparatei(i, blend[4], blend[5]);
            }
        }
    }
}

static void set_depths(const gpu_context *gpu, GLfloat clear, GLfloat near, GLfloat far) {
    if (gpu->es) {
        gpu->gl.ClearDepthf(clear);
        gpu->gl.DepthRangef(near, far);
    } else {
        gpu->gl.ClearDepth(clear);
        gpu->gl.DepthRange(near, far);
    }
}

static bool has(const gpu_context *gpu, const setting *state) {
    return state->context == ES              ? gpu->es
           : state->context == COMPATIBILITY ? gpu->host->compatibility
                                             : state->context <= gpu->host->version;
}

static void set_mode(const GladGLContext *gl, GLenum name, GLenum value) {
    if (name == GL_FRONT_FACE) {
        gl->FrontFace(value);
    } else if (name == GL_DEPTH_FUNC) {
        gl->DepthFunc(value);
    } else if (name == GL_PROVOKING_VERTEX) {
        gl->ProvokingVertex(value);
    } else if (name == GL_CLAMP_READ_COLOR || name == CLAMP_FRAGMENT_COLOR) {
        gl->ClampColor(name, value);
    } else if (name == QUERY_BUFFER_BINDING) {
        gl->BindBuffer(QUERY_BUFFER, value);
    } else {
        gl->Hint(name, value);
    }
}

static void keep_settings(const gpu_context *gpu, gpu_saved_state *host) {
    const GladGLContext *gl = &gpu->gl;
    for (GLuint i = 0; i < (GLuint)host->viewport_count; i++) {
        gl->GetFloati_v(GL_VIEWPORT, i, host->viewports[i].box);
        gl->GetDoublei_v(GL_DEPTH_RANGE, i, host->viewports[i].depths);
        host->viewports[i].scissors = gl->IsEnabledi(GL_SCISSOR_TEST, i);
    }
    for (size_t i = 0; i < SILT_COUNT(switches); i++) {
        if (has(gpu, &switches[i])) {
            host->switches[i] = gl->IsEnabled(switches[i].name);
            (switches[i].wanted ? gl->Enable : gl->Disable)(switches[i].name);
        }
    }
    for (size_t i = 0; i < SILT_COUNT(modes); i++) {
        if (has(gpu, &modes[i])) {
            gl->GetIntegerv(modes[i].name, &host->modes[i]);
            set_mode(gl, modes[i].name, modes[i].wanted);
        }
    }
    gl->GetFloatv(GL_LINE_WIDTH, &host->line_width);
    gl->LineWidth(1);
    for (size_t i = 0; i < (gpu->es ? FIRST_DESKTOP_STORE : SILT_COUNT(stores)); i++) {
        gl->GetIntegerv(stores[i], &host->stores[i]);
        gl->PixelStorei(stores[i], i < 2 ? 4 : 0);
    }
    gl->GetIntegerv(GL_VIEWPORT, host->viewport);
    gl->GetIntegerv(GL_DEPTH_WRITEMASK, &host->depth_mask);
    gl->GetFloatv(GL_COLOR_CLEAR_VALUE, host->clear_color);
    gl->GetFloatv(GL_DEPTH_CLEAR_VALUE, &host->clear_depth);
    gl->GetFloatv(GL_DEPTH_RANGE, host->depth_range);
    set_depths(gpu, 1, 0, 1);
    if (!gpu->es) {
        gl->GetIntegerv(GL_POLYGON_MODE, host->polygon_mode);
        gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
    if (gl->ARB_clip_control) {
        gl->GetIntegerv(GL_CLIP_ORIGIN, &host->clip_origin);
        gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &host->clip_depth);
        gl->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    }
}

static void restore_settings(const gpu_context *gpu, const gpu_saved_state *host) {
    const GladGLContext *gl = &gpu->gl;
    for (size_t i = 0; i < SILT_COUNT(switches); i++) {
        if (has(gpu, &switches[i])) {
            (host->switches[i] ? gl->Enable : gl->Disable)(switches[i].name);
        }
    }
    for (size_t i = 0; i < SILT_COUNT(modes); i++) {
        if (has(gpu, &modes[i])) {
            set_mode(gl, modes[i].name, (GLenum)host->modes[i]);
        }
    }
    for (size_t i = 0; i < (gpu->es ? FIRST_DESKTOP_STORE : SILT_COUNT(stores)); i++) {
        gl->PixelStorei(stores[i], host->stores[i]);
    }
    const GLfloat *color = host->clear_color;
    gl->Viewport(host->viewport[0], host->viewport[1], host->viewport[2], host->viewport[3]);
    gl->LineWidth(host->line_width);
    gl->DepthMask(host->depth_mask != 0);
    gl->ClearColor(color[0], color[1], color[2], color[3]);
    set_depths(gpu, host->clear_depth, host->depth_range[0], host->depth_range[1]);
    for (GLuint i = 0; i < (GLuint)host->viewport_count; i++) {
        gl->ViewportIndexedfv(i, host->viewports[i].box);
        gl->DepthRangeArrayv(i, 1, host->viewports[i].depths);
        (host->viewports[i].scissors ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, i);
    }
    if (host->compatibility) {
        gl->PolygonMode(GL_FRONT, (GLenum)host->polygon_mode[0]);
        gl->PolygonMode(GL_BACK, (GLenum)host->polygon_mode[1]);
    } else if (!gpu->es) {
        gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)host->polygon_mode[0]);
    }
    if (gl->ARB_clip_control) {
        gl->ClipControl((GLenum)host->clip_origin, (GLenum)host->clip_depth);
    }
}

static gpu_saved_state *create(const gpu_context *gpu) {
    gpu_saved_state *host = allocate(gpu->errors, 1, sizeof *host);
    if (host && !gpu->es) {
        GLint major = 0, minor = 0, profile = 0;
        gpu->gl.GetIntegerv(GL_MAJOR_VERSION, &major);
        gpu->gl.GetIntegerv(GL_MINOR_VERSION, &minor);
        gpu->gl.GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
        host->version = 10 * major + minor;
        host->compatibility = profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    }
    if (host && gpu->gl.VERSION_4_1) {
        gpu->gl.GetIntegerv(GL_MAX_VIEWPORTS, &host->viewport_count);
        host->viewport_count = (GLint)gpu_min((uint32_t)host->viewport_count, MAX_VIEWPORTS);
    }
    return host;
}

void gpu_save_state(gpu_context *gpu) {
    // The host's own errors would be taken for silt's. A lost context gives them without end.
    for (int left = 8; left > 0 && gpu->gl.GetError() != GL_NO_ERROR;) {
        left--;
    }
    gpu->host = gpu->host ? gpu->host : create(gpu);
    if (gpu->host) {
        keep_bindings(gpu, gpu->host);
        keep_blending(gpu, gpu->host);
        keep_settings(gpu, gpu->host);
    }
}

void gpu_restore_state(gpu_context *gpu) {
    if (gpu->host) {
        restore_bindings(gpu, gpu->host);
        restore_blending(gpu, gpu->host);
        restore_settings(gpu, gpu->host);
    }
}
