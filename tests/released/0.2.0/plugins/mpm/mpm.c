// The moving least squares material point method (Hu et al. 2018), for jelly, snow and sand.
#include "mpm.glsl.h"
#include "mpm_boundary.glsl.h"
#include "mpm_materials.glsl.h"

#include <math.h>

enum { DERIVED = SILT_PARAM_DERIVED, HIDDEN = SILT_FIELD_HIDDEN };
enum { JELLY, SNOW, SAND };

// What each material has unless the scene says. Sand's modulus follows the scene instead.
static const double usual_density[] = {[JELLY] = 1000, [SNOW] = 400, [SAND] = 1600};
static const double usual_modulus[] = {[JELLY] = 5e4, [SNOW] = 1.4e5};

static const silt_param params[] = {
    {.name = "material",
     .type = SILT_CHOICE,
     .choices = "jelly snow sand",
     .help = "Unless a source gives its own"},
    {.name = "youngs_modulus",
     .max = 1e12,
     .unit = "Pa",
     .help = "0 gives jelly 50 kPa, snow 140 kPa, and sand enough to settle by about 1%"},
    {.name = "poisson_ratio",
     .value = {0.3},
     .max = 0.49,
     .help = "Nearer to 0.5, it keeps its volume better and takes more steps"},
    {.name = "density",
     .max = 1e6,
     .unit = "kg/m^3",
     .help = "0 gives jelly 1,000, snow 400 and sand 1,600"},
    {.name = "friction",
     .value = {0.8},
     .max = 100,
     .help = "Against walls and colliders that give none"},
    {.name = "friction_angle",
     .value = {30},
     .max = 60,
     .unit = "degrees",
     .help = "Within sand: about the steepest slope that it keeps"},
    {.name = "critical_compression",
     .value = {0.025},
     .max = 0.5,
     .help = "The strain at which snow packs"},
    {.name = "critical_stretch",
     .value = {0.0075},
     .max = 0.5,
     .help = "The strain at which snow breaks"},
    {.name = "hardening",
     .value = {10},
     .max = 50,
     .help = "How quickly snow grows stronger as it packs, and weaker as it breaks"},
    {.name = "substeps",
     .type = SILT_INT,
     .max = 100000,
     .help = "In each frame; 0 follows the speed of its waves"},
    {.name = "jelly_modulus", .flags = DERIVED, .help = "For a source that gives none"},
    {.name = "snow_modulus", .flags = DERIVED, .help = "For a source that gives none"},
    {.name = "sand_modulus", .flags = DERIVED, .help = "For a source that gives none"},
    {.name = "jelly_density", .flags = DERIVED, .help = "For a source that gives none"},
    {.name = "snow_density", .flags = DERIVED, .help = "For a source that gives none"},
    {.name = "sand_density", .flags = DERIVED, .help = "For a source that gives none"},
    {.name = "head", .flags = DERIVED, .help = "The most pressure over density that it has had"},
    {.name = "last_head", .flags = DERIVED, .help = "That of the last step"},
    {.name = "rebase", .flags = DERIVED, .help = "Scales sand's strain as its modulus rises"},
    {.name = "shear", .flags = DERIVED, .help = "Lame's mu, over Young's modulus"},
    {.name = "lame", .flags = DERIVED, .help = "Lame's lambda, over Young's modulus"},
    {.name = "cone", .flags = DERIVED, .help = "Sand's greatest shear strain over its compression"},
};

// In this order, 3D wastes no word of an array. No kernel writes the last four.
static const silt_field fields[] = {
    {.name = "affine",
     .type = SILT_MATRIX,
     .flags = HIDDEN,
     .unit = "1/s",
     .help = "The velocity's gradient, with the impulse of the stress"},
    {.name = "normal_strain", .type = SILT_VECTOR, .flags = HIDDEN, .help = "Of F F^T - I"},
    {.name = "shear_strain", .type = SILT_VECTOR, .flags = HIDDEN, .help = "Its xy, yz and zx"},
    {.name = "dilation", .help = "The logarithm of its plastic change of volume"},
    {.name = "plastic_strain", .help = "All that it has yielded so far"},
    {.name = "material",
     .type = SILT_INT,
     .help = "1 for jelly, 2 for snow, 3 for sand, and 0 for the group's"},
    {.name = "youngs_modulus", .unit = "Pa", .help = "Its own, or 0"},
    {.name = "density", .unit = "kg/m^3 at rest", .help = "Its own, or 0"},
    {.name = "color", .type = SILT_UINT, .flags = SILT_FIELD_COLOR, .help = "Its own"},
};

