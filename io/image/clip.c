// Many frames in one file: a sheet of them as a PNG, or a video that ffmpeg encodes.
#include "base/allocate.h"
#include "base/error.h"
#include "base/fraction.h"
#include "base/os/output.h"
#include "base/os/pipe.h"
#include "png.h"

#include <errno.h>
#include <silt/io.h>
#include <stdlib.h>

typedef struct video_format {
    const char *extension;
    bool has_alpha;
    const char *arguments[20];
} video_format;

// Players take video to be BT.709, which is not what ffmpeg converts to unless it is told.
// ProRes, and any encoder of a newer ffmpeg, takes its tags from the frames and not the options.
#define TO_709                                                                                     \
    "scale=out_color_matrix=bt709,"                                                                \
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
#define AS_709 "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static const video_format video_formats[] = {
    {".mp4",
     false,
     {"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2," TO_709, AS_709, "-pix_fmt", "yuv420p", "-crf", "16",
      "-movflags", "+faststart", "-f", "mp4"}},
    {".mov",
     true,
     {"-vf", TO_709, AS_709, "-c:v", "prores_ks", "-profile:v", "4444", "-pix_fmt", "yuva444p10le",
      "-f", "mov"}},
    // A palette for each frame, since one for all would hold them all in memory.
    {".gif",
     true,
     {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1", "-f", "gif"}},
};
// NOLINTEND(bugprone-suspicious-missing-comma)

struct silt_clip {
    silt_clip_desc desc;
    silt_canvas *canvas;
    uint8_t *frame, *sheet;
    uint32_t added, taken;
    os_output output; // of a video, which ffmpeg writes
    os_pipe ffmpeg;
};

static const video_format *video_format_for(const char *path) {
    for (size_t i = 0; i < SILT_COUNT(video_formats); i++) {
        if (os_has_extension(path, video_formats[i].extension)) {
            return &video_formats[i];
        }
    }
    return NULL;
}

bool silt_is_video(const char *path) {
    RETURN_IF_NULL(false, NULL, path);
    return video_format_for(path) != NULL;
}

// ffmpeg rounds any rate to terms of at most this.
static fraction rate_of(const silt_clip_desc *desc) {
    return nearest_fraction(desc->fps, 1e-15, 1001000);
}

static bool check(const silt_clip_desc *desc, silt_error *error) {
    if (!desc->path) {
        return silt_fail(error, SILT_ERROR_INPUT, "a silt_clip_desc has NULL for its `path`");
    }
    const video_format *video = video_format_for(desc->path);
    if (desc->columns > 0 && desc->rows > 0 && !video) {
        int64_t width = (int64_t)desc->columns * desc->width;
        int64_t height = (int64_t)desc->rows * desc->height;
        return (width <= PNG_MAX_SIDE && height <= PNG_MAX_SIDE) ||
               silt_fail(error, SILT_ERROR_LIMIT,
                         "the sheet would be %lld x %lld pixels, and the limit is %d a side; "
                         "choose a smaller size for its cells",
                         (long long)width, (long long)height, PNG_MAX_SIDE);
    }
    if (!video || desc->columns || desc->rows || !(desc->fps > 0)) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "a clip is either a sheet with columns and rows, or a .mp4, .mov or .gif "
                         "with a frame rate");
    }
    if (!rate_of(desc).numerator || !rate_of(desc).denominator) {
        return silt_fail(error, SILT_ERROR_LIMIT, "a video cannot have %g frames a second",
                         desc->fps);
    }
    return video->has_alpha || !desc->transparent ||
           silt_fail(error, SILT_ERROR_INPUT,
                     "%s cannot be transparent; use PNG frames, .mov or .gif", desc->path);
}

// The path goes behind "file:", so that it is never taken for an option or a protocol.
static bool start_video(silt_clip *clip, silt_error *error) {
    if (!os_output_open(&clip->output, clip->desc.path, true, error)) {
        return false;
    }
    char size[32];
    char rate[32];
    char target[sizeof clip->output.temporary + 8];
    fraction exact = rate_of(&clip->desc);
    snprintf(size, sizeof size, "%dx%d", clip->desc.width, clip->desc.height);
    snprintf(rate, sizeof rate, "%u/%u", exact.numerator, exact.denominator);
    snprintf(target, sizeof target, "file:%s", os_pipe_output_path(&clip->output));
    const char *arguments[48] = {"ffmpeg",   "-y",     "-v", "error", "-f",         "rawvideo",
                                 "-pix_fmt", "rgba",   "-s", size,    "-framerate", rate,
                                 "-i",       "pipe:0", "-r", rate};
    size_t count = 0;
    while (arguments[count]) {
        count++;
    }
    for (const char *const *more = video_format_for(clip->desc.path)->arguments; *more; more++) {
        arguments[count++] = *more;
    }
    arguments[count] = target;
    int cause = os_pipe_open(&clip->ffmpeg, arguments, &clip->output);
    return !cause ||
           silt_fail(error, SILT_ERROR_UNSUPPORTED,
                     "writing %s needs ffmpeg, which %s%s; install it, or record PNG frames into a "
                     "directory",
                     clip->desc.path, cause == ENOENT ? "is not on the PATH" : "did not start: ",
                     cause == ENOENT ? "" : os_reason(cause));
}

