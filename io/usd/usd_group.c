#include "usd_group.h"

#include "base/allocate.h"
#include "base/srgb.h"
#include "io/particles/export_colors.h"
#include "io/surface/liquid_surface.h"

#include <float.h>

// Nine digits tell any two floats apart. Renderers use velocities only if their samples are at the
// same times as the points'.
static const usd_attribute points = {"point3f[] points", .width = 3, .digits = 9,
                                     .every_frame = true};
static const usd_attribute velocities = {"vector3f[] velocities", .width = 3, .digits = 9,
                                         .every_frame = true};
static const usd_attribute surface_velocities = {"vector3f[] velocities", .width = 3, .digits = 5,
                                                 .every_frame = true};
static const usd_attribute widths = {"float[] widths", "vertex", .width = 1, .digits = 9};
static const usd_attribute colors = {"color3f[] primvars:displayColor", "vertex", .width = 3,
                                     .digits = 4};
static const usd_attribute opacities = {"float[] primvars:displayOpacity", "vertex", .width = 1,
                                        .digits = 4};
static const usd_attribute ages = {"float[] primvars:age", "vertex", .width = 1, .digits = 9};
static const usd_attribute lifetimes = {"float[] primvars:lifetime", "vertex", .width = 1,
                                        .digits = 9};
static const usd_attribute normals = {"normal3f[] normals", "vertex", .width = 3, .digits = 4};
static const usd_attribute uvs = {"texCoord2f[] primvars:st", "faceVarying", .width = 2,
                                  .digits = 7};
static const usd_attribute ids = {"int64[] ids", .scalar = USD_UINT, .width = 1};
static const usd_attribute face_sizes = {"int[] faceVertexCounts", .scalar = USD_UINT, .width = 1};
static const usd_attribute corners = {"int[] faceVertexIndices", .scalar = USD_UINT, .width = 1};
static const usd_attribute curve_sizes = {"int[] curveVertexCounts", .scalar = USD_UINT,
                                          .width = 1};
static const usd_attribute visibility = {"token visibility", .scalar = USD_TOKEN,
                                         .shape = USD_SINGLE};
// That of nothing is inside out, as USD's own is.
static const float no_extent[2][3] = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
static const usd_attribute extent = {"float3[] extent", .width = 3, .digits = 9, .blank = no_extent,
                                     .blank_count = 2};

// What a particle passes on to the vertices near it.
typedef struct traits {
    float velocity[3];
    float color[3]; // linear
    float width, opacity;
} traits;

typedef struct group_writer {
    usd_layer *layer;
    usd_prim *prim;
    const export_group *source;
    uint32_t count;
    traits *particles;
    particle_cells cells; // if it has a surface
    bool translucent;
} group_writer;

static void gather_traits(group_writer *out) {
    const silt_style *style = silt_group_get_style(out->source->group);
    const float(*velocity)[3] = silt_snapshot_field(out->source->snapshot, "velocity");
    const float *radii = silt_snapshot_field(out->source->snapshot, "radius");
    out->translucent = style->opacity < 1 || style->opacity_over_life.count > 0;
    export_palette palette;
    if (!out->particles ||
        !export_palette_of(out->source, &palette, sticky_slot(&out->layer->errors))) {
        return;
    }
    float linear[256];
    for (int level = 0; level < 256; level++) {
        linear[level] = srgb_to_linear((float)level / 255);
    }
    for (size_t i = 0; i < out->count; i++) {
        uint32_t color = export_color(&palette, i);
        out->particles[i] =
            (traits){{velocity[i][0], velocity[i][1], velocity[i][2]},
                     {linear[color >> 16], linear[color >> 8 & 255], linear[color & 255]},
                     2 * radii[i] * export_over_life(&palette, &style->size_over_life, i),
                     style->opacity * export_over_life(&palette, &style->opacity_over_life, i)};
    }
}

