// The exported surface of particles that are up to half a radius from a tilted lattice.
#include "tests/support/command.h"

#include "base/disjoint_sets.h"
#include "base/vector.h"

#include <stdlib.h>

static const double radius = 0.01;
static const dvec3 tilt = {{0.3, 0.5, 0.2}};

typedef struct lattice_block {
    int counts[3];
    double pitch, jitter; // in radii
    double ball;          // if not 0, only those within so many radii of the middle
} lattice_block;

// In radii, and turned back to the lattice's axes.
typedef struct skin {
    size_t vertex_count, triangle_count;
    dvec3 *x;
    uint32_t (*triangles)[3];
    int pieces, handles;
    double volume; // as a share of the particles' cubes
} skin;

static void add_block(lattice_block block) {
    const int *n = block.counts;
    float(*x)[3] = test_alloc((size_t)n[0] * (size_t)n[1] * (size_t)n[2], sizeof *x);
    uint32_t count = 0;
    for (int i = 0; i < n[0] * n[1] * n[2]; i++) {
        const int at[3] = {i % n[0], i / n[0] % n[1], i / n[0] / n[1]};
        dvec3 place;
        dvec3 jitter;
        for (int axis = 0; axis < 3; axis++) {
            place.at[axis] = block.pitch * (at[axis] - (n[axis] - 1) / 2.0);
            jitter.at[axis] = test_random(-block.jitter, block.jitter);
        }
        if (block.ball == 0 || length(place) < block.ball) {
            to_floats(vscale(rotate(from_euler(tilt), vadd(place, jitter)), radius), x[count++]);
        }
    }
    load_scene("domain: {min: [-9, -9, -9], max: [9, 9, 9]}\ngroups: {a: {solver: vfx, sources: "
               "[{emit: point, rate: 1}]}}");
    add_particles(count, x, NULL, (float)radius);
}

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint32_t[2]));
}

// Each edge must run once in each direction.
static void check_closed(const skin *mesh) {
    size_t count = 3 * mesh->triangle_count;
    uint32_t(*edges)[2] = test_alloc(count, sizeof *edges);
    for (size_t at = 0; at < count; at++) {
        edges[at][0] = mesh->triangles[at / 3][at % 3];
        edges[at][1] = mesh->triangles[at / 3][(at + 1) % 3];
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t at = 0; at < count; at++) {
        REQUIRE(at == 0 || compare_edges(edges[at - 1], edges[at]) != 0);
        REQUIRE(bsearch((uint32_t[2]){edges[at][1], edges[at][0]}, edges, count, sizeof *edges,
                        compare_edges));
    }
}

static skin read_skin(void) {
    OK(silt_export(fx.world, scratch_path("a.obj"), &fx.error));
    size_t size = 0;
    char *line = read_whole_file(scratch_path("a.obj"), &size);
    skin mesh = {.x = test_alloc(size / 8, sizeof *mesh.x),
                 .triangles = test_alloc(size / 8, sizeof *mesh.triangles)};
    for (; *line; line = strchr(line, '\n') + 1) {
        char kind = *line++;
        dvec3 v = {0};
        for (int k = 0; k < 3 && (kind == 'v' || kind == 'f'); k++) {
            v.at[k] = strtod(line, &line);
        }
        if (kind == 'v') {
            mesh.x[mesh.vertex_count++] =
                rotate(conjugate(from_euler(tilt)), vscale(v, 1 / radius));
        }
        for (int k = 0; k < 3 && kind == 'f'; k++) {
            mesh.triangles[mesh.triangle_count][k] = (uint32_t)v.at[k] - 1;
        }
        mesh.triangle_count += kind == 'f';
    }
    check_closed(&mesh);
    return mesh;
}

