// `silt check`: a conformance run of a solver, on every kind of OpenGL that this machine has.
#include "base/vector.h"
#include "check_trial.h"
#include "commands.h"
#include "setup.h"

enum { PEERS = 3, MAX_GENERATORS = 32 };

// The backends round differently, and a chaotic solver magnifies that. This early, it is still
// small.
static const double max_disagreement = 0.02; // the mean distance, in radii

typedef struct target {
    const char *name;
    silt_backend backend;
    uint32_t flags;
} target;

static const target targets[] = {{"compute", SILT_BACKEND_COMPUTE, 0},
                                 {"fragment", SILT_BACKEND_FRAGMENT, 0},
                                 {"fragment, ES", SILT_BACKEND_FRAGMENT, SILT_DEVICE_GLES}};

static bool repeats(solver_check *check, const silt_snapshot *a, const silt_snapshot *b) {
    const silt_field *field = NULL;
    for (size_t f = 0; (field = silt_solver_field(check->solver, f)); f++) {
        const void *first = silt_snapshot_field(a, field->name);
        size_t size = (size_t)silt_snapshot_count(a) * (field->type == SILT_VECTOR ? 12 : 4);
        if (silt_snapshot_count(a) != silt_snapshot_count(b) ||
            (first && memcmp(first, silt_snapshot_field(b, field->name), size) != 0)) {
            return silt_fail(&check->error, SILT_ERROR_SOLVER,
                             "it does not repeat: two runs differ in %s", field->name);
        }
    }
    return true;
}

static bool agrees(solver_check *check, const silt_snapshot *a, const silt_snapshot *b,
                   double *mean) {
    uint32_t count = silt_snapshot_count(a);
    if (count != silt_snapshot_count(b)) {
        return silt_fail(&check->error, SILT_ERROR_SOLVER,
                         "the targets disagree: %u and %u particles", count,
                         silt_snapshot_count(b));
    }
    const float(*x)[3] = silt_snapshot_field(a, "position");
    const float(*y)[3] = silt_snapshot_field(b, "position");
    for (uint32_t i = 0; i < count; i++) {
        *mean += length(vsub(from_floats(x[i]), from_floats(y[i]))) / CHECKED_RADIUS / count;
    }
    return *mean <= max_disagreement ||
           silt_fail(&check->error, SILT_ERROR_SOLVER,
                     "the targets disagree, by %.2g radii a particle after %d frames", *mean,
                     COMPARED_FRAME);
}

// The first target to pass leaves its run as `reference`. A solver may refuse a trial, as one of
// sheets may in 2D, but not every one. Only the first is run with scenery too.
static bool try_target(solver_check *check, const char *name, const trial *tried, bool first,
                       bool *refused, snapshots *reference) {
    snapshots runs[3] = {0};
    double apart = 0;
    bool ok = (!first || run_trial(check, tried, false, &runs[0])) &&
              run_trial(check, tried, first, &runs[1]) &&
              run_trial(check, tried, first, &runs[2]) &&
              repeats(check, runs[1].last, runs[2].last) &&
              (!reference->early || agrees(check, reference->early, runs[1].early, &apart));
    *refused = !ok && !reference->early && check->error.code == SILT_ERROR_INPUT;
    printf("%-13s %dD  ", name, check->dimensions);
    if (tried->peer) {
        printf("%s %s: ",
               silt_solver_follows(check->solver) ? "following"
               : tried->touch.immersed            ? "immersed in"
                                                  : "touching",
               silt_solver_name(tried->peer));
    } else if (silt_solver_generator(check->solver, 1)) {
        printf("%s: ", tried->generator->name);
    }
    if (!ok) {
        printf("%s: %s\n", *refused ? "refused" : "FAILED", check->error.message);
    } else if (reference->early) {
        printf("compiles, stays finite, repeats, and agrees within %.1g radii\n", apart);
    } else {
        printf("compiles, stays finite and repeats\n");
        *reference = runs[1];
        runs[1] = (snapshots){0};
    }
    fflush(stdout);
    for (size_t i = 0; i < SILT_COUNT(runs); i++) {
        free_snapshots(&runs[i]);
    }
    return ok;
}

// Each generator, or else a block. Then the first of those that ran meets each peer.
static bool try_all(solver_check *check, const char *name, silt_registry *registry,
                    snapshots *references) {
    static const struct {
        const char *solver;
        silt_touch_desc touch;
    } peers[PEERS] = {{"pbd", {sizeof(silt_touch_desc), 0.3F, -1, false}},
                      {"sph", {sizeof(silt_touch_desc), -1, -1, false}},
                      {"sph", {sizeof(silt_touch_desc), -1, -1, true}}};
    trial sound = {0};
    bool any = false;
    bool passed = true;
    bool refused = false;
    for (size_t g = 0; g < MAX_GENERATORS && (g == 0 || silt_solver_generator(check->solver, g));
         g++) {
        trial tried = {.generator = silt_solver_generator(check->solver, g)};
        bool ok = try_target(check, name, &tried, !any, &refused, &references[PEERS + g]);
        passed &= ok || refused;
        sound = any ? sound : tried;
        any |= ok;
    }
    size_t peer_count = silt_solver_follows(check->solver) ? PEERS - 1 : PEERS;
    for (size_t p = 0; any && p < peer_count && silt_solver_couples(check->solver); p++) {
        sound.peer = silt_registry_find(registry, peers[p].solver, NULL);
        sound.touch = peers[p].touch;
        passed &= !sound.peer || try_target(check, name, &sound, false, &refused, &references[p]) ||
                  refused;
    }
    return passed && any;
}

static int check_targets(const options *given, silt_registry *registry, const silt_solver *solver) {
    snapshots references[2][PEERS + MAX_GENERATORS] = {0};
    int tried = 0;
    bool passed = true;
    printf("%s: its tables are sound\n", silt_solver_name(solver));
    for (const target *on = targets; on < targets + SILT_COUNT(targets); on++) {
        solver_check check = {.solver = solver, .error.message = "the solver is compute-only"};
        silt_device_desc desc = device_desc_for(given);
        desc.backend = on->backend;
        desc.flags = on->flags | SILT_DEVICE_DEBUG | SILT_DEVICE_MINIMUM_LIMITS;
        if (on->backend == SILT_BACKEND_COMPUTE || !silt_solver_needs_compute(solver)) {
            check.device = silt_device_create(&desc, &check.error);
        }
        if (!check.device) {
            printf("%-13s not tried: %s\n", on->name, check.error.message);
        }
        for (check.dimensions = 2; check.device && check.dimensions <= 3;
             check.dimensions++, tried++) {
            passed &= try_all(&check, on->name, registry, references[check.dimensions - 2]);
        }
        silt_device_destroy(check.device);
    }
    for (size_t i = 0; i < SILT_COUNT(*references); i++) {
        free_snapshots(&references[0][i]);
        free_snapshots(&references[1][i]);
    }
    puts(!tried ? "Nothing could be tried."
         : passed
             ? "It passes. That says nothing of its physics: try its step and its reach in a scene."
             : "It fails.");
    return passed && tried ? 0 : EXIT_FAILED;
}

int command_check(const options *given) {
    silt_error error;
    silt_registry *registry = open_registry(given, &error);
    const silt_solver *solver = registry ? find_solver(registry, given->operand, &error) : NULL;
    int status = solver ? check_targets(given, registry, solver) : report_setup_failure(&error);
    silt_registry_destroy(registry);
    return status;
}
