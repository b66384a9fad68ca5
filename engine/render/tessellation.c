#include "tessellation.h"

#include "engine/mesh/sides.h"
#include "engine/particles/set_values.h"

#include <math.h>

// The drawn sets on the host, by their number of corners. `corners` has only the elements that are
// drawn as themselves, which `index` numbers.
typedef struct drawn_set {
    set_values all;
    const int32_t *marks; // or NULL
    silt_corners *corners;
    uint32_t *index;
    uint32_t count;
    bool has_uvs;
} drawn_set;

static void download(drawn_set *into, particle_set *set, uint32_t corners) {
    gpu_set *elements = gpu_drawn_elements(&set->data.sets, corners);
    if (!elements) {
        return;
    }
    into->all = set_download(set->data.gpu, elements);
    into->marks = corners > 2 ? into->all.values[gpu_marks_field(elements->desc->corners)] : NULL;
    into->has_uvs = elements->desc->corners == 3;
    into->corners = allocate(set->errors, into->all.count, sizeof *into->corners);
    into->index = allocate(set->errors, into->all.count, sizeof *into->index);
    const silt_corners *given = into->all.values[GPU_CORNERS_FIELD];
    if (!into->corners || !into->index || !sticky_ok(set->errors)) {
        return;
    }
    for (uint32_t e = 0; e < into->all.count; e++) {
        if (!into->marks || !(into->marks[e] & GPU_MARK_CARRIES) || !set->embedded.face_count) {
            memcpy(into->corners[into->count], given[e], sizeof *given);
            into->index[into->count++] = e;
        }
    }
}

static void add_vertices(gpu_mesh_topology *made, const drawn_set *sets,
                         const embedded_mesh *embedded) {
    for (uint32_t slot = 0; slot < made->counts.slots; slot++) {
        made->vertices[slot].anchor = GPU_NO_ANCHOR;
    }
    for (uint32_t corners = 2; corners <= 4; corners++) {
        const uint32_t *named = sets[corners].all.values[GPU_CORNERS_FIELD];
        for (size_t at = 0; at < 4 * (size_t)sets[corners].all.count; at++) {
            made->counts.covered += made->vertices[named[at]].anchor == GPU_NO_ANCHOR;
            made->vertices[named[at]].anchor = gpu_anchor(named[at], 1);
        }
    }
    for (uint32_t v = 0; v < embedded->vertex_count; v++) {
        made->vertices[made->counts.slots + v] = embedded->vertices[v];
    }
}

static void add_triangles(gpu_mesh_topology *made, const drawn_set *set, const bool *reversed) {
    for (uint32_t t = 0; t < set->count; t++) {
        uint32_t f = made->counts.faces++;
        made->faces[f].anchor = gpu_anchor(set->index[t], 3);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t from = reversed[t] ? (3 - k) % 3 : k;
            made->faces[f].vertices[k] = set->corners[t][from];
            for (uint32_t axis = 0; set->has_uvs && axis < 2; axis++) {
                const float *values = set->all.values[GPU_FIRST_UV_FIELD + 2 * from + axis];
                made->uvs[f][k][axis] = values[set->index[t]];
            }
        }
    }
}

static void add_embedded(gpu_mesh_topology *made, const embedded_mesh *embedded) {
    for (uint32_t t = 0; t < embedded->face_count; t++) {
        uint32_t f = made->counts.faces++;
        made->faces[f].anchor = GPU_NO_ANCHOR;
        memcpy(made->uvs[f], embedded->uvs[t], sizeof made->uvs[f]);
        for (uint32_t k = 0; k < 3; k++) {
            made->faces[f].vertices[k] = made->counts.slots + embedded->faces[t][k];
        }
    }
}

static bool is_wanted(const uint32_t *mates, uint32_t side, bool inner) {
    return inner ? mates[side] != NO_MATE && mates[side] > side : mates[side] == NO_MATE;
}

