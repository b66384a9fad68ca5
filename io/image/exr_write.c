#include "exr.h"
#include "layers.h"

#ifdef SILT_HAVE_OPENEXR
#include "base/allocate.h"
#include "base/fraction.h"
#include "base/list.h"
#include "base/os/output.h"

#include <stddef.h>

typedef enum source { COLOR, DEPTH, NORMAL, MOTION, BACKWARDS, ID, OBJECT } source;

typedef struct channel {
    const char *name;
    uint32_t pass;
    exr_pixel_type_t type;
    source from;
    size_t component;
} channel;

// Nuke and Natron take `forward`. Blender cannot read a pass of two channels, and its `Vector` is
// the way to the last frame, and then the way from the next. It drops a channel of no layer but
// for these first five. Programs differ on what an integer
// channel means, so only `id`, which can outgrow a float, is one.
static const channel channels[] = {
    {"R", 0, EXR_PIXEL_HALF, COLOR, 0},
    {"G", 0, EXR_PIXEL_HALF, COLOR, 1},
    {"B", 0, EXR_PIXEL_HALF, COLOR, 2},
    {"A", 0, EXR_PIXEL_HALF, COLOR, 3},
    {"Z", SILT_PASS_DEPTH, EXR_PIXEL_FLOAT, DEPTH, 0},
    {"N.X", SILT_PASS_NORMAL, EXR_PIXEL_HALF, NORMAL, 0},
    {"N.Y", SILT_PASS_NORMAL, EXR_PIXEL_HALF, NORMAL, 1},
    {"N.Z", SILT_PASS_NORMAL, EXR_PIXEL_HALF, NORMAL, 2},
    {"forward.u", SILT_PASS_MOTION, EXR_PIXEL_FLOAT, MOTION, 0},
    {"forward.v", SILT_PASS_MOTION, EXR_PIXEL_FLOAT, MOTION, 1},
    {"Vector.X", SILT_PASS_MOTION, EXR_PIXEL_HALF, BACKWARDS, 0},
    {"Vector.Y", SILT_PASS_MOTION, EXR_PIXEL_HALF, BACKWARDS, 1},
    {"Vector.Z", SILT_PASS_MOTION, EXR_PIXEL_HALF, BACKWARDS, 0},
    {"Vector.W", SILT_PASS_MOTION, EXR_PIXEL_HALF, BACKWARDS, 1},
    {"id.X", SILT_PASS_ID, EXR_PIXEL_UINT, ID, 0},
    {"objectId.X", SILT_PASS_ID, EXR_PIXEL_FLOAT, OBJECT, 0},
};

static const float background_depth = 1e10F; // as Blender's

// The file is put together in memory, since the library goes back to fill in its table of rows.
typedef struct exr_encoder {
    const exr_header *header;
    const silt_layers *layers;
    exr_context_t context;
    uint8_t *bytes;
    size_t size, capacity;
} exr_encoder;

static const channel *channel_named(const char *name) {
    for (size_t i = 0; i < SILT_COUNT(channels); i++) {
        if (strcmp(channels[i].name, name) == 0) {
            return &channels[i];
        }
    }
    return NULL;
}

uint32_t exr_pass_of(const char *name) {
    return channel_named(name) ? channel_named(name)->pass : 0;
}

static int64_t put_bytes(exr_const_context_t context, void *user, const void *data, uint64_t size,
                         uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    exr_encoder *file = user;
    size_t end = (size_t)(offset + size);
    if (!array_grow(&file->bytes, &file->capacity, end, 1)) {
        return -1;
    }
    memcpy(file->bytes + offset, data, (size_t)size);
    file->size = end > file->size ? end : file->size;
    return (int64_t)size;
}

static bool set_matrix(exr_context_t context, const char *name, const float matrix[4][4]) {
    exr_attr_m44f_t value;
    memcpy(&value, matrix, sizeof value);
    return !exr_attr_set_m44f(context, 0, name, &value);
}

// A float is too coarse to tell 24000/1001 and its like from their neighbours.
static fraction rate_of(float fps) {
    double television = round(fps * 1.001) / 1.001;
    return (float)television == fps ? nearest_fraction(television, 1e-12, INT32_MAX)
                                    : nearest_fraction(fps, 1e-7, INT32_MAX);
}

// The library's functions return 0 when they succeed.
static bool write_header(const exr_encoder *file) {
    exr_context_t context = file->context;
    const exr_header *header = file->header;
    const silt_view *view = &header->view;
    uint32_t passes = layers_passes(file->layers);
    bool going = !exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &(int){0}) &&
                 !exr_initialize_required_attr_simple(context, 0, view->width, view->height,
                                                      EXR_COMPRESSION_ZIPS) &&
                 !exr_set_zip_compression_level(context, 0, 1);
    for (const channel *c = channels; going && c < channels + SILT_COUNT(channels); c++) {
        going = (c->pass & ~passes) ||
                !exr_add_channel(context, 0, c->name, c->type, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    }
    float fps = view->fps > 0 ? view->fps : SILT_DEFAULT_FPS;
    fraction rate = rate_of(fps);
    bool parallel = header->flat || view->orthographic;
    return going &&
           !exr_attr_set_rational(
               context, 0, "framesPerSecond",
               &(exr_attr_rational_t){(int32_t)rate.numerator, rate.denominator}) &&
           !exr_attr_set_float(context, 0, "expTime", view->shutter / fps) &&
           set_matrix(context, "worldToCamera", header->to_camera) &&
           set_matrix(context, "worldToNDC", header->to_ndc) &&
           !exr_attr_set_float(context, 0, parallel ? "siltSpan" : "siltFov",
                               parallel ? view->span : view->fov) &&
           !exr_attr_set_int(context, 0, EXR_TRANSPARENT, view->transparent) &&
           (!(passes & SILT_PASS_ID) || !header->objects.data ||
            !exr_attr_set_string(context, 0, "siltObjects", header->objects.data)) &&
           !exr_attr_set_string(context, 0, "software", "silt " SILT_VERSION) &&
           !exr_write_header(context);
}

