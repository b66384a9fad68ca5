// silt inside another program's GL context.
#include "tests/support/command.h"
#include "tests/support/pixels.h"
#include "tests/support/spy.h"

#include <glad/egl.h>

static int waits;

static void *GLAD_API_PTR map_buffer(GLenum bound, GLintptr at, GLsizeiptr size,
                                     GLbitfield access) {
    waits++;
    return GL(MAPBUFFERRANGE, MapBufferRange)(bound, at, size, access);
}

static void GLAD_API_PTR read_buffer(GLenum bound, GLintptr at, GLsizeiptr size, void *data) {
    waits++;
    GL(GETBUFFERSUBDATA, GetBufferSubData)(bound, at, size, data);
}

static void GLAD_API_PTR read_pixels(GLint x, GLint y, GLsizei w, GLsizei h, GLenum format,
                                     GLenum type, void *data) {
    waits += data != NULL;
    GL(READPIXELS, ReadPixels)(x, y, w, h, format, type, data);
}

static void count_waits(void) {
    static const spy spies[] = {SPY(MapBufferRange, map_buffer), SPY(GetBufferSubData, read_buffer),
                                SPY(ReadPixels, read_pixels)};
    borrow(spies, SILT_COUNT(spies));
}

// Settings that would each spoil silt's work if they were left on.
static void be_awkward(void) {
    GLuint names[4];
    GL(GENBUFFERS, GenBuffers)(1, &names[0]);
    GL(GENTEXTURES, GenTextures)(1, &names[1]);
    GL(GENSAMPLERS, GenSamplers)(1, &names[2]);
    GL(GENVERTEXARRAYS, GenVertexArrays)(1, &names[3]);
    GL(BINDVERTEXARRAY, BindVertexArray)(names[3]);
    static const GLenum bound[] = {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER,
                                   GL_PIXEL_UNPACK_BUFFER, GL_COPY_WRITE_BUFFER};
    for (size_t i = 0; i < SILT_COUNT(bound); i++) {
        GL(BINDBUFFER, BindBuffer)(bound[i], names[0]);
    }
    GL(BUFFERDATA, BufferData)(GL_ARRAY_BUFFER, 1024, NULL, GL_STATIC_DRAW);
    GL(BINDBUFFERRANGE, BindBufferRange)(GL_UNIFORM_BUFFER, 0, names[0], 256, 64);
    for (GLuint unit = 0; unit < 3; unit++) {
        GL(ACTIVETEXTURE, ActiveTexture)(GL_TEXTURE0 + unit);
        GL(BINDTEXTURE, BindTexture)(GL_TEXTURE_2D, names[1]);
        GL(BINDSAMPLER, BindSampler)(unit, names[2]);
    }
    static const GLenum on[] = {GL_BLEND,     GL_DEPTH_TEST,         GL_SCISSOR_TEST,
                                GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_DITHER};
    for (size_t i = 0; i < SILT_COUNT(on); i++) {
        GL(ENABLE, Enable)(on[i]);
    }
    GL(VIEWPORT, Viewport)(1, 2, 3, 4);
    GL(COLORMASK, ColorMask)(1, 0, 0, 1);
    GL(BLENDFUNCSEPARATE, BlendFuncSeparate)(GL_DST_COLOR, GL_ZERO, GL_ZERO, GL_SRC_ALPHA);
    GL(BLENDEQUATION, BlendEquation)(GL_MAX);
    GL(DEPTHFUNC, DepthFunc)(GL_GREATER);
    GL(DEPTHMASK, DepthMask)(0);
    GL(CLEARCOLOR, ClearColor)(1, 0, 1, 1);
    GL(PIXELSTOREI, PixelStorei)(GL_UNPACK_ROW_LENGTH, 7);
    GL(PIXELSTOREI, PixelStorei)(GL_PACK_SKIP_ROWS, 3);
    GL(FRONTFACE, FrontFace)(GL_CW);
    GL(HINT, Hint)(GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_NICEST);
    if (fx.target == TARGET_COMPUTE) {
        GL(VIEWPORTINDEXEDF, ViewportIndexedf)(1, 5, 6, 7, 8);
        GL(DISABLEI, Disablei)(GL_SCISSOR_TEST, 1);
        GL(BINDIMAGETEXTURE, BindImageTexture)
        (1, names[1], 2, GL_FALSE, 0, GL_WRITE_ONLY, GL_RG16F);
    }
    if (fx.target != TARGET_ES30) {
        GL(CLAMPCOLOR, ClampColor)(GL_CLAMP_READ_COLOR, GL_TRUE);
        GL(PROVOKINGVERTEX, ProvokingVertex)(GL_FIRST_VERTEX_CONVENTION);
        GL(POLYGONMODE, PolygonMode)(GL_FRONT_AND_BACK, GL_LINE);
        GL(CLEARDEPTH, ClearDepth)(0);
        GL(DISABLEI, Disablei)(GL_BLEND, 0);
    }
}

