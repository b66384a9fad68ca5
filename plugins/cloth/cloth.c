// Sheets, ropes and shells. The method is told in cloth_advance.glsl and docs/cloth.md.
#include "cloth_schedule.h"
#include "cloth_sources.h"
#include "face_contact.h"

#include "cloth_advance.glsl.h"
#include "cloth_common.glsl.h"
#include "cloth_contacts.glsl.h"
#include "cloth_links.glsl.h"
#include "cloth_loads.glsl.h"
#include "cloth_triangles.glsl.h"

enum { SOURCE = SILT_PARAM_SOURCE, DERIVED = SILT_PARAM_DERIVED, HIDDEN = SILT_FIELD_HIDDEN };

#define SOURCE_VECTOR(more) .type = SILT_VECTOR, .flags = SOURCE | (more), .min = -1e9, .max = 1e9

static const silt_param params[] = {
    {.name = "area_density",
     .value = {0.2},
     .min = 1e-6,
     .max = 1e6,
     .unit = "kg/m^2",
     .help = "Of sheets and meshes, when they are made"},
    {.name = "stretch_stiffness",
     .max = 1e9,
     .unit = "N/m",
     .help = "Tension over strain along the threads; with 0, hanging stretches it by 1%"},
    {.name = "shear_stiffness",
     .max = 1e9,
     .unit = "N/m",
     .help = "Against skewing the threads; 0 takes a tenth of the stretch stiffness"},
    {.name = "bending_stiffness",
     .value = {1e-5},
     .max = 1e6,
     .unit = "N m",
     .help = "Moment over curvature, for each metre of width"},
    {.name = "rope_density",
     .value = {0.1},
     .min = 1e-9,
     .max = 1e6,
     .unit = "kg/m",
     .help = "Of ropes, when they are made"},
    {.name = "rope_stiffness",
     .max = 1e12,
     .unit = "N",
     .help = "A rope's tension over its strain; with 0, hanging stretches it by 0.05%"},
    {.name = "rope_bending_stiffness",
     .value = {1e-5},
     .max = 1e6,
     .unit = "N m^2",
     .help = "A rope's moment over its curvature"},
    {.name = "tear_strain",
     .flags = SILT_PARAM_HIDES,
     .max = 10,
     .help = "The strain past which a thread or rope breaks; 0 for never"},
    {.name = "pressure",
     .min = -1e9,
     .max = 1e9,
     .unit = "Pa",
     .help = "Inside a closed mesh, over that outside, until it tears"},
    {.name = "friction", .value = {0.4}, .max = 100, .help = "Against itself, walls and colliders"},
    {.name = "self_collision", .type = SILT_BOOL, .value = {1}, .help = "Whether it meets itself"},
    {.name = "air_density", .value = {1.2}, .max = 1e5, .unit = "kg/m^3", .help = "0 for no air"},
    {.name = "drag", .value = {1.2}, .max = 10, .help = "Its coefficient, square to the flow"},
    {.name = "lift", .value = {1.2}, .max = 10, .help = "Twice its coefficient at 45 degrees"},
    {.name = "flutter",
     .value = {0.2},
     .max = 1,
     .help = "The speed of its eddies over the wind's"},
    {.name = "damping",
     .value = {1},
     .max = 1000,
     .unit = "1/s",
     .help = "The rate at which motion through the air dies down, beside drag"},
    {.name = "substeps",
     .type = SILT_INT,
     .max = 100000,
     .help = "Steps in each frame; 0 takes what its stiffness needs, and fewer soften it"},

    {.name = "position",
     SOURCE_VECTOR(0),
     .unit = "m",
     .help = "A sheet's middle, a mesh's origin"},
    {.name = "size",
     SOURCE_VECTOR(SILT_PARAM_LEVEL),
     .value = {1, 0, 1},
     .unit = "m",
     .help = "Of a sheet, before it is turned"},
    {.name = "rotation",
     SOURCE_VECTOR(SILT_PARAM_ANGLES),
     .unit = "degree",
     .help = "About x, then y, then z"},
    {.name = "scale", SOURCE_VECTOR(SILT_PARAM_UNIFORM), .value = {1, 1, 1}, .help = "Of a mesh"},
    {.name = "from", SOURCE_VECTOR(0), .unit = "m", .help = "One end of a rope"},
    {.name = "to", SOURCE_VECTOR(0), .unit = "m", .help = "Its other end"},
    {.name = "length",
     .flags = SOURCE,
     .max = 1e9,
     .unit = "m",
     .help = "Of a slack rope, which starts as an arc; 0 for a straight one"},
    {.name = "velocity", SOURCE_VECTOR(0), .unit = "m/s", .help = "At the start"},

    // Of all that has been made; see cloth_rest.c. It is irregular unless it is all whole sheets.
    {.name = "irregular", .type = SILT_BOOL, .flags = DERIVED},
    {.name = "sheet_span", .flags = DERIVED},
    {.name = "rope_span", .flags = DERIVED},
    {.name = "sheet_weight", .flags = DERIVED},
    {.name = "rope_weight", .flags = DERIVED},
    {.name = "lightest", .flags = DERIVED},
    {.name = "grid_rate", .flags = DERIVED},
    {.name = "stretch_rate", .flags = DERIVED},
    {.name = "shear_rate", .flags = DERIVED},
    {.name = "bending_rate", .flags = DERIVED},
    {.name = "rope_rate", .flags = DERIVED},
    {.name = "rope_bending_rate", .flags = DERIVED},
    // For this frame.
    {.name = "stretch_modulus", .flags = DERIVED},
    {.name = "shear_modulus", .flags = DERIVED},
    {.name = "bending_modulus", .flags = DERIVED},
    {.name = "rope_modulus", .flags = DERIVED},
    {.name = "rope_bending_modulus", .flags = DERIVED},
    {.name = "most_stiffening", .flags = DERIVED},
    {.name = "closing_speed", .flags = DERIVED},
    {.name = "load_time", .flags = DERIVED},
    {.name = "fold_lead", .flags = DERIVED},
    {.name = "bending_lead", .flags = DERIVED},
    {.name = "search_time", .flags = DERIVED},
    {.name = "search_scale", .flags = DERIVED},
    FACE_CONTACT_PARAMS,
};

