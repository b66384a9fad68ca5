// llvmpipe ignores memory barriers, so a missing one cannot show in its results. These tests stand
// between silt and the driver instead. They ask the driver what each program uses, see for
// themselves which buffers a dispatch changed, and require the right barrier before each next use.
#include "tests/support/spy.h"

#include <stdlib.h>

enum { MAX_BUFFERS = 512, MAX_USED = 32 };

typedef struct ledger {
    GLbitfield owed[MAX_BUFFERS]; // the barrier bits not issued since a shader wrote the buffer
    bool read[MAX_BUFFERS];       // by a shader, since the last storage barrier
    GLbitfield owed_images[MAX_BUFFERS]; // the same for textures that were bound as images
    int hazards;
} ledger;

// The second is not told of barriers, to show that the audit would notice their lack.
static ledger ledgers[2];
static int uses;

static GLuint get(GLenum name) {
    GLint value = 0;
    GL(GETINTEGERV, GetIntegerv)(name, &value);
    return (GLuint)value;
}

static void use(GLuint buffer, GLbitfield barrier) {
    REQUIRE(buffer < MAX_BUFFERS);
    uses++;
    for (ledger *seen = ledgers; seen < ledgers + SILT_COUNT(ledgers); seen++) {
        seen->hazards += (seen->owed[buffer] & barrier) != 0;
    }
}

static void note_shader_access(GLuint buffer, bool wrote) {
    for (ledger *seen = ledgers; seen < ledgers + SILT_COUNT(ledgers); seen++) {
        if (wrote) {
            seen->hazards += seen->read[buffer];
            seen->owed[buffer] = GL_ALL_BARRIER_BITS;
        }
        seen->read[buffer] = true;
    }
}

static void use_image(GLuint texture, GLbitfield barrier) {
    REQUIRE(texture < MAX_BUFFERS);
    for (ledger *seen = ledgers; seen < ledgers + SILT_COUNT(ledgers); seen++) {
        seen->hazards += (seen->owed_images[texture] & barrier) != 0;
        if (barrier == GL_SHADER_IMAGE_ACCESS_BARRIER_BIT) {
            seen->owed_images[texture] = GL_ALL_BARRIER_BITS;
        }
    }
}

static GLint resource(GLenum interface, GLint index, GLenum property) {
    GLint value = 0;
    GL(GETPROGRAMRESOURCEIV, GetProgramResourceiv)
    (get(GL_CURRENT_PROGRAM), interface, (GLuint)index, 1, &property, 1, NULL, &value);
    return value;
}

static GLint resource_count(GLenum interface) {
    GLint count = 0;
    GL(GETPROGRAMINTERFACEIV, GetProgramInterfaceiv)
    (get(GL_CURRENT_PROGRAM), interface, GL_ACTIVE_RESOURCES, &count);
    return count;
}

