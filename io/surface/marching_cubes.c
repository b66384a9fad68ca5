// Marching cubes without a table. The surface's outline is found on each face of a cube, and joined
// into loops. Two cubes agree on the face that they share, so the mesh is closed.
#include "marching_cubes.h"

#include <math.h>
#include <string.h>

enum { ROWS = VOXEL_SIDE * VOXEL_SIDE, WHOLE_ROW = (1 << VOXEL_SIDE) - 1 };

typedef struct marcher {
    voxels *field;
    float level;
    level_mesh *mesh;
} marcher;

// Corners have bits for x, y and z.
static void offset_by(const int32_t from[3], int corner, int32_t step, int32_t node[3]) {
    for (int axis = 0; axis < 3; axis++) {
        node[axis] = from[axis] + step * (corner >> axis & 1);
    }
}

// Of a node in the block or just past it.
static const voxel_block *holder_of(const voxel_block *block, const int32_t within[3]) {
    return block->above[within[0] / VOXEL_SIDE + 2 * (within[1] / VOXEL_SIDE) +
                        4 * (within[2] / VOXEL_SIDE)];
}

// A cube belongs to the block of its lowest corner, so that block is made if any corner is inside.
static bool survey(marcher *march, voxel_block *block) {
    bool touches[8] = {false}; // by the axes on which the node is lowest
    for (int row = 0; row < ROWS; row++) {
        unsigned inside = 0;
        for (int x = 0; x < VOXEL_SIDE; x++) {
            inside |= (unsigned)(block->values[row * VOXEL_SIDE + x] > march->level) << x;
        }
        block->inside[row] = (uint8_t)inside;
        int axes = 2 * (row % VOXEL_SIDE == 0) + 4 * (row < VOXEL_SIDE);
        touches[axes] |= inside != 0;
        touches[axes + 1] |= inside % 2;
    }
    for (int corner = 0; corner < 8; corner++) {
        bool needed = false;
        for (int axes = corner; axes < 8; axes++) {
            needed |= touches[axes] && (axes & corner) == corner;
        }
        int32_t origin[3];
        offset_by(block->origin, corner, -1, origin);
        voxel_block *below = needed ? voxels_block(march->field, origin, true) : NULL;
        if (below) {
            below->above[corner] = block;
        } else if (needed) {
            return false;
        }
    }
    return true;
}

// Only blocks with something inside are known so far, but an edge may lead into any.
static void link_above(marcher *march, voxel_block *block) {
    bool any = false;
    for (int corner = 0; corner < 8; corner++) {
        any |= block->above[corner] != NULL;
    }
    for (int corner = 0; any && corner < 8; corner++) {
        int32_t origin[3];
        offset_by(block->origin, corner, VOXEL_SIDE, origin);
        if (!block->above[corner]) {
            block->above[corner] = voxels_block(march->field, origin, false);
        }
    }
}

// A bit for each node of a row that is inside, and for the one after it.
static unsigned inside_of(const voxel_block *block, int32_t y, int32_t z) {
    unsigned bits = 0;
    for (int32_t x = 0; x <= VOXEL_SIDE; x += VOXEL_SIDE) {
        const int32_t within[3] = {x, y, z};
        const voxel_block *holder = holder_of(block, within);
        bits |= holder ? (unsigned)holder->inside[voxel_index(within) / VOXEL_SIDE] << x : 0;
    }
    return bits;
}

// On the cubic through four nodes in a line. A straight line would ripple where liquid is thin.
static float crossing(marcher *march, const int32_t node[3], int axis) {
    float f[4];
    for (int k = 0; k < 4; k++) {
        int32_t at[3];
        offset_by(node, 1 << axis, k - 1, at);
        f[k] = voxels_value(march->field, at) - march->level;
    }
    float t = 0.5F;
    for (int halvings = 2; halvings < 14; halvings++) {
        float bend = (2 - t) * (f[0] - 2 * f[1] + f[2]) + (1 + t) * (f[1] - 2 * f[2] + f[3]);
        float value = f[1] + t * (f[2] - f[1] - (1 - t) * bend / 6);
        t += ((value > 0) == (f[1] > 0) ? 1.0F : -1.0F) / (float)(1 << halvings);
    }
    return t;
}

static bool add_vertex(level_mesh *mesh, const float position[3]) {
    if (mesh->vertex_count == INT32_MAX ||
        !array_grow(&mesh->positions, &mesh->vertex_capacity, mesh->vertex_count + 1,
                    sizeof *mesh->positions)) {
        return false;
    }
    memcpy(mesh->positions[mesh->vertex_count++], position, sizeof *mesh->positions);
    return true;
}

static bool cut_row(marcher *march, voxel_block *block, int32_t y, int32_t z) {
    unsigned inside = inside_of(block, y, z);
    const unsigned cut[3] = {inside ^ inside >> 1, inside ^ inside_of(block, y + 1, z),
                             inside ^ inside_of(block, y, z + 1)};
    bool added = true;
    for (int32_t x = 0; ((cut[0] | cut[1] | cut[2]) & WHOLE_ROW) >> x; x++) {
        const int32_t node[3] = {block->origin[0] + x, block->origin[1] + y, block->origin[2] + z};
        uint16_t *cuts = &block->cuts[voxel_index(node)];
        *cuts = (uint16_t)(8 * (march->mesh->vertex_count - block->first_vertex));
        for (int axis = 0; added && axis < 3; axis++) {
            if (cut[axis] >> x & 1) {
                float position[3] = {(float)node[0], (float)node[1], (float)node[2]};
                position[axis] += crossing(march, node, axis);
                *cuts |= (uint16_t)(1 << axis);
                added = add_vertex(march->mesh, position);
            }
        }
    }
    return added;
}

