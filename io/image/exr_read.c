#include "exr.h"

#ifdef SILT_HAVE_OPENEXR
#include "base/allocate.h"
#include "base/os/file.h"
#include "image_file.h"

#include <ImfCRgbaFile.h>
#include <limits.h>

enum { MAX_CHUNK_MIB = 1024 };

// Only a file's first part is read, and of that its largest level.
typedef struct exr_file {
    const char *path;
    uint64_t size;
    exr_context_t context;
    exr_storage_t storage;
    exr_attr_box2i_t display, data;
    const exr_attr_chlist_t *channels;
    int32_t chunk_width, chunk_height;
    sticky_error errors;
} exr_file;

static int64_t size_of_file(exr_const_context_t context, void *user) {
    (void)context;
    return (int64_t)((const exr_file *)user)->size;
}

static int64_t read_bytes(exr_const_context_t context, void *user, void *data, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    const exr_file *file = user;
    if (offset > file->size || offset > LONG_MAX) {
        return -1;
    }
    size = size < file->size - offset ? size : file->size - offset;
    return os_read_part(file->path, (long)offset, data, (size_t)size) ? (int64_t)size : -1;
}

static bool refuse(exr_file *file, const char *fault) {
    return sticky_fail(&file->errors, SILT_ERROR_INPUT, "%s %s", file->path, fault);
}

static bool passes(exr_file *file, exr_result_t result) {
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED) {
        return sticky_fail(&file->errors, SILT_ERROR_UNSUPPORTED,
                           "%s has a compression, such as DWA, that needs OpenEXR 3.2; save it "
                           "with ZIP or PIZ",
                           file->path);
    }
    return result == EXR_ERR_SUCCESS || refuse(file, "is not a whole EXR image");
}

static int64_t side_of(exr_attr_box2i_t box, int axis) {
    return (int64_t)box.max.arr[axis] - box.min.arr[axis] + 1;
}

static bool fits(exr_file *file, exr_attr_box2i_t box, int max_side) {
    return image_fits(file->path, side_of(box, 0), side_of(box, 1), max_side,
                      sticky_slot(&file->errors));
}

static bool read_header(exr_file *file, int max_side) {
    exr_context_initializer_t how = EXR_DEFAULT_CONTEXT_INITIALIZER;
    how.user_data = file;
    how.read_fn = read_bytes;
    how.size_fn = size_of_file;
    how.error_handler_fn = exr_keep_quiet;
    file->size = os_file_size(file->path);
    if (!passes(file, exr_start_read(&file->context, file->path, &how)) ||
        !passes(file, exr_get_storage(file->context, 0, &file->storage)) ||
        !passes(file, exr_get_display_window(file->context, 0, &file->display)) ||
        !passes(file, exr_get_data_window(file->context, 0, &file->data)) ||
        !passes(file, exr_get_channels(file->context, 0, &file->channels)) ||
        !fits(file, file->display, max_side) || !fits(file, file->data, max_side)) {
        return false;
    }
    file->chunk_width = (int32_t)side_of(file->data, 0);
    bool sized =
        file->storage == EXR_STORAGE_TILED
            ? passes(file, exr_get_tile_sizes(file->context, 0, 0, 0, &file->chunk_width,
                                              &file->chunk_height))
        : file->storage == EXR_STORAGE_SCANLINE
            ? passes(file, exr_get_scanlines_per_chunk(file->context, 0, &file->chunk_height))
            : refuse(file, "is a deep image; flatten it");
    return sized && ((file->chunk_width > 0 && file->chunk_height > 0) ||
                     passes(file, EXR_ERR_FILE_BAD_HEADER));
}

// `column` and `row` count chunks.
static bool find_chunk(exr_file *file, int column, int row, exr_chunk_info_t *chunk) {
    return passes(file, file->storage == EXR_STORAGE_TILED
                            ? exr_read_tile_chunk_info(file->context, 0, column, row, 0, 0, chunk)
                            : exr_read_scanline_chunk_info(
                                  file->context, 0, file->data.min.y + row * file->chunk_height,
                                  chunk)) &&
           ((chunk->packed_size > 0 && chunk->data_offset + chunk->packed_size <= file->size &&
             (chunk->compression != EXR_COMPRESSION_NONE ||
              chunk->packed_size == chunk->unpacked_size)) ||
            passes(file, EXR_ERR_CORRUPT_CHUNK));
}

static int chunks_along(const exr_file *file, int axis) {
    return (int)((side_of(file->data, axis) - 1) /
                 (axis ? file->chunk_height : file->chunk_width)) +
           1;
}

