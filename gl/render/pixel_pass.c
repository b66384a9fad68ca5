#include "pixel_pass.h"

#include "gl/device/profile.h"

#include "shaders/render/blank.glsl.h"
#include "shaders/render/camera.glsl.h"
#include "shaders/render/copy_depth.glsl.h"
#include "shaders/render/pixel_pass.glsl.h"
#include "shaders/render/targets.glsl.h"

enum { GROUP_WIDTH = 16, GROUP_HEIGHT = 8 };

_Static_assert(GPU_MAX_COLORS + 1 <= GPU_IMAGE_UNITS, "a host's image units would not be restored");

static int color_count(const gpu_targets *targets) {
    int count = 0;
    while (count < GPU_MAX_COLORS && targets->colors[count]) {
        count++;
    }
    return count;
}

static bool writes_depth(const gpu_targets *targets) {
    return targets->depth && targets->compositing <= GPU_NEAREST;
}

// A framebuffer of the caller's is the rasteriser's alone.
static gpu_drawer drawer_for(const gpu_picture *picture) {
    const gpu_targets *targets = &picture->targets;
    bool foreign = targets->colors[0] == GPU_IMAGE_OUTPUT &&
                   (!picture->output.texture || targets->compositing != GPU_REPLACE);
    return gpu_computes_pixels(picture->gpu) && !foreign ? GPU_COMPUTE : GPU_RASTERISER;
}

static void whole_rectangle(const gpu_picture *picture, const gpu_targets *targets, int whole[4]) {
    const gpu_camera *camera = gpu_targets_camera(picture, targets);
    bool output = targets->colors[0] == GPU_IMAGE_OUTPUT;
    whole[0] = whole[1] = 0;
    whole[2] = output ? picture->view.width : (int)camera->width;
    whole[3] = output ? picture->view.height : (int)camera->height;
}

// Compiling

void gpu_declare_camera(text *shader, int dimensions) {
    text_add(shader, "#define DIMENSIONS %d\n", dimensions);
    gpu_include(shader, &camera_glsl);
}

void gpu_declare_targets(text *shader, int dimensions, int colors, bool depth) {
    text_add(shader, "#define SILT_COLORS %d\n#define SILT_DEPTHS %d\n", colors, depth);
    gpu_declare_camera(shader, dimensions);
    gpu_include(shader, &targets_glsl);
}

void gpu_assign_units(const gpu_context *gpu, GLuint program, const gpu_ports *ports) {
    if (!program) {
        return;
    }
    gpu_assign_samplers(gpu, program, ports);
    gpu_assign_lights(gpu, program);
    for (int input = 0; input < GPU_PIXEL_INPUTS; input++) {
        char name[24];
        snprintf(name, sizeof name, "silt_input%d", input);
        gpu->gl.Uniform1i(gpu->gl.GetUniformLocation(program, name), GPU_FIRST_INPUT_UNIT + input);
    }
}

static GLuint compile(const gpu_picture *picture, const gpu_pixel_pass *pass,
                      const gpu_targets *targets, gpu_drawer drawer) {
    static const char *const compositings[] = {"REPLACE", "NEAREST", "OVER", "ADD_TO", "ERASE"};
    gpu_context *gpu = picture->gpu;
    text shader = {0};
    gpu_begin_shader(gpu, &shader);
    if (drawer == GPU_COMPUTE) {
        text_add(&shader, "#define SILT_COMPUTING\n#define SILT_%s\n",
                 compositings[targets->compositing]);
        text_add(&shader, "layout(local_size_x = %d, local_size_y = %d) in;\n", GROUP_WIDTH,
                 GROUP_HEIGHT);
    }
    if (pass->variant) {
        text_add(&shader, "#define SILT_%s\n", pass->variant);
    }
    gpu_declare_targets(&shader, picture->domain->dimensions, color_count(targets),
                        targets->depth != GPU_NO_IMAGE);
    if (pass->lit) {
        gpu_declare_features(picture, &shader);
        gpu_declare_lights(&shader);
    }
    if (pass->ports) {
        gpu_declare_samplers(gpu, &shader, pass->ports);
    }
    if (pass->declare) {
        pass->declare(&shader, pass->user);
    }
    gpu_include(&shader, pass->source);
    gpu_include(&shader, &pixel_pass_glsl);
    GLuint program = drawer == GPU_COMPUTE ? gpu_link_compute(gpu, pass->name, &shader)
                                           : gpu_link_draw(gpu, pass->name, NULL, &shader);
    text_free(&shader);
    gpu_assign_units(gpu, program, pass->ports ? pass->ports : &(gpu_ports){0});
    return program;
}

