#include "liquid_surface.h"

#include "base/allocate.h"
#include "base/vector.h"
#include "marching_cubes.h"
#include "volume_fraction.h"

// Until the mesh is packed, lengths are in the largest radius, which is also about an edge's
// length.
enum { RELAXATIONS = 2, IRONINGS = 40 };
static const float deepest_dimple = 0.6F;
static const float sharp_bend = 0.2F;

// Sums over the edges that leave a vertex.
typedef struct umbrella {
    dvec3 normal;
    dvec3 offset;
    float bend;    // how far the neighbours' middle is along the normal
    float freedom; // how far it may move
    int edges;
} umbrella;

static void sum_umbrellas(const level_mesh *mesh, umbrella *sums) {
    memset(sums, 0, mesh->vertex_count * sizeof *sums);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t];
        dvec3 edges[3];
        for (int k = 0; k < 3; k++) {
            edges[k] = vsub(from_floats(mesh->positions[corners[(k + 1) % 3]]),
                            from_floats(mesh->positions[corners[k]]));
        }
        dvec3 area = cross(edges[0], edges[1]);
        for (int k = 0; k < 3; k++) {
            umbrella *own = &sums[corners[k]];
            own->normal = vadd(own->normal, area);
            own->offset = vadd(own->offset, edges[k]);
            own->edges++;
        }
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        sums[v].normal = length(sums[v].normal) > 0 ? normalize(sums[v].normal) : AXES[1];
    }
}

static void move_vertex(level_mesh *mesh, size_t v, dvec3 by) {
    to_floats(vadd(from_floats(mesh->positions[v]), by), mesh->positions[v]);
}

// Marching cubes leave slivers, which shade badly. Each vertex slides along the surface, half-way
// to the middle of its neighbours.
static void relax(level_mesh *mesh, const umbrella *sums) {
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        dvec3 offset = vscale(sums[v].offset, 0.5 / sums[v].edges);
        move_vertex(mesh, v, vsub(offset, vscale(sums[v].normal, dot(offset, sums[v].normal))));
    }
}

// `means` gets, for each vertex, the mean of its neighbours' values.
static void average(const level_mesh *mesh, const umbrella *sums, const float *values,
                    float *means) {
    memset(means, 0, mesh->vertex_count * sizeof *means);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t];
        means[corners[0]] += values[corners[1]];
        means[corners[1]] += values[corners[2]];
        means[corners[2]] += values[corners[0]];
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        means[v] /= (float)sums[v].edges;
    }
}

// Disorder among the particles leaves dimples, a fraction of a radius deep. Diffusion of the
// vertices along their normals irons them out, but may not move them farther than that, nor at all
// on what is as sharp as a stream or a sheet's rim. The broad part of the movement would only
// shrink the surface, and is taken back (Vollmer et al. 1999). `work` has three floats a vertex.
static void iron(level_mesh *mesh, umbrella *sums, float *work) {
    size_t count = mesh->vertex_count;
    float *heights = work;
    float *broad = work + count;
    float *means = work + 2 * count;
    for (size_t v = 0; v < count; v++) {
        sums[v].bend = (float)(dot(sums[v].offset, sums[v].normal) / sums[v].edges);
        broad[v] = fabsf(sums[v].bend);
    }
    average(mesh, sums, broad, means);
    for (size_t v = 0; v < count; v++) {
        sums[v].freedom = deepest_dimple * fmaxf(1 - means[v] / sharp_bend, 0);
    }
    for (int round = 0; round < IRONINGS; round++) {
        average(mesh, sums, heights, means);
        for (size_t v = 0; v < count; v++) {
            float height = 0.1F * heights[v] + 0.9F * (means[v] + sums[v].bend);
            float most = sums[v].freedom;
            broad[v] = heights[v] = height > most ? most : height < -most ? -most : height;
        }
    }
    for (int round = 0; round < IRONINGS; round++) {
        average(mesh, sums, broad, means);
        memcpy(broad, means, count * sizeof *broad);
    }
    for (size_t v = 0; v < count; v++) {
        move_vertex(mesh, v, vscale(sums[v].normal, heights[v] - broad[v]));
    }
}

// Flat triangles cut inside a curved surface, which would cost a drop a quarter of its volume. The
// mean gap is that at the middles of the edges, where it is (n1 - n0) . (x1 - x0) / 8.
static void make_up_for_chords(level_mesh *mesh, const umbrella *sums, float *gaps) {
    memset(gaps, 0, mesh->vertex_count * sizeof *gaps);
    for (size_t at = 0; at < 3 * mesh->triangle_count; at++) {
        uint32_t from = mesh->triangles[at / 3][at % 3];
        uint32_t to = mesh->triangles[at / 3][(at + 1) % 3];
        dvec3 edge = vsub(from_floats(mesh->positions[to]), from_floats(mesh->positions[from]));
        gaps[from] += (float)dot(vsub(sums[to].normal, sums[from].normal), edge) / 8;
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        move_vertex(mesh, v, vscale(sums[v].normal, (double)gaps[v] / sums[v].edges));
    }
}

// Leaves the normals in the sums.
static bool fair(level_mesh *mesh, umbrella *sums) {
    float *work = allocate_or_fail(mesh->vertex_count, 3 * sizeof *work, NULL);
    if (!work) {
        return false;
    }
    for (int round = 0; round < RELAXATIONS; round++) {
        sum_umbrellas(mesh, sums);
        relax(mesh, sums);
    }
    sum_umbrellas(mesh, sums);
    iron(mesh, sums, work);
    make_up_for_chords(mesh, sums, work);
    sum_umbrellas(mesh, sums);
    free(work);
    return true;
}

static silt_surface *pack(const level_mesh *mesh, const umbrella *sums, double unit) {
    size_t vertices = mesh->vertex_count;
    silt_surface *surface =
        malloc(sizeof *surface + (2 * vertices + mesh->triangle_count) * sizeof(float[3]));
    if (!surface) {
        return NULL;
    }
    float(*positions)[3] = (void *)(surface + 1);
    float(*normals)[3] = positions + vertices;
    uint32_t(*triangles)[3] = (void *)(normals + vertices);
    for (size_t v = 0; v < vertices; v++) {
        to_floats(vscale(from_floats(mesh->positions[v]), unit), positions[v]);
        to_floats(sums[v].normal, normals[v]);
    }
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        memcpy(triangles[t], mesh->triangles[t], sizeof *triangles);
    }
    *surface = (silt_surface){.vertex_count = (uint32_t)vertices,
                              .triangle_count = (uint32_t)mesh->triangle_count,
                              .welded = true,
                              .positions = (const float(*)[3])positions,
                              .normals = (const float(*)[3])normals,
                              .triangles = (const uint32_t(*)[3])triangles};
    return surface;
}

silt_surface *liquid_surface_create(particle_cells *cells, silt_error *error) {
    voxels field = {0};
    level_mesh mesh = {0};
    bool marched =
        volume_fraction_splat(cells, &field) && marching_cubes(&field, SURFACE_LEVEL, &mesh);
    voxels_free(&field);
    umbrella *sums = marched ? allocate_or_fail(mesh.vertex_count, sizeof *sums, NULL) : NULL;
    silt_surface *surface = sums && fair(&mesh, sums) ? pack(&mesh, sums, cells->unit) : NULL;
    free(sums);
    free(mesh.positions);
    free(mesh.triangles);
    return surface || silt_out_of_memory(error) ? surface : NULL;
}