// An edge of a cube is 8 times its axis's bit, plus its lower corner.
enum { EDGE_NAMES = 40 };

static uint32_t vertex_on(const voxel_block *block, const int32_t cube[3], int edge) {
    int32_t within[3];
    offset_by(cube, edge % 8, 1, within);
    const voxel_block *holder = holder_of(block, within);
    uint32_t cuts = holder->cuts[voxel_index(within)];
    uint32_t before = cuts & (uint32_t)(edge / 8 - 1);
    return holder->first_vertex + cuts / 8 + before % 2 + before / 2;
}

// Going round the face, each edge that leads inside is joined to one that leads out. Where there
// are two of each, the saddle between them decides (Nielson and Hamann 1991), and it returns true.
static bool outline_face(const float values[8], const int corners[4], int next[EDGE_NAMES]) {
    float f[4];
    int edges[4];
    for (int k = 0; k < 4; k++) {
        int after = corners[(k + 1) % 4];
        f[k] = values[corners[k]];
        edges[k] = 8 * (corners[k] ^ after) + (corners[k] & after);
    }
    bool saddle = (f[0] > 0) == (f[2] > 0) && (f[1] > 0) == (f[3] > 0) && (f[0] > 0) != (f[1] > 0);
    for (int k = 0; k < 4; k++) {
        if (!(f[k] > 0) && f[(k + 1) % 4] > 0) {
            bool joined = saddle && f[(k + 1) % 4] * f[(k + 3) % 4] > f[k] * f[(k + 2) % 4];
            int out = joined ? k + 3 : k + 1;
            while (f[(out + 1) % 4] > 0) {
                out++;
            }
            next[edges[k]] = edges[out % 4];
        }
    }
    return saddle;
}

// Beside a saddle, a chord of the loop could be one of the next cube's too. So the fan there is
// round a new vertex.
static bool fill_loop(level_mesh *mesh, const uint32_t *loop, size_t count, bool saddle) {
    bool centred = saddle && count > 3;
    float middle[3] = {0};
    for (size_t k = 0; centred && k < 3 * count; k++) {
        middle[k % 3] += mesh->positions[loop[k / 3]][k % 3] / (float)count;
    }
    uint32_t hub = centred ? (uint32_t)mesh->vertex_count : loop[0];
    if ((centred && !add_vertex(mesh, middle)) ||
        !array_grow(&mesh->triangles, &mesh->triangle_capacity, mesh->triangle_count + count,
                    sizeof *mesh->triangles)) {
        return false;
    }
    for (size_t k = !centred; k + !centred < count; k++) {
        const uint32_t triangle[3] = {hub, loop[k], loop[(k + 1) % count]};
        memcpy(mesh->triangles[mesh->triangle_count++], triangle, sizeof triangle);
    }
    return true;
}

static bool march_cube(marcher *march, const voxel_block *block, const int32_t cube[3]) {
    // Anticlockwise, as seen from outside the cube.
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    float values[8]; // less the level
    for (int corner = 0; corner < 8; corner++) {
        int32_t within[3];
        offset_by(cube, corner, 1, within);
        const voxel_block *holder = holder_of(block, within);
        values[corner] = (holder ? holder->values[voxel_index(within)] : 0) - march->level;
    }
    int next[EDGE_NAMES] = {0};
    bool saddle = false;
    for (int face = 0; face < 6; face++) {
        saddle |= outline_face(values, faces[face], next);
    }
    bool filled = true;
    for (int first = 0; filled && first < EDGE_NAMES; first++) {
        uint32_t loop[12];
        size_t count = 0;
        for (int edge = first, after = 0; (after = next[edge]); edge = after) {
            loop[count++] = vertex_on(block, cube, edge);
            next[edge] = 0;
        }
        filled = count == 0 || fill_loop(march->mesh, loop, count, saddle);
    }
    return filled;
}

static bool march_row(marcher *march, const voxel_block *block, int32_t y, int32_t z) {
    unsigned any = 0;
    unsigned all = ~0U;
    for (int32_t k = 0; k < 4; k++) {
        unsigned inside = inside_of(block, y + k % 2, z + k / 2);
        any |= inside | inside >> 1;
        all &= inside & inside >> 1;
    }
    unsigned crossed = any & ~all & WHOLE_ROW;
    bool filled = true;
    for (int32_t x = 0; filled && crossed >> x; x++) {
        filled = !(crossed >> x & 1) || march_cube(march, block, (const int32_t[3]){x, y, z});
    }
    return filled;
}

bool marching_cubes(voxels *field, float level, level_mesh *mesh) {
    marcher march = {field, level, mesh};
    bool going = true;
    for (size_t b = 0, count = field->blocks.count; going && b < count; b++) {
        going = survey(&march, field->blocks.items[b]);
    }
    EACH (voxel_block, block, field->blocks) {
        link_above(&march, block);
        block->first_vertex = (uint32_t)mesh->vertex_count;
        for (int32_t row = 0; going && block->above[0] && row < ROWS; row++) {
            going = cut_row(&march, block, row % VOXEL_SIDE, row / VOXEL_SIDE);
        }
    }
    EACH (voxel_block, block, field->blocks) {
        for (int32_t row = 0; going && block->above[0] && row < ROWS; row++) {
            going = march_row(&march, block, row % VOXEL_SIDE, row / VOXEL_SIDE);
        }
    }
    return going;
}
