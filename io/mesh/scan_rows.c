#include "scan_rows.h"

#include "base/allocate.h"
#include "base/list.h"

static const double most_cells = 0x1p20; // along an axis
static const double most_tests = 0x1p31, most_crossings = 0x1p27;

typedef struct crossing {
    uint64_t row;
    double x;
    uint32_t face;
    int32_t sign; // which way the face is wound, as the row sees it
} crossing;

typedef struct shell_state {
    uint64_t containers; // a bit for each shell that was round it at every crossing so far
    uint64_t visit;      // the last sweep along a row that met it
    uint32_t number;     // from 1, in order of meeting
    int32_t winding;
    bool outermost; // of a patch: on some row, its shell has nothing beyond it
} shell_state;

typedef struct scan {
    const watertight *surface;
    const lattice *grid;
    sticky_error *errors;
    double units[3]; // of fixed point, to a cell
    double tests;
    crossing *crossings;
    size_t count, room;
    shell_state *states; // for each face that a shell or patch is known by
} scan;

// Seen along x, in fixed point. The tests are then exact, so no row slips between two faces.
typedef struct projected {
    int64_t y, z;
} projected;

static int64_t orientation(projected a, projected b, projected p) {
    return (b.y - a.y) * (p.z - a.z) - (b.z - a.z) * (p.y - a.y);
}

// A point on the edge is taken to be a little higher, and far less than that further along z.
static int side_of(projected a, projected b, projected p) {
    int64_t area = orientation(a, b, p);
    area = area ? area : a.z != b.z ? a.z - b.z : b.y - a.y;
    return (area > 0) - (area < 0);
}

static void refuse_as_too_fine(const scan *s) {
    sticky_fail(s->errors, SILT_ERROR_LIMIT,
                "the mesh is too large or too thin to fill with particles %g m apart; give it a "
                "smaller `scale`, or them a larger radius",
                s->grid->pitch[1]);
}

static void add_crossing(scan *s, crossing met) {
    if ((double)s->count >= most_crossings) {
        refuse_as_too_fine(s);
    } else if (array_grow(&s->crossings, &s->room, s->count + 1, sizeof met)) {
        s->crossings[s->count++] = met;
    } else {
        silt_out_of_memory(sticky_slot(s->errors));
    }
}

static void cross_face(scan *s, uint32_t face) {
    const lattice *grid = s->grid;
    double at[3][3]; // along each axis, each corner's place in cells
    int64_t first[3];
    int64_t last[3];
    projected p[3];
    for (size_t k = 0; k < 3; k++) {
        dvec3 point = s->surface->points[s->surface->faces[face].points[k]];
        for (size_t axis = 0; axis < 3; axis++) {
            double cells = (point.at[axis] - grid->origin[axis]) / grid->pitch[axis];
            at[axis][k] = axis ? round(cells * s->units[axis]) / s->units[axis] : cells;
        }
        p[k] = (projected){(int64_t)(at[1][k] * s->units[1]), (int64_t)(at[2][k] * s->units[2])};
    }
    for (size_t axis = 1; axis < 3; axis++) {
        const double *c = at[axis];
        first[axis] = (int64_t)fmax(ceil(fmin(fmin(c[0], c[1]), c[2]) - 0.5), 0);
        last[axis] =
            (int64_t)fmin(floor(fmax(fmax(c[0], c[1]), c[2]) - 0.5), grid->cells[axis] - 1);
    }
    int64_t area = orientation(p[0], p[1], p[2]);
    int sign = (area > 0) - (area < 0);
    s->tests += sign ? (double)((last[1] - first[1] + 1) * (last[2] - first[2] + 1)) : 0;
    if (s->tests > most_tests) {
        refuse_as_too_fine(s);
    }
    for (int64_t z = first[2]; sign && z <= last[2] && sticky_ok(s->errors); z++) {
        for (int64_t y = first[1]; y <= last[1]; y++) {
            projected q = {(2 * y + 1) * (int64_t)s->units[1] / 2,
                           (2 * z + 1) * (int64_t)s->units[2] / 2};
            if (side_of(p[0], p[1], q) == sign && side_of(p[1], p[2], q) == sign &&
                side_of(p[2], p[0], q) == sign) {
                double beyond = (double)orientation(p[2], p[0], q) * (at[0][1] - at[0][0]) +
                                (double)orientation(p[0], p[1], q) * (at[0][2] - at[0][0]);
                add_crossing(s, (crossing){(uint64_t)(y + z * (int64_t)grid->cells[1]),
                                           at[0][0] + beyond / (double)area, face, sign});
            }
        }
    }
}