// Asks for every piece of state there is, by number. Those that this context lacks stay 0.
static GLint (*all_state(void))[4] {
    GLint(*values)[4] = test_alloc(0x10000 + 64, sizeof *values);
    GL(DISABLE, Disable)(GL_DEBUG_OUTPUT);
    for (GLenum name = 0; name < 0x9400; name++) {
        GLint room[512] = {0};
        if (name != GL_TIMESTAMP && (name < 0x9040 || name > 0x9050)) { // nor the free memory
            GL(GETINTEGERV, GetIntegerv)(name, room);
        }
        memcpy(values[name], room, sizeof *values);
    }
    GL(GETINTEGERI_V, GetIntegeri_v)(GL_UNIFORM_BUFFER_START, 0, values[0x10000]);
    GL(GETINTEGERI_V, GetIntegeri_v)(GL_VIEWPORT, 1, values[0x10003]);
    for (GLuint unit = 0; unit < 8; unit++) {
        GLint *image = values[0x10008 + unit];
        GL(GETINTEGERI_V, GetIntegeri_v)(GL_IMAGE_BINDING_NAME, unit, &image[0]);
        GL(GETINTEGERI_V, GetIntegeri_v)(GL_IMAGE_BINDING_LEVEL, unit, &image[1]);
        GL(GETINTEGERI_V, GetIntegeri_v)(GL_IMAGE_BINDING_ACCESS, unit, &image[2]);
        GL(GETINTEGERI_V, GetIntegeri_v)(GL_IMAGE_BINDING_FORMAT, unit, &image[3]);
    }
    values[0x10004][0] = GL(ISENABLEDI, IsEnabledi)(GL_SCISSOR_TEST, 1);
    GL(ACTIVETEXTURE, ActiveTexture)(GL_TEXTURE0);
    GL(GETINTEGERV, GetIntegerv)(GL_TEXTURE_BINDING_2D, values[0x10001]);
    GL(GETINTEGERV, GetIntegerv)(GL_SAMPLER_BINDING, values[0x10002]);
    GL(ACTIVETEXTURE, ActiveTexture)((GLenum)values[GL_ACTIVE_TEXTURE][0]);
    GL(ENABLE, Enable)(GL_DEBUG_OUTPUT);
    return values; // with an error pending, which is not silt's
}

static const uint8_t *play_and_draw(void) {
    load_scene(
        "floor: true\ncolliders: [{shape: box, size: [0.2, 0.2, 0.2], position: [0.5, 0.1, 0.5]},"
        "{shape: sphere, radius: 1, scale: [1, 1.1, 1], position: [0.5, 0.5, 0.5], container: "
        "true}]\ngroups:\n"
        "  a: {solver: template, radius: 0.05, style: {draw: points}, sources: [{fill: box, "
        "count: 50}]}");
    step(2, 0.001);
    view = silt_view_defaults();
    view.width = view.height = 32;
    uint8_t *pixels = test_alloc((size_t)32 * 32, 4);
    silt_canvas *canvas = silt_canvas_create(fx.device, 32, 32, &fx.error);
    OK(silt_canvas_draw(canvas, fx.world, &view, &fx.error) &&
       silt_canvas_take(canvas, pixels, &fx.error));
    silt_canvas_destroy(canvas);
    REQUIRE(read_particles().count > 40);
    return pixels;
}