// The channel of this name, or else the first in a layer, such as ViewLayer.Combined.R.
static int find_channel(const exr_attr_chlist_t *channels, const char *name) {
    int found = -1;
    for (int c = 0; c < channels->num_channels; c++) {
        const char *whole = channels->entries[c].name.str;
        const char *dot = strrchr(whole, '.');
        bool is_main = !dot || strstr(whole, "Combined.");
        if (strcmp(dot ? dot + 1 : whole, name) == 0 && (found < 0 || is_main)) {
            found = c;
            if (!dot) {
                break;
            }
        }
    }
    return found;
}

static bool choose_channels(exr_file *file, int chosen[3]) {
    exr_envmap_t shape = EXR_ENVMAP_LATLONG;
    exr_attr_get_envmap(file->context, 0, "envmap", &shape);
    if (shape == EXR_ENVMAP_CUBE) {
        return refuse(file, "is a cube map; `exrenvmap -l` makes a panorama of it");
    }
    for (int c = 0; c < file->channels->num_channels; c++) {
        const exr_attr_chlist_entry_t *channel = &file->channels->entries[c];
        if (channel->x_sampling != 1 || channel->y_sampling != 1) {
            return refuse(file, "has subsampled channels; save it as RGB");
        }
    }
    bool grey = find_channel(file->channels, "R") < 0;
    for (int c = 0; c < 3; c++) {
        chosen[c] = find_channel(file->channels, grey ? "Y" : (const char *[]){"R", "G", "B"}[c]);
        if (chosen[c] < 0) {
            return refuse(file, "has neither the channels R, G and B, nor Y");
        }
    }
    return true;
}

// Into a plane for every channel: OpenEXR 3.1 can write to those that it was told to skip.
static bool decode_chunk(exr_file *file, const exr_chunk_info_t *chunk, float *planes) {
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    bool decoded = passes(file, exr_decoding_initialize(file->context, 0, chunk, &decoder));
    for (int c = 0; decoded && c < decoder.channel_count; c++) {
        exr_coding_channel_info_t *channel = &decoder.channels[c];
        channel->decode_to_ptr = (uint8_t *)planes;
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_pixel_stride = channel->user_bytes_per_element = sizeof(float);
        channel->user_line_stride = file->chunk_width * channel->user_pixel_stride;
        planes += (size_t)file->chunk_width * (size_t)file->chunk_height;
    }
    decoded =
        decoded && passes(file, exr_decoding_choose_default_routines(file->context, 0, &decoder));
    // A chunk that would not shrink is stored as it is, which OpenEXR 3.1 forgets under B44.
    if (chunk->packed_size == chunk->unpacked_size) {
        decoder.decompress_fn = NULL;
    }
    decoded = decoded && passes(file, exr_decoding_run(file->context, 0, &decoder));
    exr_decoding_destroy(file->context, &decoder);
    return decoded;
}

// Puts a row that starts at x and y in the data window where it belongs in the display window.
static void place_row(const exr_file *file, int64_t x, int64_t y, int64_t count,
                      const float *const rgb[3], int64_t stride, float *pixels) {
    int64_t width = side_of(file->display, 0);
    x += (int64_t)file->data.min.x - file->display.min.x;
    y += (int64_t)file->data.min.y - file->display.min.y;
    bool shown = y >= 0 && y < side_of(file->display, 1);
    for (int64_t i = x < 0 ? -x : 0; shown && i < count && x + i < width; i++) {
        for (int c = 0; c < 3; c++) {
            pixels[3 * (y * width + x + i) + c] = rgb[c][i * stride];
        }
    }
}

static bool read_chunk(exr_file *file, int column, int row, const int chosen[3], float *planes,
                       float *pixels) {
    exr_chunk_info_t chunk;
    if (!find_chunk(file, column, row, &chunk) || !decode_chunk(file, &chunk, planes)) {
        return false;
    }
    for (int64_t y = 0; y < chunk.height; y++) {
        const float *rgb[3];
        for (int c = 0; c < 3; c++) {
            rgb[c] = planes + ((int64_t)chosen[c] * file->chunk_height + y) * file->chunk_width;
        }
        place_row(file, (int64_t)column * file->chunk_width, (int64_t)row * file->chunk_height + y,
                  chunk.width, rgb, 1, pixels);
    }
    return true;
}