// Each is wound anticlockwise as seen from outside its tetrahedron.
static void add_sides(gpu_mesh_topology *made, const drawn_set *set, const uint32_t *mates,
                      bool inner) {
    static const int outward[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    for (uint32_t side = 0; side < 4 * set->count; side++) {
        if (!is_wanted(mates, side, inner)) {
            continue;
        }
        uint32_t element = set->index[side / 4];
        bool mirrored = set->marks[element] & GPU_MARK_MIRRORED;
        uint32_t f = made->counts.faces++;
        made->faces[f].anchor = gpu_anchor(element, 4);
        for (int k = 0; k < 3; k++) {
            made->faces[f].vertices[k] =
                set->corners[side / 4][outward[side % 4][mirrored ? 2 - k : k]];
        }
        if (inner) {
            made->beyond[f - made->counts.outer] = gpu_anchor(set->index[mates[side] / 4], 4);
        }
    }
}

// A counting sort. Filling each range from its end leaves the starts at their beginnings.
static void find_incidence(gpu_mesh_topology *made) {
    uint32_t *starts = made->incidence;
    uint32_t corners = 3 * made->counts.faces;
    for (uint32_t at = 0; at < corners; at++) {
        starts[made->faces[at / 3].vertices[at % 3]]++;
    }
    for (uint32_t v = 0, end = made->counts.vertices + 1; v <= made->counts.vertices; v++) {
        starts[v] = end += starts[v];
    }
    for (uint32_t at = corners; at-- > 0;) {
        made->incidence[--starts[made->faces[at / 3].vertices[at % 3]]] = at / 3;
    }
}

static bool make_room(gpu_mesh_topology *made, particle_set *set, const drawn_set *sets,
                      const uint32_t *mates, bool with_inner) {
    uint32_t inner = 0;
    double triangles = (double)sets[3].count + set->embedded.face_count;
    for (uint32_t side = 0; side < 4 * sets[4].count; side++) {
        inner += with_inner && is_wanted(mates, side, true);
        triangles += is_wanted(mates, side, false);
    }
    triangles += inner;
    double faces = triangles + sets[2].count;
    made->counts.slots = set->data.columns.slots;
    made->counts.vertices = made->counts.slots + set->embedded.vertex_count;
    double room = floor((set->data.gpu->max_length - 1.0 - made->counts.vertices) / 3);
    if (faces > room) {
        sticky_fail(set->errors, SILT_ERROR_LIMIT,
                    "group '%s' has %.0f faces to draw, and this device has room for %.0f; "
                    "give it `draw: particles`",
                    set->name, faces, fmax(room, 0));
        return false;
    }
    made->vertices = allocate(set->errors, made->counts.vertices, sizeof *made->vertices);
    made->faces = allocate(set->errors, (size_t)faces, sizeof *made->faces);
    made->beyond = allocate(set->errors, inner, sizeof *made->beyond);
    made->uvs = allocate(set->errors, (size_t)triangles, sizeof *made->uvs);
    made->incidence =
        allocate(set->errors, made->counts.vertices + 1 + 3 * (size_t)faces, sizeof(uint32_t));
    return made->vertices && made->faces && made->beyond && made->uvs && made->incidence;
}

static void build(gpu_render_mesh *mesh, particle_set *set, bool with_inner) {
    drawn_set sets[5] = {0};
    for (uint32_t corners = 2; corners <= 4; corners++) {
        download(&sets[corners], set, corners);
    }
    const silt_corners *triangles = (const silt_corners *)sets[3].corners;
    bool *reversed = find_reversed(set->errors, triangles, sets[3].count);
    uint32_t *mates =
        pair_sides(set->errors, (const silt_corners *)sets[4].corners, sets[4].count, 4);
    gpu_mesh_topology made = {0};
    if (sticky_ok(set->errors) && make_room(&made, set, sets, mates, with_inner)) {
        add_vertices(&made, sets, &set->embedded);
        add_triangles(&made, &sets[3], reversed);
        add_sides(&made, &sets[4], mates, false);
        add_embedded(&made, &set->embedded);
        made.counts.outer = made.counts.faces;
        if (with_inner) {
            add_sides(&made, &sets[4], mates, true);
        }
        made.counts.triangles = made.counts.faces;
        for (uint32_t e = 0; sets[2].corners && e < sets[2].count; e++) {
            const uint32_t *ends = sets[2].corners[e];
            made.faces[made.counts.faces++] =
                (gpu_mesh_face){{ends[0], ends[1], ends[1]}, gpu_anchor(e, 2)};
        }
        find_incidence(&made);
    }
    gpu_render_mesh_upload(set->data.gpu, mesh, &made);
    void *const owned[] = {reversed,    mates,    made.vertices, made.faces,
                           made.beyond, made.uvs, made.incidence};
    for (size_t i = 0; i < SILT_COUNT(owned); i++) {
        free(owned[i]);
    }
    for (uint32_t corners = 2; corners <= 4; corners++) {
        set_values_free(&sets[corners].all);
        free(sets[corners].corners);
        free(sets[corners].index);
    }
}

// The inside of a solid can come to light only if a tetrahedron is hidden or loses a corner.
bool tessellation_update(tessellation *made, particle_set *set) {
    uint64_t topology = 0;
    for (uint32_t corners = 2; corners <= 4; corners++) {
        const gpu_set *elements = gpu_drawn_elements(&set->data.sets, corners);
        topology += elements ? elements->topology : 0;
    }
    const gpu_set *solid = gpu_drawn_elements(&set->data.sets, 4);
    bool opens = solid && (gpu_hiding_fields(solid->desc) ||
                           set->summary.stats.count < set->data.columns.slots);
    if (topology != made->topology || (opens && !made->has_inner)) {
        build(&made->mesh, set, opens);
        made->topology = sticky_ok(set->errors) ? topology : UINT64_MAX;
        made->has_inner = opens;
    }
    if (made->mesh.counts.faces > 0) {
        gpu_render_mesh_deform(&made->mesh, &set->data);
    }
    return made->mesh.counts.faces > 0 && sticky_ok(set->errors);
}