static void require_indifference(void (*disturb)(void)) {
    silt_registry_destroy(fx.registry);
    fx.registry = silt_registry_create((const char *[]){build_path("plugins")}, 1, &fx.error);
    borrow(NULL, 0);
    const uint8_t *undisturbed = play_and_draw();
    disturb();
    GLint(*before)[4] = all_state();
    REQUIRE(memcmp(undisturbed, play_and_draw(), (size_t)32 * 32 * 4) == 0);
    GLint(*after)[4] = all_state();
    for (int name = 0; name < 0x10000 + 64; name++) {
        CHECK(memcmp(before[name], after[name], sizeof *before) == 0, "state 0x%x changed", name);
    }
    give_back();
}

GPU_TEST(embedding, the_hosts_state_neither_changes_nor_matters) {
    require_indifference(be_awkward);
}

// Under the minimum limits, llvmpipe draws with compute shaders.
TEST(embedding, nor_do_its_image_units) {
    fx.device_flags = SILT_DEVICE_MINIMUM_LIMITS;
    require_indifference(be_awkward);
}

static void be_old_fashioned(void) {
    enum { ALPHA_TEST = 0x0BC0, CLAMP_FRAGMENT_COLOR = 0x891B };
    ((void (*)(GLenum, GLfloat))real_gl("glAlphaFunc"))(GL_NEVER, 0);
    GL(ENABLE, Enable)(ALPHA_TEST);
    GL(CLAMPCOLOR, ClampColor)(CLAMP_FRAGMENT_COLOR, GL_TRUE);
    GL(POLYGONMODE, PolygonMode)(GL_BACK, GL_POINT);
}

TEST(embedding, nor_does_that_of_a_compatibility_profile) {
    test_device();
    void *display = ((PFNEGLGETCURRENTDISPLAYPROC)real_gl("eglGetCurrentDisplay"))();
    void *context =
        ((PFNEGLCREATECONTEXTPROC)real_gl("eglCreateContext"))(display, NULL, NULL, NULL);
    REQUIRE(((PFNEGLMAKECURRENTPROC)real_gl("eglMakeCurrent"))(display, NULL, NULL, context));
    fx.target = TARGET_FRAGMENT;
    require_indifference(be_old_fashioned);
    ((PFNEGLDESTROYCONTEXTPROC)real_gl("eglDestroyContext"))(display, context);
}

