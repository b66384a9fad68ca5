#include "export_object.h"

#include "base/allocate.h"

static void write_vectors(FILE *stream, const char *keyword, const float (*vectors)[3],
                          uint32_t count, int digits) {
    for (uint32_t i = 0; i < count; i++) {
        fprintf(stream, "%s %.*g %.*g %.*g\n", keyword, digits, vectors[i][0], digits,
                vectors[i][1], digits, vectors[i][2]);
    }
}

// Returns the number of each corner's place in the image. The corners at a vertex share one, except
// along a seam.
static uint32_t *write_uvs(FILE *stream, const silt_surface *surface, obj_counts *written,
                           silt_error *error) {
    uint32_t corners = 3 * surface->triangle_count;
    uint32_t *numbers = allocate_or_fail(corners, sizeof *numbers, error);
    uint32_t *last = allocate_or_fail(surface->vertex_count, sizeof *last, error); // corner, plus 1
    for (uint32_t at = 0; numbers && last && at < corners; at++) {
        const float *uv = surface->uvs[at / 3][at % 3];
        uint32_t *before = &last[surface->triangles[at / 3][at % 3]];
        const float *other = *before ? surface->uvs[(*before - 1) / 3][(*before - 1) % 3] : NULL;
        if (other && other[0] == uv[0] && other[1] == uv[1]) {
            numbers[at] = numbers[*before - 1];
        } else {
            fprintf(stream, "vt %.7g %.7g\n", uv[0], uv[1]);
            numbers[at] = ++written->uvs;
        }
        *before = at + 1;
    }
    if (!last) {
        free(numbers);
        return NULL;
    }
    free(last);
    return numbers;
}

// Triangles that share no vertices need normals to look smooth.
static bool write_surface(FILE *stream, const silt_surface *surface, obj_counts *written,
                          silt_error *error) {
    bool with_normals = !surface->welded && surface->triangle_count > 0;
    write_vectors(stream, "v", surface->positions, surface->vertex_count, 7);
    write_vectors(stream, "vn", surface->normals, with_normals ? surface->vertex_count : 0, 4);
    uint32_t *uvs = surface->uvs ? write_uvs(stream, surface, written, error) : NULL;
    if (surface->uvs && !uvs) {
        return false;
    }
    for (uint32_t at = 0; at < 3 * surface->triangle_count; at++) {
        uint32_t vertex = surface->triangles[at / 3][at % 3] + 1;
        fprintf(stream, "%s %u%s", at % 3 ? "" : "f", written->vertices + vertex,
                uvs || with_normals ? "/" : "");
        if (uvs) {
            fprintf(stream, "%u", uvs[at]);
        }
        if (with_normals) {
            fprintf(stream, "/%u", written->normals + vertex);
        }
        fputs(at % 3 == 2 ? "\n" : "", stream);
    }
    for (uint32_t e = 0; e < surface->edge_count; e++) {
        fprintf(stream, "l %u %u\n", written->vertices + surface->edges[e][0] + 1,
                written->vertices + surface->edges[e][1] + 1);
    }
    written->vertices += surface->vertex_count;
    written->normals += with_normals ? surface->vertex_count : 0;
    free(uvs);
    return true;
}

bool export_object(FILE *stream, const char *name, const silt_surface *surface, obj_counts *written,
                   silt_error *error) {
    if (surface->vertex_count > 0) {
        fputs("o ", stream);
        export_write_word(stream, name);
        fputs("\ns 1\n", stream);
    }
    return write_surface(stream, surface, written, error);
}
