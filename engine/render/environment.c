// Shadows need one direction. So what is far brighter than the rest, round the brightest place, is
// taken out as a sun. The rest lights diffusely, through nine spherical harmonics.
#include "environment.h"

#include "base/vector.h"

#include <stdlib.h>

enum { MOST_WIDTH = 2048, BINS = 16 };

static const double sun_cosine = 0.94; // of the widest angle from its middle: 20 degrees
static const double sun_contrast = 5;  // over the mean
static const double largest_half = 6e4;

typedef struct sky {
    int width, height;
    double bearings[MOST_WIDTH][2];  // the sine and cosine of each column's
    double tilts[MOST_WIDTH / 2][3]; // those of each row's from +y, and a texel's solid angle
    float texels[][4];
} sky;

static void find_angles(sky *image) {
    for (int column = 0; column < image->width; column++) {
        double bearing = 2 * M_PI * ((column + 0.5) / image->width - 0.5);
        image->bearings[column][0] = sin(bearing);
        image->bearings[column][1] = cos(bearing);
    }
    for (int row = 0; row < image->height; row++) {
        double *tilt = image->tilts[row];
        tilt[0] = sin(M_PI * (row + 0.5) / image->height);
        tilt[1] = cos(M_PI * (row + 0.5) / image->height);
        tilt[2] = 4 * M_PI / image->width * tilt[0] * sin(M_PI / 2 / image->height);
    }
}

static dvec3 way_of(const sky *image, int i) {
    const double *bearing = image->bearings[i % image->width];
    const double *tilt = image->tilts[i / image->width];
    return dvec3_of(tilt[0] * bearing[0], tilt[1], -tilt[0] * bearing[1]);
}

static double solid_angle_of(const sky *image, int i) {
    return image->tilts[i / image->width][2];
}

static double brightness_of(const float *texel) {
    return ((double)texel[0] + texel[1] + texel[2]) / 3;
}

// Each texel is the mean of the pixels in it. A tiny image has its pixels repeated.
static bool resample(sky *image, const float *pixels, int width, int height) {
    bool sound = true;
    for (int i = 0; i < image->width * image->height; i++) {
        int x = i % image->width;
        int y = i / image->width;
        int left = x * width / image->width;
        int top = y * height / image->height;
        int right = (x + 1) * width / image->width;
        int bottom = (y + 1) * height / image->height;
        int across = right > left ? right - left : 1;
        int down = bottom > top ? bottom - top : 1;
        for (int k = 0; k < across * down * 3; k++) {
            size_t pixel =
                (size_t)(top + k / 3 / across) * (size_t)width + (size_t)(left + k / 3 % across);
            float value = pixels[3 * pixel + (size_t)k % 3];
            sound &= value >= 0 && isfinite(value);
            image->texels[i][k % 3] += value / (float)(across * down);
        }
    }
    return sound;
}

static dvec3 find_brightest(const sky *image, double threshold) {
    dvec3 bins[BINS][2 * BINS] = {0};
    dvec3 brightest = {0};
    for (int i = 0; i < image->width * image->height; i++) {
        double excess = brightness_of(image->texels[i]) - threshold;
        if (excess > 0) {
            dvec3 *bin = &bins[i / image->width * BINS / image->height]
                              [i % image->width * 2 * BINS / image->width];
            *bin = vadd(*bin, vscale(way_of(image, i), excess * solid_angle_of(image, i)));
            brightest = length(*bin) > length(brightest) ? *bin : brightest;
        }
    }
    return normalize(brightest);
}