// The host's picture is green, and is 1 m behind the origin on the left and 1 m before it on the
// right.
static picture draw_over_host(void) {
    GLuint framebuffer = 0;
    GLuint layers[2];
    GL(GENFRAMEBUFFERS, GenFramebuffers)(1, &framebuffer);
    GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(GENRENDERBUFFERS, GenRenderbuffers)(2, layers);
    GL(ENABLE, Enable)(GL_SCISSOR_TEST);
    for (int k = 0; k < 2; k++) {
        GL(BINDRENDERBUFFER, BindRenderbuffer)(GL_RENDERBUFFER, layers[k]);
        GL(RENDERBUFFERSTORAGE, RenderbufferStorage)
        (GL_RENDERBUFFER, k ? GL_DEPTH_COMPONENT24 : GL_RGBA8, WIDTH, HEIGHT);
        GL(FRAMEBUFFERRENDERBUFFER, FramebufferRenderbuffer)
        (GL_FRAMEBUFFER, k ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
         layers[k]);
    }
    for (int k = 0; k < 2; k++) {
        float distance = k ? 4 : 6;
        float depth = (1 - view.near_plane / distance) / (1 - view.near_plane / view.far_plane);
        GL(SCISSOR, Scissor)(k * WIDTH / 2, 0, WIDTH / 2, HEIGHT);
        GL(CLEARBUFFERFV, ClearBufferfv)(GL_COLOR, 0, (const float[]){0, 1, 0, 1});
        GL(CLEARBUFFERFV, ClearBufferfv)(GL_DEPTH, 0, &depth);
    }
    OK(silt_world_draw(fx.world, &view, framebuffer, &fx.error));
    uint8_t *pixels = test_alloc(PIXELS, 4);
    GL(READPIXELS, ReadPixels)(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return (picture)pixels; // bottom row first
}

GPU_TEST(embedding, an_overlay_meets_the_hosts_depth_and_its_water_shows_what_is_behind) {
    borrow(NULL, 0);
    open_scene(3);
    view.overlay = true;
    add_particles(2, (const float[]){-1.5F, 1, 0, 1.5F, 1, 0}, NULL, 0.5F);
    silt_style style = plain(SILT_DRAW_QUADS, 1, 0, 0);
    OK(silt_group_set_style(fx.group, &style, &fx.error));
    picture seen = draw_over_host();
    REQUIRE(seen[70][70][0] > 100 && seen[70][70][1] < 60 && seen[70][130][0] == 0 &&
            seen[30][70][1] == 255);

    view.up[1] = -1; // the right one is now on the left, and low
    seen = draw_over_host();
    REQUIRE(seen[30][70][0] > 100 && seen[70][70][0] == 0);

    int green[2];
    style.draw = SILT_DRAW_SURFACE;
    for (int k = 0; k < 2; k++) {
        style.clarity = k ? 0.05F : 50;
        OK(silt_group_set_style(fx.group, &style, &fx.error));
        green[k] = draw_over_host()[30][70][1];
    }
    CHECK(green[0] > 200, "%d through clear water", green[0]);
    view.overlay = false;
    NEAR(green[1], draw(NULL)[69][70][1], 3); // dark water is as it is on black
    view.overlay = true;

    view.fit = true;
    REFUSED(silt_view_check(&view, 3, &fx.error), SILT_ERROR_INPUT, "turn `fit` off");
    give_back();
}

TEST(embedding, worlds_on_two_devices_run_by_turns_as_they_do_alone) {
    const char *scene = "dimensions: 2\ngroups: {a: {solver: elastic, sources: [{fill: box, count: "
                        "500, speed: 2}]}}";
    load_scene(scene);
    step(3, 0.01);
    particles alone = read_particles();
    load_scene(scene);
    fixture first = fx;
    fx.device = NULL;
    fx.world = NULL;
    load_scene(scene);
    for (int frame = 0; frame < 3; frame++) {
        OK(silt_world_step(first.world, 0.01, &fx.error));
        step(1, 0.01);
    }
    for (int k = 0; k < 2; k++) {
        REQUIRE(memcmp((const char *)alone.x, (const char *)read_particles().x,
                       500 * sizeof *alone.x) == 0);
        if (k == 0) {
            use_backend(SILT_BACKEND_COMPUTE);
            fx = first;
        }
    }
}

GPU_TEST(embedding, particles_come_and_go_and_can_be_read_where_they_lie) {
    borrow(NULL, 0);
    load_scene("gravity: [0, 0, 0]\ngroups: {a: {solver: elastic, sources: [{fill: box, count: "
               "1500, speed: 1}]}}");
    step(1, 0.01);
    OK(silt_group_remove(fx.group, (const uint32_t[]){1499, 0, 700, 700, 9999}, 5, &fx.error));
    add_particles(1, (const float[]){0.5F, 0.5F, 0.5F}, NULL, 0.02F);
    particles p = read_particles();
    REQUIRE(p.count == 1498 && p.id[0] == 1 && p.id[699] == 701 && p.id[1497] == 1500);

    const silt_array *array = silt_group_get_array(fx.group, "position", &fx.error);
    REQUIRE(array && array->slots >= 1498 && array->stride == 4 && array->words == 3 &&
            !array->integer);
    float(*places)[4] = test_alloc(2048, sizeof *places);
    if (array->buffer) {
        GL(BINDBUFFER, BindBuffer)(GL_ARRAY_BUFFER, array->buffer);
        GL(GETBUFFERSUBDATA, GetBufferSubData)
        (GL_ARRAY_BUFFER, 0, (GLsizeiptr)(array->slots * sizeof *places), places);
    } else {
        GLuint framebuffer = 0;
        GL(GENFRAMEBUFFERS, GenFramebuffers)(1, &framebuffer);
        GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
        GL(FRAMEBUFFERTEXTURE2D, FramebufferTexture2D)
        (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, array->texture, 0);
        GL(READPIXELS, ReadPixels)(0, 0, (GLsizei)array->row_length, 2, GL_RGBA, GL_FLOAT, places);
    }
    double difference = 0;
    for (uint32_t i = 0; i < array->slots; i++) {
        difference += (places[i][3] < 0 ? 0.0 : places[i][1]) - (i < p.count ? p.x[i][1] : 0.0);
    }
    NEAR(difference, 0, 1e-9);
    REFUSED(silt_group_get_array(fx.group, "colour", &fx.error), SILT_ERROR_INPUT,
            "no field 'colour'");
    add_particles(3000, test_alloc(3000, 12), NULL, 0.01F); // which frees the array that is bound
    REQUIRE(GL(GETERROR, GetError)() == GL_NO_ERROR && stats().count == 4498);
    give_back();
}

// Drops die on the floor, not at all, on a measured box, and too gently to count.
GPU_TEST(embedding, hits_impulses_and_particles_are_read_without_waiting) {
    count_waits();
    write_scratch("p.csv", "x,y,z,vy,mass\n0.8,0.06,0.5,-2,1\n0.8,0.9,0.5,0,1\n0.2,0.26,0.5,-3,"
                           "2\n0.6,0.011,0.5,-0.1,1\n");
    load_scene("gravity: [0, 0, 0]\ncolliders: [{shape: box, size: [0.2, 0.2, 0.2], position: "
               "[0.25, 0.1, 0.5], measure: true}]\n"
               "groups: {a: {solver: vfx, params: {on_hit: die}, sources: [{file: p.csv}]}}");
    REFUSED(silt_snapshot_begin(fx.group, "hits", &fx.error), SILT_ERROR_INPUT,
            "silt_group_watch_hits");
    OK(silt_group_watch_hits(fx.group, 0.5F, &fx.error));
    waits = 0;
    step(1, 0.05);
    silt_snapshot *news = silt_snapshot_begin(fx.group, "position hits", &fx.error);
    OK(news);
    while (!silt_snapshot_is_ready(news) || !silt_world_is_ready(fx.world)) {
        REQUIRE(silt_snapshot_count(news) == 0);
    }
    REQUIRE(waits == 0);
    const silt_collider_state *box = silt_collider_get_state(silt_world_collider(fx.world, 0));
    NEAR(box->impulse[1], -6, 1e-5);
    NEAR(box->angular_impulse[2], 0.3, 1e-5);

    step(1, 0.05);
    OK(silt_snapshot_finish(news, &fx.error));
    REQUIRE(silt_snapshot_count(news) == 1 && !silt_snapshot_field(news, "velocity") &&
            !silt_snapshot_hit(news, 2));
    NEAR(((const float *)silt_snapshot_field(news, "position"))[1], 0.9, 1e-6);
    for (uint32_t k = 0; k < 2; k++) {
        const silt_hit *hit = silt_snapshot_hit(news, k);
        REQUIRE(hit && hit->id == 2 * k && hit->collider == k && hit->normal[1] == 1 &&
                hit->normal[0] == 0);
        NEAR(hit->position[0], 0.8 - 0.6 * k, 1e-5);
        NEAR(hit->position[1], 0.2 * k, 1e-4);
        NEAR(hit->speed, 2 + k, 1e-5);
    }
    silt_snapshot_destroy(news);
    REQUIRE(!silt_snapshot_hit(read_particles().snapshot, 0));
    NEAR(silt_collider_get_state(silt_world_collider(fx.world, 0))->impulse[1], 0, 0);
    give_back();
}

// A lone particle meets the floor at sqrt(2 g h), whatever its solver.
TEST(embedding, every_solver_tells_of_its_hits) {
    static const char *const solvers[] = {"elastic", "pbd", "sph", "verlet"};
    for (size_t i = 0; i < SILT_COUNT(solvers); i++) {
        write_scratch("p.csv", i == 3 ? "x,y,leaf\n0.5,0.21,1\n" : "x,y\n0.5,0.21\n");
        load_scene(test_format(
            "dimensions: 2\ngroups: {a: {solver: %s, params: {%s}, sources: [{file: p.csv}]}}",
            solvers[i], i == 3 ? "damping: 0" : ""));
        OK(silt_group_watch_hits(fx.group, 0, &fx.error));
        step(1, 0.25);
        const silt_hit *hit = silt_snapshot_hit(read_particles().snapshot, 0);
        CHECK(hit && fabs(hit->speed - 1.98) < 0.15 && fabsf(hit->position[1]) < 1e-3F, "%s: %g",
              solvers[i], hit ? hit->speed : 0);
    }
}

TEST(embedding, the_example_programs_run) {
    RUN(0, build_path("embed/headless"), "2");
    REQUIRE(exists("frames/rain_0001.png") &&
            !same_files("frames/rain_0000.png", "frames/rain_0001.png"));
    excuse_mesas_leaks();
    RUN(0, "xvfb-run", "-a", build_path("embed/window"), "3");
    CONTAINS(output, "done");
}