// What points, meshes and curves all have.
static void put_vertices(group_writer *out, usd_prim *prim, const float (*x)[3], const traits *each,
                         size_t count, bool have_widths) {
    float box[2][3];
    memcpy(box, no_extent, sizeof box);
    for (size_t at = 0; at < 3 * count; at++) {
        float radius = have_widths ? each[at / 3].width / 2 : 0;
        box[0][at % 3] = fminf(box[0][at % 3], x[at / 3][at % 3] - radius);
        box[1][at % 3] = fmaxf(box[1][at % 3], x[at / 3][at % 3] + radius);
    }
    usd_put(out->layer, prim, &extent, box, sizeof box[0], 2);
    usd_put(out->layer, prim, &points, x, sizeof *x, count);
    usd_put(out->layer, prim, each == out->particles ? &velocities : &surface_velocities,
            each->velocity, sizeof *each, count);
    if (have_widths) {
        usd_put(out->layer, prim, &widths, &each->width, sizeof *each, count);
    }
    usd_put(out->layer, prim, &colors, each->color, sizeof *each, count);
    if (out->translucent) {
        usd_put(out->layer, prim, &opacities, &each->opacity, sizeof *each, count);
    }
}

static void put_field(group_writer *out, usd_prim *prim, const usd_attribute *attribute,
                      const char *field) {
    if (silt_group_has_field(out->source->group, field)) {
        usd_put(out->layer, prim, attribute, silt_snapshot_field(out->source->snapshot, field),
                sizeof(word), out->count);
    }
}

static void put_particles(group_writer *out, bool shown) {
    usd_prim *prim = usd_define(out->layer, out->prim, "Points", "particles", NULL);
    const char *state = shown ? "inherited" : "invisible";
    usd_put(out->layer, prim, &visibility, state, 1, strlen(state));
    put_vertices(out, prim, silt_snapshot_field(out->source->snapshot, "position"), out->particles,
                 out->count, true);
    put_field(out, prim, &ids, "id");
    put_field(out, prim, &ages, "age");
    put_field(out, prim, &lifetimes, "lifetime");
}

// These take their traits from the particles.
static void put_surface_vertices(group_writer *out, usd_prim *prim, const float (*x)[3],
                                 size_t count, bool have_widths) {
    traits *each = allocate(&out->layer->errors, count, sizeof *each);
    if (each) {
        particle_cells_interpolate(&out->cells, (const float *)out->particles,
                                   sizeof *each / sizeof(float), x, count, (float *)each);
        put_vertices(out, prim, x, each, count, have_widths);
    }
    free(each);
}

static void put_mesh(group_writer *out, usd_prim *prim, const silt_surface *mesh) {
    size_t faces = mesh->triangle_count;
    put_surface_vertices(out, prim, mesh->positions, mesh->vertex_count, false);
    usd_put(out->layer, prim, &normals, mesh->normals, sizeof *mesh->normals, mesh->vertex_count);
    usd_put(out->layer, prim, &face_sizes, &(uint32_t){3}, 0, faces);
    usd_put(out->layer, prim, &corners, mesh->triangles, sizeof(uint32_t), 3 * faces);
    if (mesh->uvs) {
        usd_put(out->layer, prim, &uvs, mesh->uvs, sizeof(float[2]), 3 * faces);
    }
}

#define POLYGONS "uniform token subdivisionScheme = \"none\"\n"

static void put_liquid(group_writer *out) {
    silt_surface *surface = liquid_surface_create(&out->cells, sticky_slot(&out->layer->errors));
    if (surface) {
        put_mesh(out, usd_define(out->layer, out->prim, "Mesh", "liquid", POLYGONS), surface);
    }
    free(surface);
}