// The rasteriser composites by itself, so one program of its serves every way.
static GLuint program_for(const gpu_picture *picture, const gpu_pixel_pass *pass,
                          const gpu_targets *targets, gpu_drawer drawer) {
    GLuint *program = &pass->programs->at[drawer][color_count(targets)][targets->depth != 0]
                                         [drawer == GPU_COMPUTE ? targets->compositing : 0];
    *program = *program ? *program : compile(picture, pass, targets, drawer);
    return *program;
}

// The rasteriser

static void attach(gpu_picture *picture, const gpu_targets *targets) {
    const GladGLContext *gl = &picture->gpu->gl;
    gpu_after_draw(picture->gpu); // to the last targets
    gl->UseProgram(0); // NVIDIA checks its samplers even at a clear, and their textures change here
    if (targets->colors[0] == GPU_IMAGE_OUTPUT) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, picture->output.framebuffer);
        return;
    }
    GLenum drawn[GPU_MAX_COLORS];
    gl->BindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer);
    for (GLenum i = 0; i < GPU_MAX_COLORS; i++) {
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, GL_TEXTURE_2D,
                                 gpu_image_texture(picture, targets->colors[i], GPU_RASTERISER), 0);
        drawn[i] = targets->colors[i] ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
    }
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                             gpu_image_texture(picture, targets->depth, GPU_RASTERISER), 0);
    gl->DrawBuffers(GPU_MAX_COLORS, drawn);
    gl->ReadBuffer(drawn[0]);
}

