#include "glossary.h"

#include "io/image/png.h"

#include <float.h>
#include <silt/io.h>

#define POSITIVE FLT_MIN, FLT_MAX
#define NOT_NEGATIVE 0, FLT_MAX
#define RANGE "number number[2]"
#define QUOTED(text) #text
#define UP_TO(most) "[1-" QUOTED(most) "]"
#define STOPS UP_TO(SILT_MAX_STOPS)

const meaning common_forms[] = {
    {"vector", "number[2-3]", .help = NULL},
    {"angles", "number number[3]", .help = NULL},
    {"scale", "number vector", .help = NULL},
    {"color", "hex_color number[3]", NULL, 0, 1},
    {"flag", "boolean flag_word whole", NULL, 0, 1},
    {"name", "string number boolean", .help = NULL},
    {"touching", "name touch", .help = NULL},
    {0},
};

const word_list word_lists[] = {
    {"flag_word", flag_words},
    {"wall", wall_words},
    {"ease", ease_words},
    {"projection", projection_words},
    {"tonemap", tonemap_words},
    {"draw", draw_words},
    {"blend", blend_words},
    {"colormap", colormap_words},
    {"field_type", field_type_words},
    {"model", model_words},
    {"space", space_words},
    {"event", event_words},
    {"vectors", vectors_words},
    {"from_mesh", (const char *const[]){"mesh", NULL}},
    {0},
};

// clang-format off
const meaning shared_meanings[] = {
    {"time", "number", .help = "In seconds"},
    {"ease", "ease", .help = "How it goes from one keyframe to the next"},
    {"loop", "flag", .help = "The keyframes repeat"},
    {"keyframes", "pose[]", .help = "Where it is at each time"},
    {"position", "vector", .help = "Where it is, in metres"},
    {"rotation", "angles", .help = "Degrees about x, then y, then z; in 2D, one number"},
    {"scale", "scale", .help = "One factor, or one for each axis"},
    {"spin", "angles", .help = "Its steady turning, in degrees a second"},
    {"min", "vector", .help = "The least corner of the box, in metres"},
    {"max", "vector", .help = "The greatest corner of the box, in metres"},
    {"groups", "name name[]", .help = "The groups that it is for, if not all"},
    {"start", "number", .help = "The time at which it starts, in seconds"},
    {"stop", "number", .help = "The time at which it stops, in seconds"},
    {"seed", "whole", "Varies what is random", 0, UINT32_MAX},
    {"restitution", "number", "The share of its speed with which a particle bounces off", 0, 1},
    {"friction", "number", "The coefficient of Coulomb friction", NOT_NEGATIVE},
    {"slip", "number", "How freely liquids slide along it", 0, 1},
    {"shadow_catcher", "flag", .help = "It is unseen, but keeps the shadows that fall on it, in alpha"},

    {"file", "string", .help = "The file to read, relative to the scene"},
    {"points", "vector[]", .help = "In 2D, the corners of a polygon"},
    {"model", "model", .help = "A built-in mesh, in place of a file"},
    {"triangles", "whole", "About how many faces the model has", 20, SILT_MAX_TRIANGLES >> 1},
    {"animation", "name", .help = "The name or number of an animation in the mesh's file"},
    {"fps", "number fraction", "Poses a second, of a mesh that deforms", 1e-6, 1e9},
    {"first", "whole", "The number of the first file of a sequence", 0, INT32_MAX},
    {"repeat", "flag", .help = "The mesh's poses repeat"},

    {"velocity", "vector", .help = "The velocity that particles start with, in m/s"},
    {"speed", RANGE, "Added in a random direction, in m/s: a number, or [min, max]", NOT_NEGATIVE},
    {"velocity_spread", "number", "The deviation of a normal draw added to each component, in m/s", NOT_NEGATIVE},
    {"particle_radius", RANGE, "In place of the group's radius: a number, or [min, max]", POSITIVE},
    {"mass", RANGE, "Of each particle, in kilograms: a number, or [min, max]", POSITIVE},
    {"lifetime", RANGE, "Of each particle, in seconds: a number, or [min, max]", POSITIVE},
    {"fields", "object", .help = "Start values by name, even where one clashes with a key of the source"},
    {0},
};

