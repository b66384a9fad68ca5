#include "surface_copy.h"

#include <math.h>

typedef struct mesh_copy {
    gpu_mesh_counts counts;
    float (*places)[4], (*normals)[4];
    gpu_mesh_face *faces;
    float (*uvs)[3][2]; // or NULL
    uint32_t *numbers;  // of each vertex in a welded surface, plus one; 0 if no face has it
} mesh_copy;

// The writable side of a silt_surface.
typedef struct surface_arrays {
    float (*positions)[3], (*normals)[3];
    uint32_t (*triangles)[3], (*edges)[2];
} surface_arrays;

static void *read_back(gpu_context *gpu, gpu_array *array, uint32_t count) {
    void *elements = allocate(gpu->errors, count, GPU_TEXEL);
    if (elements && array->length) {
        gpu_array_read(gpu, array, count, elements);
    }
    return elements;
}

static bool is_inner(const gpu_mesh_counts *counts, uint32_t face) {
    return face >= counts->outer && face < counts->triangles;
}

// A face that is hidden, or that a periodic wall would stretch, needs vertices of its own. Since
// the topology must last, so does every face if any ever might.
static bool may_come_apart(const particle_set *set, const gpu_params *params) {
    bool hides = false;
    for (uint32_t corners = 2; corners <= 4; corners++) {
        const gpu_set *elements = gpu_drawn_elements(&set->data.sets, corners);
        hides |= elements && gpu_hiding_fields(elements->desc);
    }
    bool governed = false;
    bool changed = false;
    for (uint32_t i = 0; i < params->count; i++) {
        if (params->table[i].flags & SILT_PARAM_HIDES) {
            governed = true;
            changed |= params->values[i][0] != params->table[i].value[0];
        }
    }
    const silt_world_desc *world = &set->data.globals->domain;
    bool wraps = false;
    for (int axis = 0; axis < world->dimensions; axis++) {
        wraps |= world->walls[axis] == SILT_WALL_PERIODIC;
    }
    return wraps || (hides && (changed || !governed));
}

// Moves each vertex that does not show to the one that does and is fewest edges away, so that its
// faces shrink to nothing. A piece of which none shows becomes a point.
static void gather_lost(mesh_copy *copy, gpu_context *gpu, gpu_render_mesh *mesh) {
    uint32_t count = copy->counts.vertices;
    uint32_t *queue = allocate(gpu->errors, count, sizeof *queue);
    uint32_t end = 0;
    bool any_lost = false;
    for (uint32_t v = 0; queue && v < count; v++) {
        if (copy->numbers[v] && copy->places[v][3] > 0) {
            queue[end++] = v;
        }
        any_lost |= copy->numbers[v] && !(copy->places[v][3] > 0);
    }
    uint32_t *incidence =
        any_lost ? read_back(gpu, &mesh->incidence, gpu_incidence_length(&copy->counts)) : NULL;
    for (uint32_t seed = 0, next = 0; incidence && gpu_ok(gpu) && seed < count; seed++) {
        if (next == end && copy->numbers[seed] && !(copy->places[seed][3] > 0)) {
            copy->places[queue[end++] = seed][3] = 1;
        }
        for (; next < end; next++) {
            uint32_t v = queue[next];
            for (uint32_t at = 3 * incidence[v]; at < 3 * incidence[v + 1]; at++) {
                uint32_t other = copy->faces[incidence[at / 3]].vertices[at % 3];
                if (!is_inner(&copy->counts, incidence[at / 3]) && !(copy->places[other][3] > 0)) {
                    memcpy(copy->places[queue[end++] = other], copy->places[v], sizeof(float[4]));
                }
            }
        }
    }
    free(queue);
    free(incidence);
}

static uint32_t number_vertices(mesh_copy *copy) {
    for (size_t at = 0; at < 3 * (size_t)copy->counts.faces; at++) {
        copy->numbers[copy->faces[at / 3].vertices[at % 3]] |=
            !is_inner(&copy->counts, (uint32_t)(at / 3));
    }
    uint32_t count = 0;
    for (uint32_t v = 0; v < copy->counts.vertices; v++) {
        copy->numbers[v] = copy->numbers[v] ? ++count : 0;
    }
    return count;
}