static void use_textures(void) {
    for (GLint i = 0, count = resource_count(GL_UNIFORM); i < count; i++) {
        GLint type = resource(GL_UNIFORM, i, GL_TYPE);
        bool of_buffer = type == GL_SAMPLER_BUFFER || type == GL_UNSIGNED_INT_SAMPLER_BUFFER;
        GLint unit = 0;
        if (of_buffer || type == GL_SAMPLER_2D || type == GL_IMAGE_2D) {
            GL(GETUNIFORMIV, GetUniformiv)
            (get(GL_CURRENT_PROGRAM), resource(GL_UNIFORM, i, GL_LOCATION), &unit);
            GL(ACTIVETEXTURE, ActiveTexture)(GL_TEXTURE0 + (GLenum)unit);
        }
        if (type == GL_SAMPLER_2D) {
            use_image(get(GL_TEXTURE_BINDING_2D), GL_TEXTURE_FETCH_BARRIER_BIT);
        } else if (type == GL_IMAGE_2D) {
            GLint texture = 0;
            GL(GETINTEGERI_V, GetIntegeri_v)(GL_IMAGE_BINDING_NAME, (GLuint)unit, &texture);
            use_image((GLuint)texture, GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
        } else if (of_buffer) {
            GLint buffer = 0;
            GL(GETTEXLEVELPARAMETERIV, GetTexLevelParameteriv)
            (GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING, &buffer);
            use((GLuint)buffer, GL_TEXTURE_FETCH_BARRIER_BIT);
            note_shader_access((GLuint)buffer, false);
        }
    }
}

static uint64_t checksum(GLuint buffer) {
    GLint size = 0;
    GL(MEMORYBARRIER, MemoryBarrier)(GL_ALL_BARRIER_BITS);
    GL(BINDBUFFER, BindBuffer)(GL_ARRAY_BUFFER, buffer);
    GL(GETBUFFERPARAMETERIV, GetBufferParameteriv)(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
    uint32_t *words = malloc((size_t)size);
    REQUIRE(words);
    GL(GETBUFFERSUBDATA, GetBufferSubData)(GL_ARRAY_BUFFER, 0, size, words);
    uint64_t sum = 0;
    for (GLint i = 0; i < size / 4; i++) {
        sum = sum * 0x100000001b3U + words[i];
    }
    free(words);
    return sum;
}

// With no `groups`, they are at this offset in the indirect buffer.
static void dispatch(const GLuint *groups, GLintptr offset) {
    GLint buffers[MAX_USED] = {0};
    uint64_t before[MAX_USED] = {0};
    GLint count = resource_count(GL_SHADER_STORAGE_BLOCK);
    REQUIRE(count <= MAX_USED);
    use_textures();
    for (GLint i = 0; i < count; i++) {
        GL(GETINTEGERI_V, GetIntegeri_v)
        (GL_SHADER_STORAGE_BUFFER_BINDING,
         (GLuint)resource(GL_SHADER_STORAGE_BLOCK, i, GL_BUFFER_BINDING), &buffers[i]);
        use((GLuint)buffers[i], GL_SHADER_STORAGE_BARRIER_BIT);
        before[i] = checksum((GLuint)buffers[i]);
    }
    if (groups) {
        GL(DISPATCHCOMPUTE, DispatchCompute)(groups[0], groups[1], groups[2]);
    } else {
        use(get(GL_DISPATCH_INDIRECT_BUFFER_BINDING), GL_COMMAND_BARRIER_BIT);
        GL(DISPATCHCOMPUTEINDIRECT, DispatchComputeIndirect)(offset);
    }
    for (GLint i = 0; i < count; i++) {
        note_shader_access((GLuint)buffers[i], checksum((GLuint)buffers[i]) != before[i]);
    }
}

static void GLAD_API_PTR dispatch_compute(GLuint x, GLuint y, GLuint z) {
    dispatch((const GLuint[]){x, y, z}, 0);
}

static void GLAD_API_PTR dispatch_indirect(GLintptr offset) {
    dispatch(NULL, offset);
}

static void GLAD_API_PTR memory_barrier(GLbitfield bits) {
    for (int buffer = 0; buffer < MAX_BUFFERS; buffer++) {
        ledgers[0].owed[buffer] &= ~bits;
        ledgers[0].owed_images[buffer] &= ~bits;
        ledgers[0].read[buffer] &= !(bits & GL_SHADER_STORAGE_BARRIER_BIT);
    }
    GL(MEMORYBARRIER, MemoryBarrier)(bits);
}

static void GLAD_API_PTR draw_instanced(GLenum mode, GLsizei count, GLenum type,
                                        const void *indices, GLsizei instances) {
    use_textures();
    GL(DRAWELEMENTSINSTANCED, DrawElementsInstanced)(mode, count, type, indices, instances);
}

static void GLAD_API_PTR draw_arrays(GLenum mode, GLint first, GLsizei count) {
    use_textures();
    GL(DRAWARRAYS, DrawArrays)(mode, first, count);
}

static void GLAD_API_PTR attach(GLenum bound, GLenum point, GLenum kind, GLuint texture,
                                GLint level) {
    use_image(texture, GL_FRAMEBUFFER_BARRIER_BIT);
    GL(FRAMEBUFFERTEXTURE2D, FramebufferTexture2D)(bound, point, kind, texture, level);
}

static void GLAD_API_PTR clear_buffer(GLenum bound, GLenum inner, GLenum layout, GLenum type,
                                      const void *data) {
    use(get(GL_COPY_WRITE_BUFFER_BINDING), GL_BUFFER_UPDATE_BARRIER_BIT);
    GL(CLEARBUFFERDATA, ClearBufferData)(bound, inner, layout, type, data);
}

static void GLAD_API_PTR copy_buffer(GLenum from, GLenum to, GLintptr from_at, GLintptr to_at,
                                     GLsizeiptr size) {
    use(get(GL_COPY_READ_BUFFER_BINDING), GL_BUFFER_UPDATE_BARRIER_BIT);
    GL(COPYBUFFERSUBDATA, CopyBufferSubData)(from, to, from_at, to_at, size);
}

static void GLAD_API_PTR update_buffer(GLenum bound, GLintptr at, GLsizeiptr size,
                                       const void *data) {
    if (bound == GL_COPY_WRITE_BUFFER) {
        use(get(GL_COPY_WRITE_BUFFER_BINDING), GL_BUFFER_UPDATE_BARRIER_BIT);
    }
    GL(BUFFERSUBDATA, BufferSubData)(bound, at, size, data);
}

static void GLAD_API_PTR read_buffer(GLenum bound, GLintptr at, GLsizeiptr size, void *data) {
    use(get(GL_COPY_READ_BUFFER_BINDING), GL_BUFFER_UPDATE_BARRIER_BIT);
    GL(GETBUFFERSUBDATA, GetBufferSubData)(bound, at, size, data);
}

static void GLAD_API_PTR delete_buffers(GLsizei count, const GLuint *buffers) {
    for (GLsizei i = 0; i < count; i++) {
        for (ledger *seen = ledgers; seen < ledgers + SILT_COUNT(ledgers); seen++) {
            seen->owed[buffers[i] % MAX_BUFFERS] = 0;
            seen->read[buffers[i] % MAX_BUFFERS] = false;
        }
    }
    GL(DELETEBUFFERS, DeleteBuffers)(count, buffers);
}

static void audit(uint32_t flags) {
    static const spy spies[] = {SPY(DispatchCompute, dispatch_compute),
                                SPY(MemoryBarrier, memory_barrier),
                                SPY(DrawElementsInstanced, draw_instanced),
                                SPY(DrawArrays, draw_arrays),
                                SPY(ClearBufferData, clear_buffer),
                                SPY(CopyBufferSubData, copy_buffer),
                                SPY(BufferSubData, update_buffer),
                                SPY(GetBufferSubData, read_buffer),
                                SPY(DispatchComputeIndirect, dispatch_indirect),
                                SPY(DeleteBuffers, delete_buffers),
                                SPY(FramebufferTexture2D, attach)};
    skip_optimiser();
    fx.device_flags = flags | SILT_DEVICE_KEEP_LISTS;
    borrow(spies, SILT_COUNT(spies));
    // Groups e and f keep lists. With the fewest texture units, only f has enough to spare.
    load_scene(
        "groups: {a: {solver: elastic, radius: 0.04, params: {rounds: 2}, style: {color: "
        "speed}, sources: [{fill: box, count: 1000, velocity_spread: 2}]}, "
        "b: {solver: vfx, touches: a, sources: [{emit: point, rate: 3000, speed: 3}]}, "
        "c: {solver: vfx, sources: [{emit: point, rate: 3000, speed: 9, lifetime: 0.02}], "
        "radius: 0.002, style: {draw: foam}}, "
        "e: {solver: pbd, radius: 0.02, params: {substeps: 8}, sources: [{fill: box, count: "
        "2300}]}, "
        "f: {solver: elastic, radius: 0.02, params: {rounds: 2, substeps: 8}, sources: [{fill: "
        "box, count: 2300}]}, "
        "d: {solver: vfx, sources: [{fill: box, min: [0, 0.9, 0], count: 24000}], radius: 0.001, "
        "style: {draw: surface}}}\n"
        "colliders: [{shape: sphere, radius: 0.2, mass: 1}, {shape: mesh, model: bumpy_ball, "
        "triangles: 200}]");
    silt_view view = silt_view_defaults();
    view.width = view.height = 32;
    view.shutter = 1;
    view.shutter_samples = 2;
    silt_canvas *canvas = silt_canvas_create(fx.device, 32, 32, &fx.error);
    silt_device_begin_profile(fx.device);
    for (int frame = 0; frame < 3; frame++) {
        step(1, 1.0 / 60);
        OK(silt_canvas_draw(canvas, fx.world, &view, &fx.error));
        OK(silt_canvas_take(canvas, test_alloc((size_t)32 * 32, 4), &fx.error));
        step(1, 1.0 / 60);
        add_particles(20, read_particles().x, NULL, 0.01F); // the second time, the arrays grow
    }
    OK(silt_device_end_profile(fx.device, &fx.error));
    REQUIRE(was_profiled("mend lists") && was_profiled("draw flecks"));
    silt_canvas_destroy(canvas);
    give_back();
    REQUIRE(uses > 500 && ledgers[1].hazards > 100);
    CHECK(ledgers[0].hazards == 0, "%d hazards", ledgers[0].hazards);
}

TEST(barriers, none_is_missing) {
    audit(0);
}

// With the minimum limits, llvmpipe reads storage buffers and draws pictures as a GPU does.
TEST(barriers, none_is_missing_with_storage_reads) {
    audit(SILT_DEVICE_MINIMUM_LIMITS);
}