static const meaning of_scene[] = {
    {"dimensions", "whole", "Whether the scene is 2D or 3D", 2, 3},
    {"domain", "domain", .help = "The box that the particles are in, and its walls"},
    {"gravity", .help = "In m/s^2; y is up"},
    {"fps", "number fraction", "Frames a second: a number, or a fraction such as 30000/1001", 1e-6, 1e9},
    {"frames", "whole", "The length of the shot", 1, MAX_FRAMES},
    {"period", "number", "Seconds after which births, turbulence and gusts repeat", NOT_NEGATIVE},
    {"preroll", "number", "Seconds that are simulated before frame 0", NOT_NEGATIVE},
    {"groups", "group{}", .help = "The groups of particles, by name"},
    {"colliders", "collider{} collider[]", .help = "The shapes that particles meet, by name or in a list"},
    {"forces", "force{} force[]", .help = "Accelerations beside gravity, by name or in a list"},
    {"probes", "probe{} probe[]", .help = "Gauges that add columns to --stats, by name or in a list"},
    {"bench", "bench", .help = "How `silt bench` runs the scene"},
    {"size", "whole[2]", "The picture's width and height, in pixels", 1, PNG_MAX_SIDE},
    {"supersample", "whole", "Each pixel is the mean of this many, squared", 1, 4},
    {"background", .help = "The colour behind everything"},
    {"transparent", "flag", .help = "Leave the background out, and write alpha"},
    {"light", .help = "The direction towards the sun"},
    {"shadows", "flag", .help = "Shadows and ambient occlusion, in 3D"},
    {"floor", "flag floor", .help = "Tiles at the bottom of a 3D domain: true, a colour, or a map"},
    {"camera", "camera", .help = "Where the picture is seen from; without it, the domain is framed"},
    {"exposure", .help = "In stops: each doubles the light"},
    {"environment", "string boolean environment", .help = "In 3D, an image of all directions that lights the scene, such as sky.hdr; or none"},
    {"tonemap", "tonemap flag", .help = "How light that is brighter than white is brought into range"},
    {"bloom", "flag", .help = "How much of what is bright spreads round it; true is 0.5"},
    {"shutter", "number shutter", "Motion blur: the share of a frame for which it is open; 0.5 is 180 degrees", 0, LONGEST_SHUTTER},
    {0},
};

static const meaning of_domain[] = {
    {"walls", "wall wall[2-3]", .help = "What the walls do: one word, or one for each axis"},
    {0},
};

static const meaning of_bench[] = {
    {"count", "whole", "The particles that the scene is written for", 1, SILT_MAX_PARTICLES},
    {"warmup", "whole", "Frames before the timing starts", 0, MAX_FRAMES},
    {"frames", "whole", "Frames that are timed", 1, MAX_FRAMES},
    {"energy_tolerance", "number", "The relative change of energy that is allowed", NOT_NEGATIVE},
    {"pictures", "flag", .help = "Time pictures too"},
    {"limits", "limits", .help = "The most that each figure of the first group's solver may be"},
    {0},
};

static const meaning of_setting[] = {
    {"color", .help = "Of the floor's tiles"},
    {"exposure", .help = "Of the environment alone, in stops"},
    {"rotation", .help = "Of the environment, in degrees about y"},
    {"visible", "flag", .help = "Otherwise it only lights the picture, and the background is behind"},
    {"open", "number", "The share of a frame for which the shutter is open", 0, LONGEST_SHUTTER},
    {"samples", "whole", "The most pictures that are averaged", 1, SILT_MAX_SHUTTER_SAMPLES},
    {0},
};

static const meaning of_camera[] = {
    {"position", "vector", .help = "Where the camera is, in 3D"},
    {"target", "vector", .help = "The point in the middle of the picture"},
    {"fov", "number", "In perspective: the vertical field of view, in degrees", 0.01, 179},
    {"span", "number", "In 2D or orthographic: metres from the bottom of the picture to the top", POSITIVE},
    {"projection", "projection", .help = "How a 3D scene is projected"},
    {"keyframes", "camera_keyframe[]", .help = "Its path. What a keyframe leaves out stays as it was"},
    {0},
};

static const meaning of_animation[] = {
    {"keyframes", "keyframe[1-]", .help = "The value at each time"},
    {"value", .help = "The value at this time"},
    {0},
};

static const meaning of_group[] = {
    {"solver", "solver_name plugin_path", .help = "A name from `silt solvers`, or the path of a plugin"},
    {"radius", RANGE, "Of each particle, in metres: a number, or [min, max]", POSITIVE},
    {"params", "object", .help = "The solver's parameters"},
    {"sources", "source[]", .help = "Where its particles come from"},
    {"style", "style", .help = "How it is drawn"},
    {"touches", "touching touching[]", .help = "A group that it meets, or a list of them"},
    {"follows", "name", .help = "The group whose motion makes its particles, as a liquid makes foam"},
    {"watch_energy", "flag", .help = "Stop the run if the group blows up"},
    {"pins", "pin[]", .help = "Boxes in which its particles are held"},
    {"fields", "string[] field_type{}", .help = "Extra fields: a list of names, or a map of names to types"},
    {"release", "number", "The time at which the pin lets go, in seconds", NOT_NEGATIVE},
    {"follow", "name", .help = "A collider that carries the pinned particles"},
    {"group", "name", .help = "The group that it meets"},
    {"immersed", "flag", .help = "One group is pbd grains, which float or sink in the other, a liquid"},
    {0},
};