static silt_surface *new_surface(sticky_error *errors, const mesh_copy *copy, uint32_t vertices,
                                 surface_arrays *arrays) {
    size_t triangles = copy->counts.outer;
    size_t edges = copy->counts.faces - copy->counts.triangles;
    size_t words = 6 * (size_t)vertices + (copy->uvs ? 9 : 3) * triangles + 2 * edges;
    silt_surface *surface = allocate(errors, 1, sizeof *surface + 4 * words);
    if (!surface) {
        return NULL;
    }
    arrays->positions = (void *)(surface + 1);
    arrays->normals = arrays->positions + vertices;
    arrays->triangles = (void *)(arrays->normals + vertices);
    arrays->edges = (void *)(arrays->triangles + triangles);
    *surface = (silt_surface){
        .vertex_count = vertices,
        .triangle_count = (uint32_t)triangles,
        .edge_count = (uint32_t)edges,
        .positions = (const float(*)[3])arrays->positions,
        .normals = (const float(*)[3])arrays->normals,
        .triangles = (const uint32_t(*)[3])arrays->triangles,
        .edges = (const uint32_t(*)[2])arrays->edges,
        .uvs = copy->uvs ? memcpy(arrays->edges + edges, copy->uvs, triangles * sizeof *copy->uvs)
                         : NULL};
    return surface;
}

// Beside the face's first vertex, or on it if the face is hidden.
static void place_apart(const mesh_copy *copy, const silt_world_desc *world,
                        const gpu_mesh_face *face, uint32_t corner, float position[3]) {
    const float *first = copy->places[face->vertices[0]];
    const float *own = face->anchor ? copy->places[face->vertices[corner]] : first;
    for (int axis = 0; axis < 3; axis++) {
        float period = world->max[axis] - world->min[axis];
        bool wraps = axis < world->dimensions && world->walls[axis] == SILT_WALL_PERIODIC;
        position[axis] =
            own[axis] - (wraps ? period * roundf((own[axis] - first[axis]) / period) : 0);
    }
}

static void fill(const surface_arrays *arrays, const mesh_copy *copy, const silt_world_desc *world,
                 bool welded) {
    for (uint32_t f = 0, next = 0; f < copy->counts.faces; f++) {
        const gpu_mesh_face *face = &copy->faces[f];
        bool is_edge = f >= copy->counts.triangles;
        for (uint32_t k = 0; !is_inner(&copy->counts, f) && k < (is_edge ? 2U : 3U); k++) {
            uint32_t from = face->vertices[k];
            uint32_t to = welded ? copy->numbers[from] - 1 : next++;
            (is_edge ? arrays->edges[f - copy->counts.triangles] : arrays->triangles[f])[k] = to;
            memcpy(arrays->positions[to], copy->places[from], sizeof(float[3]));
            if (!welded) {
                place_apart(copy, world, face, k, arrays->positions[to]);
            }
            const float *normal = copy->normals[from];
            bool has_normal = normal[0] != 0 || normal[1] != 0 || normal[2] != 0;
            memcpy(arrays->normals[to], has_normal ? normal : (const float[3]){0, 0, 1},
                   sizeof(float[3]));
        }
    }
}

silt_surface *surface_copy(tessellation *made, particle_set *set, const gpu_params *params) {
    gpu_context *gpu = set->data.gpu;
    gpu_render_mesh *mesh = &made->mesh;
    mesh_copy copy = {0};
    surface_arrays arrays = {0};
    if (!tessellation_update(made, set)) {
        return gpu_ok(gpu) ? new_surface(set->errors, &copy, 0, &arrays) : NULL;
    }
    const gpu_mesh_counts *counts = &mesh->counts;
    copy = (mesh_copy){*counts,
                       read_back(gpu, &mesh->results[GPU_MESH_PLACES], counts->vertices),
                       read_back(gpu, &mesh->results[GPU_MESH_NORMALS], counts->vertices),
                       read_back(gpu, &mesh->results[GPU_MESH_SHOWN], counts->faces),
                       mesh->has_uvs ? read_back(gpu, &mesh->uvs, 3 * counts->outer) : NULL,
                       allocate(set->errors, counts->vertices, sizeof *copy.numbers)};
    bool welded = !may_come_apart(set, params);
    uint32_t vertices = 3 * counts->outer + 2 * (counts->faces - counts->triangles);
    if (welded && gpu_poll(gpu)) {
        vertices = number_vertices(&copy);
        gather_lost(&copy, gpu, mesh);
    }
    silt_surface *surface =
        gpu_poll(gpu) ? new_surface(set->errors, &copy, vertices, &arrays) : NULL;
    if (surface) {
        surface->welded = welded;
        fill(&arrays, &copy, &set->data.globals->domain, welded);
    }
    free(copy.places);
    free(copy.normals);
    free(copy.faces);
    free(copy.uvs);
    free(copy.numbers);
    return surface;
}