#ifndef _WIN32
// Blender's own environments are compressed with DWA, which the C library lacks in OpenEXR 3.1. The
// older interface has it, and gives half floats, which is all that DWA keeps.
static bool read_dwa(exr_file *file, float *pixels) {
    int width = (int)side_of(file->data, 0);
    file->errors.first.code = SILT_OK;
    ImfRgba *halves = allocate(&file->errors, (size_t)width, sizeof *halves);
    float *row = allocate(&file->errors, (size_t)width, sizeof(float[4]));
    ImfInputFile *input = halves && row ? ImfOpenInputFile(file->path) : NULL;
    bool going = input && ImfInputSetFrameBuffer(input, halves - file->data.min.x, 1, 0);
    for (int y = 0; going && y < side_of(file->data, 1); y++) {
        going = ImfInputReadPixels(input, file->data.min.y + y, file->data.min.y + y);
        ImfHalfToFloatArray(4 * width, &halves->r, row);
        place_row(file, 0, y, width, (const float *[]){row, row + 1, row + 2}, 4, pixels);
    }
    if (input) {
        ImfCloseInputFile(input);
    }
    free(halves);
    free(row);
    return going || passes(file, EXR_ERR_CORRUPT_CHUNK);
}
#endif

static float *read_pixels(exr_file *file, const int chosen[3]) {
    uint64_t floats = (uint64_t)file->channels->num_channels * (uint64_t)file->chunk_width *
                      (uint64_t)file->chunk_height;
    if (floats * sizeof(float) > (uint64_t)MAX_CHUNK_MIB << 20) {
        sticky_fail(&file->errors, SILT_ERROR_LIMIT, "%s has too many channels; save it as RGB",
                    file->path);
        return NULL;
    }
    size_t count = (size_t)(side_of(file->display, 0) * side_of(file->display, 1));
    float *planes = allocate(&file->errors, (size_t)floats, sizeof(float));
    float *pixels = allocate(&file->errors, count, sizeof(float[3]));
    bool going = planes && pixels;
    for (int row = 0; going && row < chunks_along(file, 1); row++) {
        for (int column = 0; going && column < chunks_along(file, 0); column++) {
            going = read_chunk(file, column, row, chosen, planes, pixels);
        }
    }
    free(planes);
#ifndef _WIN32
    if (file->errors.first.code == SILT_ERROR_UNSUPPORTED &&
        !strchr(file->channels->entries[chosen[0]].name.str, '.')) {
        going = read_dwa(file, pixels);
    }
#endif
    if (!going) {
        free(pixels);
        return NULL;
    }
    return pixels;
}

float *exr_read_rgb(const char *path, int max_side, int *width, int *height, silt_error *error) {
    exr_file file = {.path = path};
    int chosen[3] = {0};
    float *pixels = read_header(&file, max_side) && choose_channels(&file, chosen)
                        ? read_pixels(&file, chosen)
                        : NULL;
    *width = pixels ? (int)side_of(file.display, 0) : 0;
    *height = pixels ? (int)side_of(file.display, 1) : 0;
    exr_finish(&file.context);
    sticky_take(&file.errors, error);
    return pixels;
}

// Its rows may run either way.
static bool inspect(const char *path, int *width, int *height, bool *transparent,
                    uint32_t *passes) {
    exr_file file = {.path = path};
    exr_chunk_info_t chunk;
    bool whole = read_header(&file, EXR_MAX_SIDE) && find_chunk(&file, 0, 0, &chunk) &&
                 find_chunk(&file, chunks_along(&file, 0) - 1, chunks_along(&file, 1) - 1, &chunk);
    if (whole) {
        int32_t flag = 0;
        exr_attr_get_int(file.context, 0, EXR_TRANSPARENT, &flag);
        *transparent = flag != 0;
        *width = (int)side_of(file.display, 0);
        *height = (int)side_of(file.display, 1);
        *passes = 0;
        for (int c = 0; c < file.channels->num_channels; c++) {
            *passes |= exr_pass_of(file.channels->entries[c].name.str);
        }
    }
    exr_finish(&file.context);
    return whole;
}
#else
float *exr_read_rgb(const char *path, int max_side, int *width, int *height, silt_error *error) {
    (void)path, (void)max_side;
    *width = *height = 0;
    silt_exr_check(error);
    return NULL;
}

static bool inspect(const char *path, int *width, int *height, bool *transparent,
                    uint32_t *passes) {
    (void)path, (void)width, (void)height, (void)transparent, (void)passes;
    return false;
}
#endif

bool silt_exr_is_whole(const char *path, int *width, int *height, bool *transparent,
                       uint32_t *passes) {
    RETURN_IF_NULL(false, NULL, path, width, height, transparent, passes);
    return inspect(path, width, height, transparent, passes);
}