static const meaning of_style[] = {
    {"draw", "draw", .help = "What the particles are drawn as"},
    {"color", "quantity", .help = "A colour, or what to colour by, such as speed or a field"},
    {"colormap", "colormap color" STOPS, .help = "The colours of a quantity: a name, or a list"},
    {"range", .help = "The values at the colour map's ends"},
    {"opacity", .help = "From 0 for clear to 1 for opaque"},
    {"blend", "blend", .help = "Additive is unshaded light, which hides nothing"},
    {"stretch", .help = "Each is a streak as long as it travels in this many seconds"},
    {"over_life", "over_life", .help = "How each changes from birth to death"},
    {"link_color", .help = "Of links, where the solver has them"},
    {"clarity", .help = "Of a liquid: the depth at which it takes its colour, in metres"},
    {"texture", "string", .help = "An image file to draw each as, or to lay on a surface; or none"},
    {"trail", .help = "Each leaves a ribbon along its path of this many seconds"},
    {"mesh", "mesh", .help = "A mesh to draw each as"},
    {"tumble", .help = "How fast each mesh turns, in degrees a second"},
    {"flipbook", "whole[2] flipbook", "The texture as a grid of frames: [columns, rows], or a map", 1, FLT_MAX},
    {"roughness", .help = "Of a liquid: from 0 for a mirror to 1"},
    {"ior", .help = "A liquid's index of refraction"},
    {"scattering", .help = "How cloudy a liquid is: the optical depth of one `clarity`"},
    {"glow", .help = "It gives off this many times its colour"},
    {"soft", "flag", .help = "Each fades over this many diameters in front of what is opaque; true is 1"},
    {"lit", "flag", .help = "As smoke is: it takes shadows, and casts them on itself"},
    {"columns", "whole", "Frames across the texture", 1, FLT_MAX},
    {"rows", "whole", "Frames down the texture", 1, FLT_MAX},
    {"frames", "whole", "How many cells are used", 1, FLT_MAX},
    {"fps", "number", "The frames repeat at this rate, rather than play over a life", NOT_NEGATIVE},
    {0},
};

static const meaning of_life[] = {
    {"color", "color" STOPS, .help = "Colours from birth to death"},
    {"size", "number" STOPS, "Factors on the radius as drawn", NOT_NEGATIVE},
    {"opacity", "number" STOPS, "Factors on the opacity", 0, 1},
    {0},
};

static const meaning of_fill[] = {
    {"fill", .help = "A shape to fill with particles"},
    {"count", "whole", "Spread exactly this many at random, rather than on a lattice", 0, SILT_MAX_PARTICLES},
    {"radius", "number", "Of the region, in metres", POSITIVE},
    {"length", "number", "Along its own y, in metres", POSITIVE},
    {"size", "number number[2-3]", "The image's width, or [width, height], or that and a depth", POSITIVE},
    {"depth", "number", "Of the image in 3D, in metres", POSITIVE},
    {"threshold", "number", "The least alpha that counts as opaque", 0, 1},
    {"background", "color", .help = "A colour that counts as clear"},
    {"tolerance", "number", "By how much each channel may differ from the background", 0, 1},
    {0},
};

static const meaning of_source[] = {
    {"generate", "string", .help = "A shape that the group's solver makes itself"},
    {"file", "string", .help = "A CSV or PLY file of particles, or the file of a fill or an emitter"},
    {"group", "name", .help = "Which of the file's groups to take"},
    {"columns", "name{}", .help = "The file's column for each quantity"},
    {"keep", "name name[] name{}", .help = "Columns to keep as extra fields, or all"},
    {0},
};

static const meaning of_emitter[] = {
    {"emit", .help = "A shape that makes particles as time goes on"},
    {"rate", .help = "Particles a second; for a sub-emitter, from each parent"},
    {"flow", .help = "In place of a speed: cubic metres a second, or square ones in 2D"},
    {"bursts", "burst[]", .help = "Particles that are born all at once"},
    {"period", "number", "The bursts repeat this often, in seconds", 1e-4, FLT_MAX},
    {"speed", .help = "Along the heading, in m/s: a number, or [min, max]"},
    {"direction", .help = "The heading of its particles"},
    {"angle", .help = "The most that a particle strays from its heading, in degrees"},
    {"radius", .help = "Of the region where particles are born, in metres"},
    {"size", .help = "Of the box, in metres"},
    {"drift", "vector", .help = "Its own steady velocity, in m/s"},
    {"inherit", .help = "The share of its own velocity, or the parent's, that particles get"},
    {"space", "space", .help = "Local carries its particles along as it moves and turns"},
    {"from", "name", .help = "The parents' group"},
    {"when", "event", .help = "At which event a parent has children"},
    {"count", "whole", "How many are born each time", 0, SILT_MAX_PARTICLES},
    {"min_speed", "number", "The speed of approach that a hit must pass, in m/s", NOT_NEGATIVE},
    {"inherit_color", "number", "The share of its parent's colour that a child gets", 0, 1},
    {"budget", "whole", "The run stops if children would take the group past this many", 1, SILT_MAX_PARTICLES},
    {0},
};