static skin skin_of(const char *name, lattice_block block) {
    add_block(block);
    skin mesh = read_skin();
    uint32_t *sets = disjoint_sets(&(sticky_error){0}, mesh.vertex_count);
    REQUIRE(sets);
    double cubes = 8.0 * read_particles().count;
    for (size_t t = 0; t < mesh.triangle_count; t++) {
        const uint32_t *c = mesh.triangles[t];
        mesh.volume += dot(mesh.x[c[0]], cross(mesh.x[c[1]], mesh.x[c[2]])) / 6 / cubes;
        unite(sets, c[0], c[1]);
        unite(sets, c[0], c[2]);
    }
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        mesh.pieces += sets[v] == v;
    }
    free(sets);
    mesh.handles =
        mesh.pieces - ((int)mesh.vertex_count - (int)mesh.triangle_count / 2) / 2; // Euler
    report("%s: %.3f of the particles' volume", name, mesh.volume);
    return mesh;
}

// Of the upper side, away from its rim.
static void check_flat(const skin *mesh, double height) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    double slopes = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *c = mesh->triangles[t];
        dvec3 x = mesh->x[c[0]];
        if (x.y > 0 && fabs(x.x) < 14 && fabs(x.z) < 14) {
            dvec3 normal = normalize(cross(vsub(mesh->x[c[1]], x), vsub(mesh->x[c[2]], x)));
            count++;
            sum += x.y;
            squares += x.y * x.y;
            slopes += pow(acos(fmin(normal.y, 1)) * 180 / M_PI, 2);
        }
    }
    double roughness = sqrt(squares / count - pow(sum / count, 2));
    report("%.3f radii high, rough by %.3f radii and %.1f degrees", sum / count, roughness,
           sqrt(slopes / count));
    NEAR(sum / count, height, 0.1);
    NEAR(roughness, 0, 0.075); // a quarter of the particles' own
    NEAR(sqrt(slopes / count), 0, 2);
}

TEST(output, a_liquids_surface_is_smooth_and_whole_and_keeps_its_volume) {
    skin pool = skin_of("a pool", (lattice_block){{20, 8, 20}, 2, 0.5, 0});
    REQUIRE(pool.pieces == 1 && pool.handles == 0);
    NEAR(pool.volume, 1, 0.03);
    check_flat(&pool, 8);

    skin ball = skin_of("a ball", (lattice_block){{16, 16, 16}, 2, 0.5, 16});
    NEAR(ball.volume, 1, 0.03);
    for (size_t v = 0; v < ball.vertex_count; v++) {
        NEAR(length(ball.x[v]), 16, 1); // as the steps of the lattice are
    }

    skin sheet = skin_of("a sheet", (lattice_block){{30, 1, 30}, 2, 0.5, 0});
    REQUIRE(sheet.pieces == 1 && sheet.handles == 0);
    NEAR(sheet.volume, 1, 0.1);
    check_flat(&sheet, 1);
    sheet = skin_of("a stretched sheet", (lattice_block){{20, 1, 20}, 2.8, 0.3, 0});
    REQUIRE(sheet.pieces == 1 && sheet.handles == 0);

    skin stream = skin_of("a stream", (lattice_block){{60, 1, 1}, 2, 0.5, 0});
    REQUIRE(stream.pieces == 1 && stream.handles == 0);
    NEAR(stream.volume, 1, 0.1);
    for (size_t v = 0; v < stream.vertex_count; v++) {
        dvec3 x = stream.x[v]; // its axis may stray as far as a particle does
        REQUIRE(fabs(x.x) > 56 || fabs(hypot(x.y, x.z) - 2 / sqrt(M_PI)) < hypot(0.5, 0.5));
    }

    skin drops = skin_of("lone drops", (lattice_block){{4, 4, 4}, 10, 2, 0});
    REQUIRE(drops.pieces == 64 && drops.handles == 0);
    NEAR(drops.volume, 1, 0.1);

    // Between liquid and drops, cubes meet in every way that they can.
    for (int pitch = 5; pitch <= 8; pitch++) {
        skin spray = skin_of("spray", (lattice_block){{7, 7, 7}, pitch / 2.0, pitch / 4.0, 0});
        REQUIRE(spray.volume > 0.85 && spray.volume < 1.5);
    }
    // It would take hours to visit every pair of these.
    skin crowd = skin_of("a crowd", (lattice_block){{60, 60, 60}, 0, 0, 0});
    REQUIRE(crowd.pieces == 1 && crowd.vertex_count < 100);
}