static int compare_crossings(const void *a, const void *b) {
    const crossing *left = a;
    const crossing *right = b;
    return left->row != right->row ? (left->row < right->row ? -1 : 1)
           : left->x != right->x   ? (left->x < right->x ? -1 : 1)
                                   : (left->face > right->face) - (left->face < right->face);
}

static const watertight_face *face_at(const scan *s, size_t at) {
    return &s->surface->faces[s->crossings[at].face];
}

static uint32_t flaws_at(const scan *s, size_t at) {
    return s->surface->faces[face_at(s, at)->shell].flaws;
}

// Whether a sweep along the rows is meeting this shell for the first time in this row.
static bool arrives(const scan *s, size_t at, uint64_t sweep) {
    shell_state *shell = &s->states[face_at(s, at)->shell];
    uint64_t visit = 4 * s->crossings[at].row + sweep + 1;
    bool first = shell->visit != visit;
    shell->visit = visit;
    return first;
}

// A wall inside a shell is never the first or the last of it that a row meets.
static void drop_inner_walls(scan *s) {
    for (size_t i = 0; i < 2 * s->count; i++) {
        size_t at = i < s->count ? i : 2 * s->count - 1 - i;
        s->states[face_at(s, at)->patch].outermost |= arrives(s, at, i >= s->count);
    }
    size_t kept = 0;
    for (size_t at = 0; at < s->count; at++) {
        if (!(flaws_at(s, at) & SHELL_WALLED) || s->states[face_at(s, at)->patch].outermost) {
            s->crossings[kept++] = s->crossings[at];
        }
    }
    s->count = kept;
}

// 1 on going into the shell, -1 on coming out, or 0. By its winding number, a shell may pass
// through itself. One whose faces disagree has only the parity of its crossings.
static int pass_through(const scan *s, size_t at, uint64_t sweep) {
    shell_state *shell = &s->states[face_at(s, at)->shell];
    int32_t before = arrives(s, at, sweep) ? 0 : shell->winding;
    shell->winding = flaws_at(s, at) ? !before : before + s->crossings[at].sign;
    return (shell->winding != 0) - (before != 0);
}

static bool starts_row(const scan *s, size_t at) {
    return at == 0 || s->crossings[at].row != s->crossings[at - 1].row;
}

static void find_containers(const scan *s) {
    uint64_t within = 0;
    uint32_t shells = 0;
    for (size_t at = 0; at < s->count; at++) {
        shell_state *shell = &s->states[face_at(s, at)->shell];
        if (shell->number == 0) {
            shell->number = ++shells;
            shell->containers = UINT64_MAX;
        }
        uint64_t bit = (uint64_t)1 << shell->number % 64;
        int change = pass_through(s, at, 2);
        within = starts_row(s, at) ? 0 : within;
        shell->containers &= within ^ (change > 0 ? 0 : bit);
        within ^= change ? bit : 0;
    }
}

static bool is_cavity(const shell_state *shell) {
    bool odd = false;
    for (uint64_t bits = shell->containers; bits; bits &= bits - 1) {
        odd = !odd;
    }
    return odd;
}

static void find_spans(const scan *s, row_spans *spans) {
    int depth = 0;
    double from = 0;
    for (size_t at = 0; at < s->count; at++) {
        const crossing *met = &s->crossings[at];
        int before = starts_row(s, at) ? 0 : depth;
        int change = pass_through(s, at, 3);
        depth = before + (is_cavity(&s->states[face_at(s, at)->shell]) ? -change : change);
        if (before <= 0 && depth > 0) {
            from = met->x;
        } else if (before > 0 && depth <= 0) {
            spans->items[spans->count++] = (row_span){met->row, from, met->x};
        }
    }
    for (size_t f = 0; f < s->surface->face_count; f++) {
        spans->bodies += s->states[f].number && !is_cavity(&s->states[f]);
    }
}

row_spans scan_rows(const watertight *surface, const lattice *grid, sticky_error *errors) {
    scan s = {.surface = surface, .grid = grid, .errors = errors};
    for (size_t axis = 0; axis < 3; axis++) {
        s.units[axis] = exp2(floor(29 - log2(grid->cells[axis] + 2)));
        if (grid->cells[axis] > most_cells) {
            refuse_as_too_fine(&s);
        }
    }
    for (uint32_t face = 0; face < surface->face_count && sticky_ok(errors); face++) {
        cross_face(&s, face);
    }
    row_spans spans = {.items = allocate(errors, s.count / 2, sizeof *spans.items)};
    s.states = allocate(errors, surface->face_count, sizeof *s.states);
    if (spans.items && s.states && s.count > 0 && sticky_ok(errors)) {
        qsort(s.crossings, s.count, sizeof *s.crossings, compare_crossings);
        drop_inner_walls(&s);
        find_containers(&s);
        find_spans(&s, &spans);
    }
    free(s.crossings);
    free(s.states);
    return spans;
}
