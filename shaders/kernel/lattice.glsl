// The lattice's geometry, and how a block is found from its coordinates.
//
// Cells fill the domain, with one more layer beyond each wall that does not wrap. They are kept in blocks
// of 64, and only where there are particles. Block 0 stands for every one that is missing, and holds zeros.
//
// The domain is cut into pages of blocks. A page has a bit for each of its blocks, in Morton's order, and a
// block's number is the count of the bits before its own. In a large domain, only the pages that have
// particles are kept, and are numbered in the same way.

#if DIMENSIONS == 2
#define ivec ivec2
const int SILT_SHIFT = 3; // a block is 2 to this power across
const int NEAR_NODES = 9;
int silt_dot(ivec2 a, ivec3 b) { return a.x * b.x + a.y * b.y; }
#else
#define ivec ivec3
const int SILT_SHIFT = 2;
const int NEAR_NODES = 27;
int silt_dot(ivec3 a, ivec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
#endif

const int SILT_WIDTH = 1 << SILT_SHIFT;
const ivec SILT_MARGIN = 1 - ivec(SILT_PERIODIC); // stored coordinates start this far before the domain

// The words of a block's row in silt_blocks, after the numbers of the blocks round it.
const int SILT_ROW = 32;
const int SILT_COORDINATES = 27;
const int SILT_PARENT = 30;
const int SILT_CHILDREN = 31; // the first one's number, above a bit for each that there is

// The elements of silt_extents after those of the levels' nodes. See lattice_build.c.
const int SILT_TILES = 8;
const int SILT_ROWS = 9;
const int SILT_LEVEL_COUNTS = 10; // for each level: its first row, and the blocks that it needs
const int SILT_PAGE_COUNT = 18;   // whether any build has lacked room, and the pages that are needed

layout(std140) uniform SiltLattice {
    vec4 spacing, scale;
    ivec4 cells; // w is the number of levels
    ivec4 pages; // a page is 2 to the power w blocks across
    ivec4 block_room[2];
    int page_room;
    bool sparse_pages;
    bool in_place; // the particles were not moved into order
} silt_lattice;

// Each of NEAR_NODES steps from a node to those round it, itself among them.
ivec near_step(int k) { return ivec(ivec3(k % 3, k / 3 % 3, k / 9)) - 1; }

ivec axis_step(int axis) { return ivec(equal(ivec(axis), ivec(ivec3(0, 1, 2)))); }

ivec silt_corner(int bits) { return ivec(ivec3(bits) >> ivec3(0, 1, 2) & 1); }

int silt_room(int level) { return silt_lattice.block_room[level >> 2][level & 3]; }

ivec silt_stored_cells(int level) { return ((ivec(silt_lattice.cells) + 2 * SILT_MARGIN - 1) >> level) + 1; }

vec silt_in_cells(vec x) { return (x - world.domain_min) * vec(silt_lattice.scale); }

ivec silt_cell_at(vec x) { return clamp(ivec(floor(silt_in_cells(x))), ivec(0), ivec(silt_lattice.cells) - 1); }

// From x to the centre of its cell, in cells.
vec offset_to_node(vec x) { return vec(silt_cell_at(x)) + 0.5 - silt_in_cells(x); }

ivec silt_local(int node) { return ivec(node) >> (SILT_SHIFT * ivec(ivec3(0, 1, 2))) & (SILT_WIDTH - 1); }

int silt_node_in(int block, ivec stored) {
    return 64 * block + silt_dot(stored & (SILT_WIDTH - 1), ivec3(1, SILT_WIDTH, SILT_WIDTH * SILT_WIDTH));
}

// For coordinates that are at most one period out.
ivec silt_wrap(ivec at, ivec period) {
    return at + ivec(SILT_PERIODIC) * period * (ivec(lessThan(at, ivec(0))) - ivec(greaterThanEqual(at, period)));
}

int silt_morton(ivec block) {
#if DIMENSIONS == 2
    block = (block | block << 4) & 0x0f0f;
    block = (block | block << 2) & 0x3333;
    block = (block | block << 1) & 0x5555;
#else
    block = (block | block << 8) & 0xf00f;
    block = (block | block << 4) & 0xc30c3;
    block = (block | block << 2) & 0x249249;
#endif
    return silt_dot(block, ivec3(1, 2, 4));
}

int silt_page_of(ivec block) {
    ivec3 pages = silt_lattice.pages.xyz;
    return silt_dot(block >> silt_lattice.pages.w, ivec3(1, pages.x, pages.x * pages.y));
}

#ifdef SILT_FINDS_NODES
// These take the word of a selection's marks that holds the bit.
int silt_marks_before(uvec2 word, int bit) { return int(word.y) - silt_count_bits(word.x >> uint(bit & 31)); }
bool silt_is_marked(uvec2 word, int bit) { return (word.x >> uint(bit & 31) & 1u) != 0u; }

// Where a block of the finest level has its bit; -1 if its page is missing.
int silt_bit_of(ivec block) {
    int page = silt_page_of(block);
    if (silt_lattice.sparse_pages) {
        uvec2 word = silt_page_marks(page >> 5);
        page = silt_is_marked(word, page) ? silt_marks_before(word, page) : silt_lattice.page_room;
    }
    int shift = silt_lattice.pages.w;
    return page < silt_lattice.page_room ? page << DIMENSIONS * shift | silt_morton(block & ((1 << shift) - 1)) : -1;
}
#endif

#if defined(SILT_FINDS_NODES) && !defined(SILT_STAMPS)
int silt_finest_block(ivec block) {
    int bit = silt_bit_of(block);
    uvec2 word = silt_block_marks(max(bit, 0) >> 5);
    int number = 1 + silt_marks_before(word, bit);
    return bit >= 0 && silt_is_marked(word, bit) && number < silt_lattice.block_room[0].x ? number : 0;
}

// The node of the cell that holds x, or of the nearest cell within the domain.
int node_at(vec x) {
    ivec stored = silt_cell_at(x) + SILT_MARGIN;
    return silt_node_in(silt_finest_block(stored >> SILT_SHIFT), stored);
}
#endif