static const silt_field node_fields[] = {
    {.name = "node_momentum", .type = SILT_VECTOR},
    {.name = "node_mass"},
    {.name = "node_velocity", .type = SILT_VECTOR},
};

static const silt_set sets[] = {
    {.name = "grid", .kind = SILT_SET_LATTICE, .fields = SILT_TABLE(node_fields)},
};

static const silt_device_scalar scalars[] = {
    {"wave_speed", SILT_MAX, "Of the fastest pressure wave, m/s"},
    {"sand_lightness", SILT_MAX, "1 over the density of sand that has no modulus of its own"},
    {"misfits", SILT_MAX, "1 if a particle's own values make no material"},
};

#define OWN "radius mass material youngs_modulus density "
#define STRAIN "normal_strain shear_strain dilation plastic_strain "
#define GATHERED "id position velocity affine node_velocity " STRAIN OWN
#define ADVANCED "position velocity mass affine colliders " STRAIN

static const silt_kernel kernels[] = {
    {.name = "particles_to_grid",
     &mpm_glsl,
     "position velocity mass affine",
     "node_momentum node_mass",
     .into = "grid"},
    {.name = "update_grid",
     &mpm_boundary_glsl,
     "node_momentum node_mass forces colliders.properties",
     "node_velocity colliders",
     .over = "grid"},
    {.name = "grid_to_particles", &mpm_glsl, GATHERED, ADVANCED},
    {.name = "grid_to_free_particles", &mpm_glsl, GATHERED, ADVANCED},
    {.name = "measure_waves", &mpm_glsl, STRAIN OWN, "wave_speed sand_lightness misfits"},
};

static const silt_figure figures[] = {{"wave_speed", "wave_speed", SILT_MAX}};

static void derive(const silt_host *host, const char *name, double value) {
    host->derive(host, name, &value);
}

static double given_or(const silt_host *host, const char *name, double fallback) {
    double given = host->param(host, name);
    return given > 0 ? given : fallback;
}

static int group_material(const silt_host *host) {
    return (int)host->param(host, "material");
}

static double density_of(const silt_host *host, int material) {
    return given_or(host, "density", usual_density[material]);
}

static double mass(const silt_host *host, double radius) {
    return density_of(host, group_material(host)) * pow(2 * radius, host->dimensions);
}

// The pressure over density that the group's energy, a body on it or an impact can give: g H for a
// column of height H. It only rises, or a pile would sink as it came to rest.
static double head(const silt_host *host) {
    double lowest = 0; // potential
    for (int axis = 0; axis < host->dimensions; axis++) {
        double g = host->gravity[axis];
        lowest += fmin(-g * host->min_position[axis], -g * host->max_position[axis]);
    }
    double energy = host->mass > 0 ? host->energy / host->mass - lowest : 0;
    double load = host->body_pressure / density_of(host, SAND);
    double gravity = hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
    double least = 8 * host->max_radius * fmax(gravity, host->max_radius);
    // The speed allows for a body's bounce after falling for the whole frame, which it may not do.
    double impact = fmax(host->max_speed - 2 * gravity * host->frame_time, 0) / 3;
    return fmax(fmax(2 * energy + load, impact * impact), fmax(least, host->param(host, "head")));
}

// Real sand is far stiffer than its flow needs. A stiffer model takes more steps, and each step
// blurs the flow a little.
static double modulus_of(const silt_host *host, int material) {
    return given_or(host, "youngs_modulus",
                    material == SAND ? 40 * density_of(host, SAND) * host->param(host, "head")
                                     : usual_modulus[material]);
}

