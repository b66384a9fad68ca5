#include "paint.h"

#include "base/allocate.h"
#include "proximity.h"

#include <silt/render.h>

enum { WHITE = 0xffffff };

bool paint_keep_colors(silt_mesh *mesh, const float *colors, const uint32_t *indices,
                       silt_error *error) {
    size_t corners = 3 * (size_t)mesh->info.triangles;
    mesh->colors = colors ? allocate_or_fail(corners, sizeof *mesh->colors, error) : NULL;
    for (size_t at = 0; mesh->colors && at < 3 * corners; at++) {
        float level = fminf(fmaxf(colors[3 * (size_t)indices[at / 3] + at % 3], 0), 1);
        mesh->colors[at / 3] = mesh->colors[at / 3] << 8 | (uint32_t)roundf(255 * level);
    }
    mesh->info.has_colors = mesh->colors != NULL;
    return !colors || mesh->colors;
}

static void *copy_corners(const void *values, size_t size, size_t triangles, size_t swapped) {
    char *copy = values ? duplicate(values, 3 * triangles, size) : NULL;
    size_t last = 3 * size * (triangles - 1);
    if (copy) {
        memcpy(copy + 3 * size * swapped, (const char *)values + last, 3 * size);
        memcpy(copy + last, (const char *)values + 3 * size * swapped, 3 * size);
    }
    return copy;
}

// Building it may have exchanged one triangle with the last.
bool paint_copy(silt_mesh *mesh, const silt_mesh *shape, const uint32_t *indices,
                silt_error *error) {
    size_t triangles = mesh->info.triangles;
    size_t corner = 0;
    while (corner + 1 < 3 * triangles && mesh->indices[corner] == indices[corner]) {
        corner++;
    }
    mesh->uvs = copy_corners(shape->uvs, sizeof *shape->uvs, triangles, corner / 3);
    mesh->colors = copy_corners(shape->colors, sizeof *shape->colors, triangles, corner / 3);
    mesh->info.has_uvs = mesh->uvs != NULL;
    mesh->info.has_colors = mesh->colors != NULL;
    return ((!mesh->uvs == !shape->uvs && !mesh->colors == !shape->colors) ||
            silt_out_of_memory(error)) &&
           (!shape->texture || silt_mesh_set_texture(mesh, shape->texture, shape->texture_size[0],
                                                     shape->texture_size[1], error));
}

bool silt_mesh_set_texture(silt_mesh *mesh, const uint8_t *pixels, int width, int height,
                           silt_error *error) {
    RETURN_IF_NULL(false, error, mesh, pixels);
    if (width < 1 || height < 1 || width > SILT_MAX_TEXTURE || height > SILT_MAX_TEXTURE) {
        return silt_fail(error, SILT_ERROR_INPUT, "a texture must be from 1 to %d pixels a side",
                         SILT_MAX_TEXTURE);
    }
    if (!mesh->uvs || mesh->texture) {
        return silt_fail(error, SILT_ERROR_INPUT, "the mesh has %s",
                         mesh->uvs ? "a texture already" : "no texture coordinates");
    }
    mesh->texture = duplicate(pixels, (size_t)width * (size_t)height, 4);
    mesh->texture_size[0] = width;
    mesh->texture_size[1] = height;
    mesh->info.has_texture = mesh->texture != NULL;
    return mesh->texture || silt_out_of_memory(error);
}

bool paint_check(const silt_mesh *mesh, silt_error *error) {
    return mesh->colors || mesh->texture ||
           silt_fail(
               error, SILT_ERROR_INPUT,
               "the mesh has no colours to give: no vertex colours, material colours or texture");
}

// A face that lies all at the origin of the image is not in it.
static bool is_textured(const silt_mesh *mesh, size_t triangle) {
    bool mapped = false;
    for (size_t k = 0; mesh->texture && k < 6; k++) {
        mapped |= mesh->uvs[3 * triangle + k / 2][k % 2] != 0;
    }
    return mapped;
}

static uint32_t pixel_of(const silt_mesh *mesh, size_t index) {
    const uint8_t *pixel = &mesh->texture[4 * index];
    return (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

uint32_t (*paint_pack(const silt_mesh *mesh, uint32_t *texels))[4] {
    size_t corners = 3 * (size_t)mesh->info.triangles;
    size_t pixels =
        mesh->texture ? (size_t)mesh->texture_size[0] * (size_t)mesh->texture_size[1] : 0;
    *texels = (uint32_t)(1 + corners + (pixels + 3) / 4);
    uint32_t(*packed)[4] = calloc(*texels, sizeof *packed);
    if (!packed) {
        return NULL;
    }
    memcpy(packed[0], mesh->texture_size, sizeof mesh->texture_size);
    for (size_t c = 0; c < corners; c++) {
        packed[1 + c][2] = mesh->colors ? mesh->colors[c] : WHITE;
        packed[1 + c][3] = is_textured(mesh, c / 3);
        if (packed[1 + c][3]) {
            memcpy(packed[1 + c], mesh->uvs[c], sizeof mesh->uvs[c]);
        }
    }
    for (size_t i = 0; i < pixels; i++) {
        packed[1 + corners + i / 4][i % 4] = pixel_of(mesh, i);
    }
    return packed;
}

// As silt_paint in paint.glsl.
static uint32_t color_at(const silt_mesh *mesh, size_t triangle, dvec3 weights) {
    uint32_t pixel = WHITE;
    if (is_textured(mesh, triangle)) {
        size_t place[2];
        for (size_t axis = 0; axis < 2; axis++) {
            double along = 0;
            for (size_t k = 0; k < 3; k++) {
                along += weights.at[k] * mesh->uvs[3 * triangle + k][axis];
            }
            along = along < -1e-5 || along > 1 + 1e-5 ? along - floor(along) : along;
            int size = mesh->texture_size[axis];
            place[axis] = (size_t)fmin(fmax((axis ? 1 - along : along) * size, 0), size - 1);
        }
        pixel = pixel_of(mesh, place[1] * (size_t)mesh->texture_size[0] + place[0]);
    }
    uint32_t color = 1;
    for (int shift = 16; shift >= 0; shift -= 8) {
        double level = 0;
        for (size_t k = 0; k < 3; k++) {
            level += weights.at[k] *
                     ((mesh->colors ? mesh->colors[3 * triangle + k] : WHITE) >> shift & 255);
        }
        color = color << 8 | (uint32_t)lround(level * (pixel >> shift & 255) / 255);
    }
    return color;
}

bool silt_mesh_get_colors(const silt_mesh *mesh, const float *points, size_t count,
                          uint32_t *colors, silt_error *error) {
    RETURN_IF_NULL(false, error, mesh, points, colors);
    if (!paint_check(mesh, error)) {
        return false;
    }
    const scaled_mesh shape = {.mesh = mesh, .size = {{1, 1, 1}}};
    uint32_t triangle = 0;
    for (size_t i = 0; i < count; i++) {
        if (!all_finite(&points[3 * i], 3)) {
            return silt_fail(error, SILT_ERROR_INPUT, "point %zu is not finite", i);
        }
        dvec3 weights = locate_on_mesh(&shape, from_floats(&points[3 * i]), &triangle);
        colors[i] = color_at(mesh, triangle, weights);
    }
    return true;
}