static float value_of(const exr_encoder *file, const channel *c, size_t pixel) {
    const silt_layers *layers = file->layers;
    switch (c->from) {
    case COLOR:
        return layers->color[4 * pixel + c->component];
    case DEPTH:
        return layers->depth[pixel] != 0 || file->header->flat ? layers->depth[pixel]
                                                               : background_depth;
    case NORMAL:
        return layers->normal[3 * pixel + c->component];
    case MOTION:
        return layers->motion[2 * pixel + c->component];
    case BACKWARDS:
        return 0 - layers->motion[2 * pixel + c->component];
    default:
        return (float)layers->object[pixel];
    }
}

// One infinity or NaN would spread through every blur of the picture.
static const void *row_of(const exr_encoder *file, const channel *c, size_t y, float *room) {
    size_t width = (size_t)file->header->view.width;
    if (c->from == ID) {
        return file->layers->id + y * width;
    }
    float most = c->type == EXR_PIXEL_HALF ? HALF_MAX : background_depth;
    for (size_t x = 0; x < width; x++) {
        float value = value_of(file, c, y * width + x);
        room[x] = fabsf(value) <= most ? value : isnan(value) ? 0 : copysignf(most, value);
    }
    return room;
}

static bool write_rows(const exr_encoder *file) {
    const silt_view *view = &file->header->view;
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    float *room = allocate_or_fail((size_t)view->width, SILT_COUNT(channels) * sizeof *room, NULL);
    bool going = room != NULL;
    for (int y = 0; going && y < view->height; y++) {
        exr_chunk_info_t chunk;
        going = !exr_write_scanline_chunk_info(file->context, 0, y, &chunk) &&
                !(y ? exr_encoding_update : exr_encoding_initialize)(file->context, 0, &chunk,
                                                                     &pipeline);
        for (int i = 0; going && i < pipeline.channel_count; i++) {
            exr_coding_channel_info_t *coded = &pipeline.channels[i];
            const channel *c = channel_named(coded->channel_name);
            coded->encode_from_ptr = row_of(file, c, (size_t)y, room + (ptrdiff_t)i * view->width);
            coded->user_data_type = c->from == ID ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT;
            coded->user_pixel_stride = coded->user_bytes_per_element = sizeof *room;
            coded->user_line_stride = view->width * coded->user_pixel_stride;
        }
        going = going &&
                (y || !exr_encoding_choose_default_routines(file->context, 0, &pipeline)) &&
                !exr_encoding_run(file->context, 0, &pipeline);
    }
    exr_encoding_destroy(file->context, &pipeline);
    free(room);
    return going;
}

bool exr_write(const char *path, const exr_header *header, const silt_layers *layers,
               silt_error *error) {
    exr_encoder file = {.header = header, .layers = layers};
    exr_context_initializer_t how = EXR_DEFAULT_CONTEXT_INITIALIZER;
    how.user_data = &file;
    how.write_fn = put_bytes;
    how.error_handler_fn = exr_keep_quiet;
    bool encoded = !exr_start_write(&file.context, path, EXR_WRITE_FILE_DIRECTLY, &how) &&
                   write_header(&file) && write_rows(&file);
    encoded = (!exr_finish(&file.context) && encoded) || silt_out_of_memory(error);
    os_output output;
    bool opened = encoded && os_output_open(&output, path, true, error);
    if (opened) {
        fwrite(file.bytes, 1, file.size, output.stream);
    }
    free(file.bytes);
    return opened && os_output_close(&output, true, error);
}

bool silt_exr_check(silt_error *error) {
    (void)error;
    return true;
}
#else
bool exr_write(const char *path, const exr_header *header, const silt_layers *layers,
               silt_error *error) {
    (void)path, (void)header, (void)layers;
    return silt_exr_check(error);
}

bool silt_exr_check(silt_error *error) {
    return silt_fail(error, SILT_ERROR_UNSUPPORTED,
#ifdef __EMSCRIPTEN__
                     "a browser cannot read EXR; use a .hdr file"
#else
                     "this silt was built without OpenEXR; install libopenexr-dev, version 3.1 or "
                     "later, and build it again"
#endif
    );
}
#endif

bool silt_exr_write(const char *path, const silt_world *world, const silt_view *view,
                    const silt_layers *layers, silt_error *error) {
    RETURN_IF_NULL(false, error, path, world, view, layers);
    exr_header header = {0};
    silt_layers known;
    bool written = layers_read(&known, layers, 0, error) &&
                   exr_describe(&header, world, view, error) &&
                   exr_fits(header.view.width, header.view.height, error) &&
                   exr_write(path, &header, &known, error);
    text_free(&header.objects);
    return written;
}