static void describe_materials(const silt_host *host) {
    static const char *const names[][2] = {[JELLY] = {"jelly_modulus", "jelly_density"},
                                           [SNOW] = {"snow_modulus", "snow_density"},
                                           [SAND] = {"sand_modulus", "sand_density"}};
    derive(host, "head", head(host));
    for (int material = JELLY; material <= SAND; material++) {
        derive(host, names[material][0], modulus_of(host, material));
        derive(host, names[material][1], density_of(host, material));
    }
    double nu = host->param(host, "poisson_ratio");
    double shear = 0.5 / (1 + nu);
    double lame = nu / ((1 + nu) * (1 - 2 * nu));
    derive(host, "shear", shear);
    derive(host, "lame", lame);

    // The Drucker-Prager cone that is Mohr and Coulomb's in plane strain: sqrt(J2) = p sin(phi).
    double sine = sin(host->param(host, "friction_angle") * acos(-1) / 180);
    derive(host, "cone", sqrt(2) * sine * (lame + 2 * shear / host->dimensions) / (2 * shear));
}

// The fastest pressure wave: as it was measured, or that of particles that are yet to be born.
static double wave_speed(const silt_host *host, double stiffness) {
    double measured = host->reduce(host, "wave_speed", SILT_MAX);
    int material = group_material(host);
    double usual = sqrt(stiffness * modulus_of(host, material) / density_of(host, material));
    double lightness = host->reduce(host, "sand_lightness", SILT_MAX);
    double sand = sqrt(stiffness * modulus_of(host, SAND) * lightness); // which may have stiffened
    return measured > 0 ? fmax(measured, sand) : usual;
}

// A lone particle rings if a wave of modulus d lambda + 2 mu crosses a cell in a step (Sun, Shinar
// and Schroeder 2020). The rest is room for material that stiffens within the frame.
static const double courant = 0.7;

static const char misfit[] =
    "a particle's material must be jelly, snow or sand, or from 0 to 3, and "
    "its youngs_modulus and density cannot be negative";

static void plan(const silt_host *host, silt_plan *result) {
    if (host->reduce(host, "misfits", SILT_MAX) >
        0) { // from an emitter, which `prepare` does not see
        host->fail(host, misfit);
    }
    describe_materials(host);
    double lame = host->param(host, "lame");
    double stiffness = lame + 2 * host->param(host, "shear");
    double ringing = sqrt(1 + (host->dimensions - 1) * lame / stiffness);
    double speed = ringing * wave_speed(host, stiffness) + 2 * host->max_speed;
    result->substeps =
        given_or(host, "substeps", host->frame_time * speed / (courant * result->spacing));
}

static void prepare(const silt_host *host, silt_batch *batch) {
    (void)host;
    const int32_t *material = batch->field(batch, "material");
    const float *modulus = batch->field(batch, "youngs_modulus");
    const float *density = batch->field(batch, "density");
    for (uint32_t i = 0; density && i < batch->count; i++) {
        if (material[i] < 0 || material[i] > 1 + SAND || modulus[i] < 0 || density[i] < 0) {
            batch->refuse(batch, misfit);
            return;
        }
    }
}

static void transfer(const silt_host *host) {
    host->build_lattice(host);
    host->run(host, "particles_to_grid");
    host->run(host, "update_grid");
    host->run(host, host->undisturbed ? "grid_to_free_particles" : "grid_to_particles");
}

// Steps of no time give new particles the gradient of their velocities, which the first real step
// would otherwise take out of their spin. Each round reaches further into the corners.
static void start(const silt_host *host) {
    for (int round = 0; round < 8; round++) {
        transfer(host);
    }
    host->run(host, "measure_waves");
}

// Sand that is made stiffer keeps its stress rather than its strain, or a bed would leap.
static void step(const silt_host *host) {
    bool follows = host->param(host, "youngs_modulus") == 0 && host->param(host, "last_head") > 0;
    derive(host, "rebase",
           follows ? host->param(host, "last_head") / host->param(host, "head") : 1);
    derive(host, "last_head", host->param(host, "head"));
    transfer(host);
    if (host->substep + 1 == host->substeps) {
        host->run(host, "measure_waves");
    }
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "mpm",
    .summary = "Jelly, snow and sand, as continua",
    .flags = SILT_SOLVER_EVEN_BIRTHS,
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .common = &mpm_materials_glsl,
    .mass = mass,
    .plan = plan,
    .start = start,
    .step = step,
    .prepare = prepare,
    .sets = SILT_TABLE(sets),
    .scalars = SILT_TABLE(scalars),
};