static const silt_field fields[] = {
    {.name = "pinned",
     .type = SILT_INT,
     .flags = SILT_FIELD_PINS,
     .help = "Where it is not 0, the particle is held"},
    {.name = "drag_rate", .flags = HIDDEN, .unit = "1/s"},
    {.name = "load", .type = SILT_VECTOR, .flags = HIDDEN, .unit = "m/s^2", .help = "If at rest"},
    {.name = "peak_strain", .flags = HIDDEN, .help = "Lately"},
    {.name = "strain", .help = "The most that a thread or link at the particle is stretched"},
    {.name = "skew", .help = "The sine of the most that its threads are out of square"},
    {.name = "rest_position", .type = SILT_VECTOR, .flags = HIDDEN, .unit = "m"},
    {.name = "clearance", .flags = HIDDEN, .unit = "m", .help = "That it keeps from colliders"},
    {.name = "own_area", .flags = HIDDEN, .help = "That it stands for; in 2D, a length"},
    {.name = "grid_place",
     .type = SILT_WORDS,
     .flags = HIDDEN,
     .help =
         "In a sheet: the particles in a row, a bit for each side that has more, and the pitch"},
    {.name = "pull", .type = SILT_VECTOR, .flags = HIDDEN | SILT_FIELD_SCRATCH, .unit = "N"},
    {.name = "contact_mass", .flags = HIDDEN | SILT_FIELD_SCRATCH, .unit = "kg"},
    // Each is one more than the index of a particle that it may touch, or 0.
    {.name = "contacts", .type = SILT_WORDS, .flags = HIDDEN | SILT_FIELD_SCRATCH},
    {.name = "more_contacts", .type = SILT_WORDS, .flags = HIDDEN | SILT_FIELD_SCRATCH},
    FACE_CONTACT_FIELDS,
};

// Words hold a number for each edge or corner, so that one fetch brings them all.
static const silt_field triangle_fields[] = {
    {.name = "torn", .type = SILT_INT, .flags = SILT_FIELD_HIDES},
    {.name = "outside", .type = SILT_INT, .help = "1 or -1 along its normal, while it is sealed"},
    {.name = "gradients", .type = SILT_WORDS, .flags = HIDDEN},
    {.name = "across",
     .type = SILT_WORDS,
     .flags = HIDDEN,
     .help = "4 times the offset to the next triangle, plus 1 and its edge; 0 for none"},
    {.name = "wings",
     .type = SILT_WORDS,
     .flags = HIDDEN,
     .help = "From the first corner to that triangle's far one"},
    {.name = "rest_angles", .type = SILT_WORDS, .flags = HIDDEN},
    {.name = "rest_shares", .type = SILT_WORDS, .flags = HIDDEN, .help = "Negative at a free edge"},
    {.name = "hinge_shares", .type = SILT_WORDS, .flags = HIDDEN},
    {.name = "last_folds", .type = SILT_WORDS, .flags = HIDDEN},
    {.name = "moments", .type = SILT_WORDS, .flags = HIDDEN},
    {.name = "facing", .type = SILT_WORDS, .flags = HIDDEN, .help = "Its vector area, and strain"},
    {.name = "corner_loads",
     .type = SILT_WORDS,
     .flags = HIDDEN,
     .help = "Over that area; then its skew"},
};