silt_clip *silt_clip_create(silt_device *device, const silt_clip_desc *desc, silt_error *error) {
    RETURN_IF_NULL(NULL, error, device, desc);
    silt_clip_desc known = silt_clip_defaults();
    if (!silt_read_desc(&known, desc, "silt_clip_desc", error) || !check(&known, error)) {
        return NULL;
    }
    silt_clip *clip = allocate_or_fail(1, sizeof *clip, error);
    if (!clip) {
        return NULL;
    }
    clip->desc = known;
    clip->desc.path = strdup(known.path);
    clip->canvas = silt_canvas_create(device, known.width, known.height, error);
    size_t pixels = (size_t)known.width * (size_t)known.height;
    clip->frame = clip->canvas ? calloc(pixels, 4) : NULL;
    clip->sheet = clip->canvas ? calloc(pixels * known.columns * known.rows + 1, 4) : NULL;
    if (!clip->canvas ||
        !((clip->desc.path && clip->frame && clip->sheet) || silt_out_of_memory(error)) ||
        !(known.columns ? silt_output_check(known.path, error) : start_video(clip, error))) {
        silt_clip_destroy(clip);
        return NULL;
    }
    return clip;
}

// A game filters its textures, which would blend an edge with the black beside it. So each clear
// pixel takes the colour of its most opaque neighbour.
static void copy_to_cell(silt_clip *clip, uint32_t cell) {
    const silt_clip_desc *desc = &clip->desc;
    size_t width = (size_t)desc->width;
    size_t height = (size_t)desc->height;
    const uint8_t(*from)[4] = (const uint8_t(*)[4])clip->frame;
    for (size_t i = 0; i < width * height; i++) {
        size_t x = i % width;
        size_t y = i / width;
        const uint8_t *best = from[i];
        for (size_t k = 0; k < 9 && from[i][3] == 0; k++) {
            size_t near_x = x + k % 3 - 1;
            size_t near_y = y + k / 3 - 1;
            best = near_x < width && near_y < height && from[near_y * width + near_x][3] > best[3]
                       ? from[near_y * width + near_x]
                       : best;
        }
        uint8_t *to =
            clip->sheet + 4 * ((cell / desc->columns * height + y) * desc->columns * width +
                               cell % desc->columns * width + x);
        memcpy(to, best, 3);
        to[3] = from[i][3];
    }
}

// Some versions of ffmpeg exit with 0 when they could not write the end of the file.
static bool tells_of_loss(const char *printed) {
    static const char *const signs[] = {"No space left",      "File too large", "quota exceeded",
                                        "Input/output error", "Error writing",  "Error closing"};
    bool found = false;
    for (size_t i = 0; i < SILT_COUNT(signs); i++) {
        found |= strstr(printed, signs[i]) != NULL;
    }
    return found;
}

static bool end_video(silt_clip *clip, bool fed, silt_error *error) {
    char printed[1024];
    bool encoded =
        (os_pipe_close(&clip->ffmpeg, printed, sizeof printed) && fed && !tells_of_loss(printed)) ||
        silt_fail(error, SILT_ERROR_FILE, "ffmpeg could not write %s: %s", clip->desc.path,
                  printed[0] ? printed : "it stopped");
    return os_output_close(&clip->output, encoded, error);
}

static bool put_frame(silt_clip *clip, silt_error *error) {
    if (clip->desc.columns) {
        copy_to_cell(clip, clip->taken++);
        return true;
    }
    clip->taken++;
    return os_pipe_write(&clip->ffmpeg, clip->frame,
                         (size_t)clip->desc.width * (size_t)clip->desc.height * 4) ||
           end_video(clip, false, error);
}

static bool read_back(silt_clip *clip, silt_error *error) {
    return silt_canvas_take(clip->canvas, clip->frame, error) && put_frame(clip, error);
}

static bool is_open(const silt_clip *clip, silt_error *error) {
    return (clip->desc.columns ? clip->sheet != NULL : clip->ffmpeg.process != 0) ||
           silt_fail(error, SILT_ERROR_INPUT, "the clip has ended");
}

static bool has_room(const silt_clip *clip, silt_error *error) {
    if (clip->desc.columns && clip->added == clip->desc.columns * clip->desc.rows) {
        return silt_fail(error, SILT_ERROR_INPUT, "the sheet is full");
    }
    return is_open(clip, error);
}

bool silt_clip_add(silt_clip *clip, silt_world *world, const silt_view *view, silt_error *error) {
    RETURN_IF_NULL(false, error, clip, world, view);
    return has_room(clip, error) && silt_canvas_draw(clip->canvas, world, view, error) &&
           (++clip->added == clip->taken + 1 || read_back(clip, error));
}

bool silt_clip_add_pixels(silt_clip *clip, const uint8_t *pixels, silt_error *error) {
    RETURN_IF_NULL(false, error, clip, pixels);
    if (!has_room(clip, error) || (clip->taken < clip->added && !read_back(clip, error))) {
        return false;
    }
    memcpy(clip->frame, pixels, (size_t)clip->desc.width * (size_t)clip->desc.height * 4);
    clip->added++;
    return put_frame(clip, error);
}

bool silt_clip_finish(silt_clip *clip, silt_error *error) {
    RETURN_IF_NULL(false, error, clip);
    const silt_clip_desc *desc = &clip->desc;
    if (!is_open(clip, error) || (clip->taken < clip->added && !read_back(clip, error))) {
        return false;
    }
    bool written =
        clip->added == 0 ||
        (desc->columns ? silt_png_write(desc->path, clip->sheet, desc->width * (int)desc->columns,
                                        desc->height * (int)desc->rows, desc->transparent, error)
                       : end_video(clip, true, error));
    free(clip->sheet);
    clip->sheet = NULL;
    return written;
}

void silt_clip_destroy(silt_clip *clip) {
    if (!clip) {
        return;
    }
    if (clip->ffmpeg.process) {
        end_video(clip, false, NULL);
    } else if (clip->output.stream) {
        os_output_close(&clip->output, false, NULL);
    }
    silt_canvas_destroy(clip->canvas);
    free((void *)clip->desc.path);
    free(clip->frame);
    free(clip->sheet);
    free(clip);
}