static void ready_rasteriser(gpu_picture *picture, const gpu_targets *targets) {
    const GladGLContext *gl = &picture->gpu->gl;
    gpu_compositing compositing = targets->compositing;
    bool present = targets == &picture->targets;
    if (!present || !picture->attached) {
        attach(picture, targets);
    }
    picture->attached = present;
    int whole[4];
    whole_rectangle(picture, targets, whole);
    gl->Viewport(0, 0, whole[2], whole[3]);
    (targets->depth ? gl->Enable : gl->Disable)(GL_DEPTH_TEST);
    (compositing > GPU_NEAREST ? gl->Enable : gl->Disable)(GL_BLEND);
    gl->DepthFunc(compositing == GPU_REPLACE ? GL_ALWAYS : GL_LESS);
    gl->DepthMask(writes_depth(targets) || targets->depth == GPU_IMAGE_OUTPUT);
    gl->BlendFunc(compositing == GPU_ERASE ? GL_ZERO : GL_ONE,
                  compositing == GPU_ADD ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
}

static void clear_by_rasteriser(gpu_picture *picture, const gpu_targets *targets) {
    ready_rasteriser(picture, targets);
    if (gpu_ok(picture->gpu)) {
        picture->gpu->gl.UseProgram(0);
        picture->gpu->gl.ClearColor(0, 0, 0, 0);
        picture->gpu->gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    }
}

// Compute

static void bind_image_units(gpu_picture *picture, const gpu_targets *targets) {
    for (GLuint unit = 0; unit <= GPU_MAX_COLORS; unit++) {
        gpu_image image = unit == 0 ? targets->depth : targets->colors[unit - 1];
        if (image) {
            picture->gpu->gl.BindImageTexture(unit, gpu_image_texture(picture, image, GPU_COMPUTE),
                                              0, GL_FALSE, 0, GL_READ_WRITE,
                                              gpu_image_format(image, GPU_COMPUTE));
        }
    }
}

// Nearly every pass uses what the one before it drew, so no barrier is worth saving.
static void dispatch(gpu_context *gpu, const int rectangle[4]) {
    const GladGLContext *gl = &gpu->gl;
    gl->Uniform4i(0, rectangle[0], rectangle[1], rectangle[2], rectangle[3]);
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    gl->DispatchCompute(gpu_blocks((uint32_t)(rectangle[2] - rectangle[0]), GROUP_WIDTH),
                        gpu_blocks((uint32_t)(rectangle[3] - rectangle[1]), GROUP_HEIGHT), 1);
    gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
}

// Either

void gpu_bind_input(gpu_picture *picture, int input, gpu_image image) {
    const GladGLContext *gl = &picture->gpu->gl;
    gl->ActiveTexture(GL_TEXTURE0 + GPU_FIRST_INPUT_UNIT + (GLenum)input);
    gl->BindTexture(GL_TEXTURE_2D,
                    gpu_image_texture(picture, image, picture->images[image].holder));
}

static void run(gpu_picture *picture, const gpu_pixel_pass *pass, const gpu_targets *targets,
                gpu_drawer drawer) {
    gpu_context *gpu = picture->gpu;
    GLuint program = program_for(picture, pass, targets, drawer);
    (drawer == GPU_COMPUTE ? bind_image_units : ready_rasteriser)(picture, targets);
    for (int input = 0; input < GPU_PIXEL_INPUTS; input++) {
        if (pass->inputs[input]) {
            gpu_bind_input(picture, input, pass->inputs[input]);
        }
    }
    if (pass->lit) {
        gpu_bind_lights(picture);
    }
    if (!gpu_ok(gpu)) {
        return;
    }
    if (pass->ports) {
        gpu_bind_samplers(gpu, pass->ports, pass->arrays);
    }
    int whole[4];
    whole_rectangle(picture, targets, whole);
    const int *at = pass->rectangle ? pass->rectangle : whole;
    gpu->gl.UseProgram(program);
    if (drawer == GPU_COMPUTE) {
        dispatch(gpu, at);
    } else {
        gpu->gl.Viewport(at[0], at[1], at[2] - at[0], at[3] - at[1]);
        gpu->gl.DrawArrays(GL_TRIANGLES, 0, 3);
    }
    gpu->gl.UseProgram(0);
    gpu_profile_mark(gpu, pass->name);
}

// Brings the targets' depth to the texture of whichever is about to draw.
static void hand_depth_to(gpu_picture *picture, gpu_drawer drawer) {
    gpu_image image = picture->targets.depth;
    if (!gpu_is_depth(image)) {
        return;
    }
    gpu_image_state *state = &picture->images[image];
    const gpu_targets alone = {.depth = image};
    bool needed = state->holder != drawer && picture->targets.compositing != GPU_REPLACE;
    if (needed && state->blank && drawer == GPU_RASTERISER) {
        clear_by_rasteriser(picture, &alone);
    } else if (needed) {
        run(picture,
            &(gpu_pixel_pass){.name = "copy depths",
                              .programs = &picture->screens[GPU_SCREEN_COPY_DEPTH],
                              .source = &copy_depth_glsl,
                              .inputs = {image}},
            &alone, drawer);
    }
    state->holder = drawer;
    state->blank = false;
}

void gpu_pixel_pass_run(gpu_picture *picture, const gpu_pixel_pass *pass) {
    if (gpu_ok(picture->gpu)) {
        hand_depth_to(picture, drawer_for(picture));
        run(picture, pass, &picture->targets, drawer_for(picture));
    }
}

void gpu_bind_targets(gpu_picture *picture) {
    hand_depth_to(picture, GPU_RASTERISER);
    ready_rasteriser(picture, &picture->targets);
}

void gpu_clear_targets(gpu_picture *picture) {
    gpu_targets cleared = picture->targets;
    cleared.depth = writes_depth(&cleared) ? cleared.depth : GPU_NO_IMAGE;
    cleared.compositing = GPU_REPLACE;
    gpu_drawer drawer = drawer_for(picture);
    if (!gpu_ok(picture->gpu)) {
        return;
    }
    if (drawer == GPU_COMPUTE) {
        run(picture,
            &(gpu_pixel_pass){.name = "clear images",
                              .programs = &picture->screens[GPU_SCREEN_CLEAR],
                              .source = &blank_glsl},
            &cleared, drawer);
    } else {
        clear_by_rasteriser(picture, &picture->targets);
    }
    if (cleared.depth) {
        picture->images[cleared.depth].holder = drawer;
        picture->images[cleared.depth].blank = true;
    }
}