static const silt_field link_fields[] = {
    {.name = "snapped", .type = SILT_INT, .flags = SILT_FIELD_HIDES},
    {.name = "rest_length", .unit = "m"},
    {.name = "woven", .type = SILT_INT, .help = "1 for a sheet in 2D, and 0 for a rope"},
    {.name = "rest_turn", .help = "About z, from the link before"},
    {.name = "link_before", .type = SILT_INT, .help = "The offset to it, or 0"},
    {.name = "link_after", .type = SILT_INT},
    {.name = "link_outside", .type = SILT_INT, .help = "1 to its right or -1, while it is sealed"},
    {.name = "couple", .type = SILT_VECTOR, .unit = "N", .help = "Bending's force on its end"},
};

#define DRAWN_ELEMENTS(count) .kind = SILT_SET_ELEMENTS, .corners = (count), .flags = SILT_SET_DRAWN

static const silt_set sets[] = {
    {.name = "triangles", DRAWN_ELEMENTS(3), .fields = SILT_TABLE(triangle_fields)},
    {.name = "links", DRAWN_ELEMENTS(2), .fields = SILT_TABLE(link_fields)},
    FACE_CONTACT_SET,
};

static const silt_device_scalar scalars[] = {FACE_CONTACT_SCALARS};

#define MOVING                                                                                     \
    "position velocity radius mass pinned load drag_rate peak_strain clearance rest_position "     \
    "contacts more_contacts contact_mass "

static const silt_kernel kernels[] = {
    {.name = "inspect_triangles",
     &cloth_triangles_glsl,
     "position pinned triangles.corners gradients torn outside across wings rest_shares",
     "torn gradients outside hinge_shares",
     .over = "triangles"},
    {.name = "bend_triangles",
     &cloth_triangles_glsl,
     "position triangles.corners gradients wings rest_angles hinge_shares last_folds",
     "last_folds moments",
     .over = "triangles"},
    {.name = "load_triangles",
     &cloth_triangles_glsl,
     "position triangles.corners gradients across moments torn outside",
     "facing corner_loads",
     .over = "triangles"},
    {.name = "bend_links",
     &cloth_links_glsl,
     "position velocity pinned links.corners snapped rest_length woven rest_turn link_before "
     "link_after link_outside",
     "couple snapped link_outside",
     .over = "links"},
    {.name = "gather_loads",
     &cloth_loads_glsl,
     "position velocity radius mass peak_strain own_area forces.air triangles.incidence facing "
     "corner_loads "
     "links.incidence links.corners snapped rest_length couple link_outside",
     "load drag_rate strain skew peak_strain"},
    {.name = "list_contacts",
     &cloth_contacts_glsl,
     "position velocity radius mass rest_position neighbors",
     "contacts more_contacts contact_mass"},
    {.name = "gather_pull",
     &cloth_advance_glsl,
     "position triangles.incidence triangles.corners gradients links.incidence links.corners "
     "snapped rest_length woven",
     "pull"},
    {.name = "advance", &cloth_advance_glsl, MOVING "pull", "position velocity colliders"},
    {.name = "advance_grid",
     &cloth_advance_glsl,
     MOVING "grid_place",
     "position velocity colliders"},
    FACE_CONTACT_KERNELS(
        "triangles.incidence triangles.corners torn links.incidence links.corners snapped", ""),
};

static const silt_figure figures[] = {{"max_strain", "strain", SILT_MAX}};

static const silt_generator generators[] = {
    {"sheet", cloth_generate_sheet, "position size rotation velocity", 0},
    {"rope", cloth_generate_rope, "from to length velocity", 0},
    {"mesh", cloth_generate_mesh, "position rotation scale velocity", SILT_GENERATOR_TAKES_MESH},
};

// Of a particle that is in no sheet or rope.
static double loose_mass(const silt_host *host, double radius) {
    return host->param(host, "area_density") * 2 * radius *
           (host->dimensions == 2 ? 1 : 2 * radius);
}

static void prepare(const silt_host *host, silt_batch *batch) {
    (void)host;
    const float *positions = batch->field(batch, "position");
    float *rest = batch->field(batch, "rest_position");
    for (size_t k = 0; positions && rest && k < 3 * (size_t)batch->count; k++) {
        rest[k] = positions[k];
    }
}

// A rope's end could slip between the particles of a sheet, so the sheet's triangles meet it.
static void plan_coupling(const silt_host *host, const silt_peer *peer, silt_plan *plan) {
    if (host->param(host, "sheet_span") > 0 || !has_sheets(peer)) {
        plan_face_contact(host, peer, plan);
    }
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "cloth",
    .summary = "Sheets, ropes and shells that drape, fly in the wind, inflate and tear",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .common = &cloth_common_glsl,
    .mass = loose_mass,
    .plan = cloth_plan,
    .step = cloth_step,
    .prepare = prepare,
    .sets = SILT_TABLE(sets),
    .generators = SILT_TABLE(generators),
    .scalars = SILT_TABLE(scalars),
    .plan_coupling = plan_coupling,
    .couple = touch_faces,
};
