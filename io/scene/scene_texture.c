// A group's texture: the one that its style names, or else the one that its mesh does. And the
// colours that a source takes from its mesh.
#include "scene.h"

#include "base/allocate.h"
#include "base/os/file.h"
#include "base/text.h"
#include "base/vector.h"
#include "io/image/image_file.h"

#include <stdlib.h>
#include <strings.h>

static bool has_surface(const scene_group *group) {
    return group->solver &&
           (silt_solver_draws(group->solver, 3) || silt_solver_draws(group->solver, 4));
}

// Models come with images far larger than a texture may be, so a surface's is shrunk to fit.
static void keep(reader *in, image read, silt_style *style) {
    image_shrink(&read, SILT_MAX_TEXTURE);
    size_t size = (size_t)read.width * (size_t)read.height * 4;
    uint8_t *kept = reader_allocate(in, size, 1);
    style->texture = kept ? memcpy(kept, read.pixels, size) : NULL;
    style->texture_width = read.width;
    style->texture_height = read.height;
    free(read.pixels);
}

void read_texture(reader *in, const node *value, scene_group *group) {
    bool none =
        value && value->kind == NODE_SCALAR && !value->null && strcmp(value->text, "none") == 0;
    const char *path = none ? NULL : read_path(in, value);
    if (!path) {
        return;
    }
    silt_error cause;
    image read = image_read(path, has_surface(group) ? IMAGE_MAX_SIDE : SILT_MAX_TEXTURE, &cause);
    if (read.pixels) {
        keep(in, read, &group->style);
    } else {
        reader_fail_from(in, value, &cause);
    }
}

// Exporters often write a path on the artist's own machine, so the image is also sought beside the
// mesh. Only a hook's wish to stop fails the scene.
static bool locate(reader *in, const node *file, const char *name, char path[SILT_PATH_MAX]) {
    const char *const tries[] = {name, os_base_name(name)};
    char mesh[SILT_PATH_MAX];
    bool found = false;
    for (size_t i = 0; !found && i < SILT_COUNT(tries) && reader_ok(in); i++) {
        silt_error cause = {0};
        found = os_path_beside(file->file ? file->file : "", file->text, mesh) &&
                os_path_beside(mesh, tries[i], path) && is_provided(in, path, &cause) &&
                os_file_size(path) > 0;
        if (cause.code == SILT_ERROR_STOPPED) {
            reader_fail_from(in, file, &cause);
        }
    }
    return found;
}

// The shape is of use without its image, so any fault in that is only a warning.
static image read_mesh_image(reader *in, const silt_mesh *mesh, const node *map) {
    const silt_mesh_image *named = &silt_mesh_get_info(mesh)->image;
    const node *file = node_find(map, "file");
    char path[SILT_PATH_MAX];
    silt_error cause;
    image read = {0};
    if (named->bytes) {
        read = image_decode(named->bytes, named->size, "the one inside it", IMAGE_MAX_SIDE, &cause);
    } else if (!named->file) {
        return read;
    } else if (file && locate(in, file, named->file, path) && add_input(in, path)) {
        read = image_read(path, IMAGE_MAX_SIDE, &cause);
    } else {
        silt_fail(&cause, SILT_ERROR_INPUT, "%.200s is not there", named->file);
    }
    if (!read.pixels && reader_ok(in)) {
        reader_warn(in, file, "the mesh is drawn without its image: %s", cause.message);
    } else if (named->has_others && reader_ok(in)) {
        reader_warn(in, file,
                    "the mesh has several images, and only that of the most faces is drawn");
    }
    return read;
}

bool wants_mesh_colors(const node *map) {
    const node *value = node_find(map, "color");
    return value && value->kind == NODE_SCALAR && strcasecmp(value->text, "mesh") == 0;
}

