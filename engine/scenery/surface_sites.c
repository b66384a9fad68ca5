#include "surface_sites.h"

#include "base/hash.h"
#include "base/list.h"
#include "engine/mesh/triangle_mesh.h"

// In 2D it is an edge, from a to b.
typedef struct facet {
    dvec3 a, b, c, normal;
    double area;
} facet;

// With its longest edge from a to b.
static facet facet_of(const silt_emitter_desc *desc, int dimensions, size_t index) {
    dvec3 scale = from_floats(desc->extent);
    dvec3 p[3];
    for (size_t k = 0; k < 3; k++) {
        p[k] = vmul(scale, from_floats(desc->mesh->corners[3 * index + k].position));
    }
    dvec3 normal = cross(vsub(p[1], p[0]), dimensions == 2 ? AXES[2] : vsub(p[2], p[0]));
    bool flipped = desc->mesh->inward != (scale.x * scale.y * scale.z < 0);
    int first = 0;
    for (int k = 1; dimensions == 3 && k < 3; k++) {
        if (length(vsub(p[(k + 1) % 3], p[k])) > length(vsub(p[(first + 1) % 3], p[first]))) {
            first = k;
        }
    }
    return (facet){p[first], p[(first + 1) % 3], p[(first + 2) % 3],
                   vscale(normalize(normal), flipped ? -1 : 1), length(normal) / (dimensions - 1)};
}

double surface_area(const silt_emitter_desc *desc, int dimensions) {
    if (desc->shape == SILT_EMIT_SPHERE) {
        return 2 * M_PI * desc->radius * (dimensions == 2 ? 1 : 2 * desc->radius);
    }
    double area = 0;
    for (size_t index = 0; index < desc->mesh->info.triangles; index++) {
        area += facet_of(desc, dimensions, index).area;
    }
    return area;
}

// A regular polygon, or a Fibonacci lattice.
static bool sphere_sites(const silt_emitter_desc *desc, int dimensions, double pitch,
                         site_list *sites) {
    double count = fmax(ceil(surface_area(desc, dimensions) / pow(pitch, dimensions - 1)), 2);
    double radius = fmax(desc->radius, pitch / 2 / (dimensions == 2 ? sin(M_PI / count) : 1));
    if (!array_grow(&sites->items, &sites->capacity, (size_t)count, sizeof(site))) {
        return false;
    }
    for (int k = 0; k < count; k++) {
        double angle = dimensions == 2 ? 2 * M_PI * k / count : M_PI * (3 - sqrt(5)) * k;
        double z = dimensions == 2 ? 0 : 1 - (2 * k + 1) / count;
        dvec3 heading = dvec3_of(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z);
        sites->items[sites->count++] =
            (site){.position = vscale(heading, radius), .heading = heading, .index = {k, 0}};
    }
    return true;
}

// The sites so far, in a hash table of cells two pitches wide. Links count from 1.
typedef struct packing {
    site_list *sites;
    dvec3 flow;
    double pitch, lift;
    uint32_t *heads;
    size_t buckets;
    uint32_t triangle; // that is being covered
} packing;

// The bits of `corner` choose among the eight cells that are within a pitch of the point.
static uint32_t *bucket_near(const packing *pack, dvec3 point, int corner) {
    uint32_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        double place = fmod(point.at[axis] / (2 * pack->pitch), 0x1p30);
        int side = fraction(place) < 0.5 ? -1 : 1;
        hash = hash_word(hash + (uint32_t)((int)floor(place) + (corner >> axis & 1 ? side : 0)));
    }
    return &pack->heads[hash % pack->buckets];
}

// Keeps the point if no site is within a pitch of it.
static bool offer(packing *pack, dvec3 point, dvec3 normal) {
    site_list *sites = pack->sites;
    dvec3 position = vadd(point, vscale(normal, pack->lift));
    dvec3 seen = reject(position, pack->flow);
    for (int corner = 0; corner < 8; corner++) {
        for (uint32_t k = *bucket_near(pack, seen, corner); k; k = sites->items[k - 1].next) {
            if (length(vsub(sites->items[k - 1].offset, seen)) < 0.999 * pack->pitch) {
                return true;
            }
        }
    }
    if (!array_grow(&sites->items, &sites->capacity, sites->count + 1, sizeof(site))) {
        return false;
    }
    uint32_t *head = bucket_near(pack, seen, 0);
    sites->items[sites->count] = (site){.position = position,
                                        .heading = normal,
                                        .offset = seen,
                                        .triangle = pack->triangle,
                                        .next = *head,
                                        .index = {(int)sites->count, 0}};
    *head = (uint32_t)++sites->count;
    return true;
}

// Points are offered row by row, which packs them more closely than a random order would.
static bool cover(packing *pack, const facet *face, int dimensions) {
    double stride = pack->pitch / 4;
    double height = dimensions == 2 ? 0 : 2 * face->area / length(vsub(face->b, face->a));
    bool ok = true;
    for (int row = 0; ok && row * stride <= height; row++) {
        double up = row ? row * stride / height : 0;
        dvec3 from = vlerp(face->a, face->c, up);
        dvec3 span = vsub(vlerp(face->b, face->c, up), from);
        for (int k = 0; ok && k * stride <= length(span); k++) {
            ok = offer(pack, vadd(from, vscale(normalize(span), k * stride)), face->normal);
        }
    }
    return ok;
}

bool surface_sites(const silt_emitter_desc *desc, int dimensions, dvec3 flow, double pitch,
                   site_list *sites) {
    if (desc->shape == SILT_EMIT_SPHERE) {
        return sphere_sites(desc, dimensions, pitch, sites);
    }
    packing pack = {
        .sites = sites,
        .flow = flow,
        .pitch = pitch,
        .lift = 1.01 * desc->particle_radius[1], // as in birth.glsl
        .buckets = 1024 + (size_t)(surface_area(desc, dimensions) / pow(pitch, dimensions - 1))};
    pack.heads = calloc(pack.buckets, sizeof *pack.heads);
    bool ok = pack.heads != NULL;
    for (size_t index = 0; ok && index < desc->mesh->info.triangles; index++) {
        facet face = facet_of(desc, dimensions, index);
        pack.triangle = (uint32_t)index;
        ok = !(face.area > 0) || cover(&pack, &face, dimensions);
    }
    free(pack.heads);
    return ok;
}
