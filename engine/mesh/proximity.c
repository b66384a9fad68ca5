#include "proximity.h"

static void fetch_triangle(const scaled_mesh *shape, uint32_t index, mesh_triangle *t) {
    const silt_mesh *mesh = shape->mesh;
    t->index = index;
    const gpu_corner *corners = &mesh->corners[3 * (size_t)index];
    for (int k = 0; k < 3; k++) {
        t->corners[k] = vmul(from_floats(corners[k].position), shape->size);
        if (mesh->velocities) {
            const float *velocity = mesh->velocities[3 * (size_t)index + (size_t)k];
            t->velocities[k] = vmul(from_floats(velocity), shape->size);
            t->corners[k] = vsub(t->corners[k], vscale(t->velocities[k], shape->ago));
        }
    }
    dvec3 across = t->dimensions == 3 ? vsub(t->corners[2], t->corners[0]) : dvec3_of(0, 0, 1);
    t->normal = normalize(cross(vsub(t->corners[1], t->corners[0]), across));
}

bool next_triangle(const scaled_mesh *shape, dvec3 p, double range, uint32_t *node,
                   mesh_triangle *t) {
    const silt_mesh *mesh = shape->mesh;
    t->dimensions = mesh->info.dimensions;
    while (*node < 2 * mesh->info.triangles - 1) {
        const gpu_node *box = &mesh->nodes[*node];
        dvec3 one = vsub(vmul(from_floats(box->min), shape->size), p);
        dvec3 other = vsub(vmul(from_floats(box->max), shape->size), p);
        dvec3 off = {0};
        for (int k = 0; k < t->dimensions; k++) {
            bool outside = one.at[k] * other.at[k] > 0;
            off.at[k] = outside ? fmin(fabs(one.at[k]), fabs(other.at[k])) : 0;
        }
        bool met = length(off) <= range;
        *node = met ? *node + 1 : box->skip;
        if (met && box->item >= 0) {
            fetch_triangle(shape, (uint32_t)box->item, t);
            return true;
        }
    }
    return false;
}

bool is_over(const mesh_triangle *t, dvec3 p) {
    bool over = length(t->normal) > 0;
    for (int k = 0; k < t->dimensions; k++) {
        dvec3 edge = vsub(t->corners[(k + 1) % t->dimensions], t->corners[k]);
        dvec3 inwards = t->dimensions == 3 ? cross(t->normal, edge) : edge;
        over = over && dot(inwards, vsub(p, t->corners[k])) >= -1e-9 * dot(edge, edge);
    }
    return over;
}

dvec3 off_triangle(const mesh_triangle *t, dvec3 p) {
    dvec3 off = vsub(p, t->corners[0]);
    if (is_over(t, p)) {
        return vscale(t->normal, dot(t->normal, off));
    }
    for (int k = 0; k < t->dimensions; k++) {
        dvec3 edge = vsub(t->corners[(k + 1) % t->dimensions], t->corners[k]);
        dvec3 from = vsub(p, t->corners[k]);
        double share = dot(from, edge) / fmax(dot(edge, edge), 1e-300);
        from = vsub(from, vscale(edge, fmin(fmax(share, 0), 1)));
        off = length(from) < length(off) ? from : off;
    }
    return off;
}

// Each corner weighs as much as the part of the triangle, or of the edge, that is opposite it.
dvec3 weights_on(const mesh_triangle *t, dvec3 p) {
    dvec3 parts = {0};
    for (int k = 0; k < t->dimensions; k++) {
        dvec3 next = vsub(t->corners[(k + 1) % t->dimensions], p);
        parts.at[k] =
            length(t->dimensions == 2 ? next : cross(next, vsub(t->corners[(k + 2) % 3], p)));
    }
    double total = parts.x + parts.y + parts.z;
    return total > 0 ? vscale(parts, 1 / total) : AXES[0];
}

dvec3 locate_on_mesh(const scaled_mesh *shape, dvec3 p, uint32_t *index) {
    mesh_triangle best = {.dimensions = shape->mesh->info.dimensions};
    fetch_triangle(shape, *index, &best);
    dvec3 nearest = off_triangle(&best, p);
    mesh_triangle t = best;
    for (uint32_t node = 0; next_triangle(shape, p, length(nearest), &node, &t);) {
        dvec3 off = off_triangle(&t, p);
        if (dot(off, off) < dot(nearest, nearest)) {
            nearest = off;
            best = t;
        }
    }
    *index = best.index;
    return weights_on(&best, vsub(p, nearest));
}