void read_mesh_colors(reader *in, silt_mesh *mesh, const node *map) {
    const silt_mesh_info *info = reader_ok(in) ? silt_mesh_get_info(mesh) : NULL;
    silt_error cause;
    if (!info) {
        reader_fail(in, node_find(map, "color"),
                    "only a fill or an emitter that is a mesh can take its colours from one");
        return;
    }
    image read = info->has_uvs && !info->has_texture ? read_mesh_image(in, mesh, map) : (image){0};
    image_shrink(&read, SILT_MAX_TEXTURE);
    if ((read.pixels &&
         !silt_mesh_set_texture(mesh, read.pixels, read.width, read.height, &cause)) ||
        !silt_mesh_get_colors(mesh, &(float){0}, 0, &(uint32_t){0}, &cause)) {
        reader_fail_from(in, node_find(map, "color"), &cause);
    }
    free(read.pixels);
}

// The columns of the source's transform are at right angles, which makes it easy to undo.
void color_fill(reader *in, const scene_group *group, scene_source *made) {
    const silt_field *field = color_field_of(group->solver);
    point_cloud *particles = &made->particles;
    const float *positions = (const float *)point_cloud_find(particles, "position");
    word *colors = field && reader_ok(in)
                       ? point_cloud_field(particles, field->name, 1, sticky_slot(&in->errors))
                       : NULL;
    float *own = colors ? allocate(&in->errors, particles->count, sizeof(float[3])) : NULL;
    dvec3 columns[4];
    for (int k = 0; k < 4; k++) {
        columns[k] = dvec3_of(made->transform[0][k], made->transform[1][k], made->transform[2][k]);
    }
    for (size_t i = 0; own && i < 3 * (size_t)particles->count; i++) {
        dvec3 arm = vsub(from_floats(&positions[i - i % 3]), columns[3]);
        own[i] = (float)(dot(arm, columns[i % 3]) / dot(columns[i % 3], columns[i % 3]));
    }
    silt_error cause;
    if (own && !silt_mesh_get_colors(made->mesh, own, particles->count, &colors->bits, &cause)) {
        reader_fail_from(in, made->at, &cause);
    }
    free(own);
}

static bool looks_alike(const silt_mesh *a, const silt_mesh *b) {
    const silt_mesh_image *x = &silt_mesh_get_info(a)->image;
    const silt_mesh_image *y = &silt_mesh_get_info(b)->image;
    return same_text(x->file, y->file) && x->size == y->size &&
           (!x->bytes || !y->bytes || memcmp(x->bytes, y->bytes, x->size) == 0);
}

static bool is_mapped(const scene_source *source) {
    return source->mesh && !wants_mesh_colors(source->at) &&
           silt_mesh_get_info(source->mesh)->has_uvs;
}

void adopt_mesh_texture(reader *in, scene_group *group) {
    const node *map = node_find(group->at, "style");
    silt_style *style = &group->style;
    if (!reader_ok(in) || !has_surface(group) || is_given(in, node_find(map, "texture")) ||
        style->color_by || style->draw > SILT_DRAW_POINTS) {
        return;
    }
    const silt_mesh *owner = NULL;
    for (size_t s = 0; !owner && s < group->source_count && reader_ok(in); s++) {
        const scene_source *source = &group->sources[s];
        image read = is_mapped(source) ? read_mesh_image(in, source->mesh, source->at) : (image){0};
        if (read.pixels) {
            keep(in, read, style);
            owner = source->mesh;
        }
    }
    for (size_t s = 0; owner && s < group->source_count; s++) {
        if (is_mapped(&group->sources[s]) && !looks_alike(owner, group->sources[s].mesh)) {
            reader_warn(in, group->sources[s].at,
                        "a group has one texture, so this mesh is drawn with another's; give it a "
                        "group of its own");
        }
    }
    if (owner && !is_given(in, node_find(map, "color"))) {
        memcpy(style->color, (const float[]){1, 1, 1}, sizeof style->color);
    }
}