static void take_out_sun(sky *image, gpu_environment *light) {
    double threshold = 0;
    for (int i = 0; i < image->width * image->height; i++) {
        threshold +=
            sun_contrast * brightness_of(image->texels[i]) * solid_angle_of(image, i) / (4 * M_PI);
    }
    dvec3 brightest = find_brightest(image, threshold);
    dvec3 middle = {0};
    dvec3 sun = {0};
    for (int i = 0; i < image->width * image->height; i++) {
        float *texel = image->texels[i];
        double whole = brightness_of(texel);
        texel[3] = 1;
        if (whole > threshold && dot(way_of(image, i), brightest) > sun_cosine) {
            double taken = (1 - threshold / whole) * solid_angle_of(image, i) / M_PI;
            sun = vadd(sun, vscale(from_floats(texel), taken));
            middle = vadd(middle, vscale(way_of(image, i), whole * taken));
            to_floats(vscale(from_floats(texel), threshold / whole), texel);
            texel[3] = (float)(whole / threshold);
        }
    }
    to_floats(length(middle) > 0 ? normalize(middle) : AXES[1], light->to_sun);
    to_floats(sun, light->sun);
}

// Each weight is the square of its harmonic's constant, times what a diffuse surface keeps of that
// band: 1, 2/3 and 1/4 (Ramamoorthi and Hanrahan 2001).
static void project(const sky *image, gpu_environment *light) {
    static const double weights[9] = {1, 2, 2, 2, 3.75, 3.75, 3.75, 5.0 / 16, 15.0 / 16};
    dvec3 sums[9] = {0};
    for (int i = 0; i < image->width * image->height; i++) {
        dvec3 n = way_of(image, i);
        dvec3 arriving = vscale(from_floats(image->texels[i]), solid_angle_of(image, i));
        const double terms[9] = {1,
                                 n.x,
                                 n.y,
                                 n.z,
                                 n.x * n.y,
                                 n.y * n.z,
                                 n.z * n.x,
                                 3 * n.y * n.y - 1,
                                 n.x * n.x - n.z * n.z};
        for (int k = 0; k < 9; k++) {
            sums[k] = vadd(sums[k], vscale(arriving, terms[k]));
        }
    }
    for (int k = 0; k < 9; k++) {
        to_floats(vscale(sums[k], weights[k] / (4 * M_PI)), light->harmonics[k]);
    }
}

static void load(gpu_picture *picture, sky *image) {
    gpu_environment light = {0};
    find_angles(image);
    take_out_sun(image, &light);
    project(image, &light);
    for (int k = 0; k < 4 * image->width * image->height; k++) {
        image->texels[k / 4][k % 4] = fminf(image->texels[k / 4][k % 4], (float)largest_half);
    }
    gpu_environment_set(picture, light, (const float(*)[4])image->texels, image->width,
                        image->height);
}

void environment_set(gpu_picture *picture, const float *pixels, int width, int height) {
    sticky_error *errors = picture->gpu->errors;
    if (!pixels) {
        gpu_environment_set(picture, (gpu_environment){0}, NULL, 0, 0);
        return;
    }
    if (picture->domain->dimensions == 2) {
        sticky_fail(errors, SILT_ERROR_INPUT, "an environment lights only a 3D world");
        return;
    }
    if (width < 1 || height < 1 || width > SILT_MAX_ENVIRONMENT || height > SILT_MAX_ENVIRONMENT) {
        sticky_fail(errors, SILT_ERROR_LIMIT, "an environment must be 1 to %d pixels a side",
                    SILT_MAX_ENVIRONMENT);
        return;
    }
    double most = fmin(MOST_WIDTH, picture->gpu->info.texture_size);
    int across = (int)fmin(fmax(width, 4 * BINS), most);
    int down = (int)fmin(fmax(height, 2 * BINS), most / 2);
    sky *image = allocate(errors, 1, sizeof *image + (size_t)across * (size_t)down * GPU_TEXEL);
    if (!image) {
        return;
    }
    image->width = across;
    image->height = down;
    if (resample(image, pixels, width, height)) {
        load(picture, image);
    } else {
        sticky_fail(errors, SILT_ERROR_INPUT,
                    "an environment's light must be finite, and 0 or more");
    }
    free(image);
}