// Without the vertices that only edges have.
static void put_triangles(group_writer *out, const silt_surface *surface) {
    size_t count = surface->vertex_count;
    sticky_error *errors = &out->layer->errors;
    uint32_t *numbers = allocate(errors, count, sizeof *numbers); // plus 1
    float(*vectors)[3] = allocate(errors, 2 * count, sizeof *vectors);
    uint32_t(*triangles)[3] = allocate(errors, surface->triangle_count, sizeof *triangles);
    if (numbers && vectors && triangles) {
        size_t used = 3 * (size_t)surface->triangle_count;
        for (size_t at = 0; at < used; at++) {
            numbers[surface->triangles[at / 3][at % 3]] = 1;
        }
        silt_surface mesh = {.triangle_count = surface->triangle_count,
                             .positions = (const float(*)[3])vectors,
                             .normals = (const float(*)[3])vectors + count,
                             .triangles = (const uint32_t(*)[3])triangles,
                             .uvs = surface->uvs};
        for (size_t v = 0; v < count; v++) {
            if (numbers[v]) {
                memcpy(vectors[mesh.vertex_count], surface->positions[v], sizeof *vectors);
                memcpy(vectors[count + mesh.vertex_count], surface->normals[v], sizeof *vectors);
                numbers[v] = ++mesh.vertex_count;
            }
        }
        for (size_t at = 0; at < used; at++) {
            triangles[at / 3][at % 3] = numbers[surface->triangles[at / 3][at % 3]] - 1;
        }
        put_mesh(out,
                 usd_define(out->layer, out->prim, "Mesh", "mesh",
                            POLYGONS "uniform bool doubleSided = 1\n"),
                 &mesh);
    }
    free(numbers);
    free(vectors);
    free(triangles);
}

static bool coincide(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

// Edges that follow on from each other are one curve. A torn one has no length, and is left out.
static void put_edges(group_writer *out, const silt_surface *surface) {
    float(*x)[3] = allocate(&out->layer->errors, 2 * (size_t)surface->edge_count, sizeof *x);
    uint32_t *sizes = allocate(&out->layer->errors, surface->edge_count, sizeof *sizes);
    size_t count = 0;
    size_t curves = 0;
    for (uint32_t e = 0; x && sizes && e < surface->edge_count; e++) {
        const float *from = surface->positions[surface->edges[e][0]];
        const float *to = surface->positions[surface->edges[e][1]];
        if (coincide(from, to)) {
            continue;
        }
        if (count == 0 || !coincide(x[count - 1], from)) {
            memcpy(x[count++], from, sizeof *x);
            sizes[curves++] = 1;
        }
        memcpy(x[count++], to, sizeof *x);
        sizes[curves - 1]++;
    }
    usd_prim *prim = usd_define(out->layer, out->prim, "BasisCurves", "curves",
                                "uniform token type = \"linear\"\n");
    put_surface_vertices(out, prim, (const float(*)[3])x, count, true);
    usd_put(out->layer, prim, &curve_sizes, sizes, sizeof *sizes, curves);
    free(x);
    free(sizes);
}

static bool sort_cells(group_writer *out) {
    return sticky_ok(&out->layer->errors) &&
           particle_cells_sort(&out->cells, out->source->snapshot,
                               silt_group_name(out->source->group),
                               sticky_slot(&out->layer->errors));
}

// Returns whether there are any.
static bool put_elements(group_writer *out) {
    silt_surface *surface =
        silt_surface_create(out->source->group, sticky_slot(&out->layer->errors));
    bool any = surface && surface->vertex_count > 0 && out->count > 0 && sort_cells(out);
    if (any && surface->triangle_count > 0) {
        put_triangles(out, surface);
    }
    if (any && surface->edge_count > 0) {
        put_edges(out, surface);
    }
    silt_free(surface);
    return any;
}

void usd_put_group(usd_layer *layer, usd_prim *prim, const export_group *source, int dimensions) {
    group_writer out = {layer, prim, source, .count = silt_snapshot_count(source->snapshot)};
    traits *particles = out.particles = allocate(&layer->errors, out.count, sizeof *particles);
    gather_traits(&out);
    bool is_liquid = dimensions == 3 && export_is_liquid(source);
    if (is_liquid && sort_cells(&out)) {
        put_liquid(&out);
    }
    bool has_elements = sticky_ok(&layer->errors) && export_has_elements(source) &&
                        silt_group_get_style(source->group)->draw != SILT_DRAW_PARTICLES &&
                        put_elements(&out);
    if (sticky_ok(&layer->errors)) {
        put_particles(&out, !is_liquid && !has_elements);
    }
    particle_cells_free(&out.cells);
    free(particles);
}