static const meaning of_collider[] = {
    {"shape", .help = "What shape it is"},
    {"radius", "number", "In metres", POSITIVE},
    {"length", "number", "Along its own y, in metres", NOT_NEGATIVE},
    {"size", "vector", .help = "Of the box, in metres"},
    {"velocity", "vector", .help = "Its steady motion, in m/s"},
    {"mass", "number", "In kilograms. It makes the collider a dynamic body", POSITIVE},
    {"solid", "flag", .help = "Otherwise it is a two-sided surface of no thickness"},
    {"container", "flag", .help = "Particles are kept inside it"},
    {"color", .help = "What colour it is drawn in"},
    {"visible", "flag", .help = "Whether it is drawn"},
    {"holdout", "flag", .help = "It is unseen, but hides what is behind it"},
    {"glass", "flag", .help = "It is drawn clear, and tinted by its colour"},
    {"measure", "flag", .help = "Sum the impulses on it, for --stats"},
    {"remove", "flag", .help = "Particles that touch it are removed"},
    {0},
};

static const meaning of_force[] = {
    {"type", .help = "What kind of force it is"},
    {"strength", .help = "In m/s^2; for drag and wind, a rate in 1/s"},
    {"radius", .help = "It fades to nothing at this distance, in metres"},
    {"velocity", .help = "Of the wind, in m/s"},
    {"gusts", .help = "The share by which the wind varies"},
    {"size", .help = "Of gusts or swirls, or within which a pull eases off, in metres"},
    {"frequency", .help = "How often the swirls change in a second"},
    {"axis", .help = "Of the vortex, in 3D"},
    {"damping", .help = "1 arrives without overshooting, and less swings"},
    {"vectors", "vectors", .help = "What the file's vectors are"},
    {"tile", "flag", .help = "The field repeats outside its bounds"},
    {0},
};

static const meaning of_probe[] = {
    {"type", .help = "What it measures"},
    {"radius", "number", "How far it reaches, in metres", NOT_NEGATIVE},
    {"field", "quantity", .help = "A field, one component of one, or speed"},
    {0},
};

const section sections[] = {
    {"scene", top_keys, of_scene, {world_animated, picture_animated, plain_floor_animated}, .required = {"groups"}},
    {"domain", domain_keys, .meanings = of_domain},
    {"bench", bench_keys, .meanings = of_bench},
    {"floor", floor_keys, of_setting, .animated = {floor_animated}},
    {"environment", environment_keys, of_setting, {environment_animated}, .required = {"file"}},
    {"shutter", shutter_keys, .meanings = of_setting},
    {"camera", camera_keys, of_camera, .animated = {camera_animated}},
    {"camera_keyframe", camera_keyframe_keys, of_camera, .required = {"time"}},
    {"animation", animation_keys, of_animation, .required = {"keyframes"}},
    {"keyframe", keyframe_keys, of_animation, .required = {"time", "value"}},
    {"pose", pose_keys, .required = {"time"}},
    {"group", group_keys, of_group, .required = {"solver"}},
    {"pin", pin_keys, of_group, .required = {"min", "max"}},
    {"touch", touch_keys, of_group, .required = {"group"}},
    {"style", style_keys, of_style, .animated = {style_animated}},
    {"over_life", life_keys, .meanings = of_life},
    {"flipbook", flipbook_keys, .meanings = of_style},
    {"mesh", .keys = mesh_keys},
    {"fill", NULL, of_fill, {0}, {"fill"}, fill_kinds, .is_source = true},
    {"emitter", NULL, of_emitter, {emitter_animated, motion_animated}, {"emit"}, emitter_kinds, .is_source = true},
    {"file", file_keys, of_source, {0}, {"file"}, .is_source = true},
    {"generated", generated_keys, of_source, {0}, {"generate"}, .is_open = true},
    {"burst", burst_keys, of_emitter, .required = {"count"}},
    {"collider", NULL, of_collider, {collider_animated, motion_animated}, {"shape"}, .kinds = collider_kinds},
    {"force", NULL, of_force, {force_animated}, {"type"}, .kinds = force_kinds},
    {"probe", NULL, of_probe, {0}, {"type"}, .kinds = probe_kinds},
    {0},
};
// clang-format on
