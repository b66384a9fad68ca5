#include "emitter.h"

#include "engine/particles/migration.h"
#include "gl/device/scope.h"

#include <float.h>

static bool is_range(const float range[2]) {
    return range[0] >= 0 && range[0] <= range[1] && isfinite(range[1]);
}

static const char *fault_of_timing(const silt_emitter_desc *desc) {
    if (!(desc->rate >= 0 && isfinite(desc->rate)) ||
        !(desc->burst_period == 0 ||
          (desc->burst_period >= 1e-4 && isfinite(desc->burst_period)))) {
        return "an emitter's rate must be 0 or more, and a period of bursts at least 0.0001 s";
    }
    if (!(isfinite(desc->start) && desc->start <= desc->stop)) {
        return "an emitter cannot stop before it starts";
    }
    for (size_t i = 0; i < desc->burst_count; i++) {
        if (!desc->bursts || !isfinite(desc->bursts[i].time)) {
            return "each burst needs a finite time";
        }
    }
    return NULL;
}

static const char *fault_of_nozzle(const silt_emitter_desc *desc) {
    if (desc->shape != SILT_EMIT_NOZZLE) {
        return desc->flow != 0 ? "only a nozzle has a flow; other emitters have a rate" : NULL;
    }
    if (!all_positive(&desc->radius, 1)) {
        return "a nozzle's radius must be positive";
    }
    if (desc->rate != 0 || desc->burst_count) {
        return "a nozzle takes no rate or bursts: its speed or flow sets how much it gives";
    }
    if (!(desc->flow >= 0 && isfinite(desc->flow)) || desc->speed[0] != desc->speed[1] ||
        (desc->flow > 0 && desc->speed[1] > 0)) {
        return "a nozzle takes either one speed, which is not a range, or a finite flow from 0";
    }
    return NULL;
}

static const char *fault_of_sub_emitter(const silt_emitter_desc *desc) {
    if (desc->shape != SILT_EMIT_PARTICLES) {
        return desc->from ? "only a sub-emitter is `from` a group" : NULL;
    }
    if (!desc->from || desc->when > SILT_WHEN_DEATH) {
        return "a sub-emitter needs the name of its parents' group, and a known time for children";
    }
    if (desc->when == SILT_WHEN_ALIVE ? desc->count != 0 : desc->rate != 0) {
        return "a sub-emitter has a `rate` while its parents live, and otherwise a `count`";
    }
    if (desc->burst_count || desc->local) {
        return "a sub-emitter takes no bursts, and has no local space";
    }
    bool sound = desc->min_speed >= 0 && desc->rate <= 1e9 &&
                 (desc->inherit_color == SILT_UNSET ||
                  (desc->inherit_color >= 0 && desc->inherit_color <= 1)) &&
                 desc->budget <= SILT_MAX_PARTICLES;
    return sound ? NULL
                 : "a sub-emitter's least speed must be 0 or more, its rate at most 1e9, its share "
                   "of colour from 0 to 1, and its budget at most 2^27";
}

static const char *fault_of(const silt_emitter_desc *desc, int dimensions) {
    if (desc->shape > SILT_EMIT_PARTICLES || (desc->shape == SILT_EMIT_MESH && !desc->mesh)) {
        return "an emitter needs a known shape, and a mesh if that is its shape";
    }
    if (desc->shape == SILT_EMIT_MESH && desc->mesh->info.dimensions != dimensions) {
        return "a 2D world takes polygons, and a 3D world meshes";
    }
    dvec3 direction = from_floats(desc->direction);
    direction.z = dimensions == 2 ? 0 : direction.z;
    if (!isnormal(length(direction)) || !(desc->angle >= 0 && desc->angle <= 180)) {
        return "an emitter needs a direction that is not zero, and an angle from 0 to 180 degrees";
    }
    for (int axis = 0; axis < dimensions; axis++) {
        float extent = desc->extent[axis];
        if (!isfinite(extent) || (desc->shape == SILT_EMIT_MESH ? extent == 0 : extent < 0)) {
            return "an emitter's size must be 0 or more, and a mesh's scale not 0";
        }
    }
    if (!(desc->radius >= 0 && isfinite(desc->radius)) || !isfinite(desc->inherit) ||
        !all_finite(desc->velocity, dimensions)) {
        return "an emitter's radius must be 0 or more, and its velocities finite";
    }
    if (!is_range(desc->speed) || !is_range(desc->lifetime) || !is_range(desc->mass) ||
        !is_range(desc->particle_radius)) {
        return "an emitter's speed, lifetime, mass and particle radius must each be two finite "
               "numbers from 0, the smaller first";
    }
    if (!all_positive(desc->particle_radius, 2) ||
        (desc->mass[1] > 0 && !all_positive(desc->mass, 2))) {
        return "the radius and mass of an emitter's particles must be positive";
    }
    const char *fault = fault_of_nozzle(desc);
    fault = fault ? fault : fault_of_sub_emitter(desc);
    return fault ? fault : fault_of_timing(desc);
}

// Checks a descriptor, and fills in what follows from it.
static bool read_desc(silt_emitter_desc *known, const silt_emitter_desc *desc, int dimensions,
                      silt_error *error) {
    *known = silt_emitter_defaults();
    if (!silt_read_desc(known, desc, "silt_emitter_desc", error) ||
        !no_fault(fault_of(known, dimensions), error)) {
        return false;
    }
    if (dimensions == 2) {
        known->direction[2] = known->velocity[2] = 0;
        known->extent[2] = 1;
    }
    if (known->flow > 0) {
        known->speed[0] = known->speed[1] = (float)(known->flow / nozzle_area(known, dimensions));
    } else if (known->shape == SILT_EMIT_NOZZLE) {
        known->flow = known->speed[0] * nozzle_area(known, dimensions);
    }
    return isfinite(known->speed[1]) ||
           no_fault("a nozzle's flow is far too great for its radius", error);
}

static const char *fault_of_desc(const void *desc, int dimensions) {
    return fault_of(desc, dimensions);
}

#define MEMBER(key, name, form)                                                                    \
    { key, offsetof(silt_emitter_desc, name), form }

// The first three would move the sites of an opening.
enum { SHAPING_MEMBERS = 3 };
static const animatable animatable_members[] = {MEMBER("direction", direction, VALUE_VECTOR),
                                                MEMBER("radius", radius, VALUE_FLOAT),
                                                MEMBER("size", extent, VALUE_VECTOR),
                                                MEMBER("rate", rate, VALUE_DOUBLE),
                                                MEMBER("speed", speed, VALUE_RANGE),
                                                MEMBER("flow", flow, VALUE_DOUBLE),
                                                MEMBER("angle", angle, VALUE_FLOAT),
                                                MEMBER("velocity", velocity, VALUE_VECTOR),
                                                MEMBER("inherit", inherit, VALUE_FLOAT),
                                                MEMBER("lifetime", lifetime, VALUE_RANGE),
                                                {0}};

static void sample_desc(const silt_emitter *emitter, silt_emitter_desc *desc, sampling how,
                        interval own_time) {
    animator_sample(&emitter->animated, desc, how, own_time);
    double area = nozzle_area(desc, emitter->path.dimensions);
    if (desc->shape == SILT_EMIT_NOZZLE && animator_find(&emitter->animated, "flow")) {
        desc->speed[0] = desc->speed[1] = (float)fmin(desc->flow / area, FLT_MAX);
    } else if (desc->shape == SILT_EMIT_NOZZLE && animator_find(&emitter->animated, "speed")) {
        desc->flow = desc->speed[0] * area;
    }
}

void emitter_sample(silt_emitter *emitter, sampling how, interval own) {
    if (emitter->animated.channels.count) {
        animator_sample(&emitter->animated, &emitter->given, how, own);
        sample_desc(emitter, &emitter->desc, how, own);
        opening_slow(&emitter->opening, emitter->desc.speed[0]);
    }
}

static dvec3 gravity_of(const silt_world_desc *world) {
    return dvec3_of(world->gravity[0], world->gravity[1],
                    world->dimensions == 2 ? 0 : world->gravity[2]);
}

bool emitter_update_opening(silt_emitter *emitter, silt_error *error) {
    opening *own = &emitter->opening;
    bool liquid = emitter->target->schema->even_births && !is_sub_emitter(emitter);
    dvec3 gravity = gravity_of(&emitter->owner->globals->domain);
    if (own->sites.count && own->liquid == liquid && length(vsub(own->gravity, gravity)) == 0) {
        return true;
    }
    opening_free(own);
    silt_emitter_desc fullest = emitter->desc;
    sample_desc(emitter, &fullest, SAMPLE_PEAK, ALL_TIME);
    return (!liquid && emitter->desc.shape != SILT_EMIT_NOZZLE) ||
           opening_create(own, &fullest, &emitter->path, gravity, liquid, error);
}

double emitter_max_rate(const silt_emitter_desc *desc, bool even_births,
                        const silt_world_desc *world, silt_error *error) {
    silt_emitter_desc known;
    if (!read_desc(&known, desc, world->dimensions, error)) {
        return -1;
    }
    if (known.shape == SILT_EMIT_PARTICLES || (!even_births && known.shape != SILT_EMIT_NOZZLE)) {
        return INFINITY;
    }
    trajectory path;
    opening tried = {0};
    bool made = trajectory_create(&path, &known.motion, world->dimensions, 0, error) &&
                opening_create(&tried, &known, &path, gravity_of(world), even_births, error);
    opening_free(&tried);
    trajectory_free(&path);
    return made ? tried.max_rate : -1;
}

static bool pack_start_values(silt_emitter *made, const silt_emitter_desc *desc,
                              silt_error *error) {
    const particle_schema *schema = made->target->schema;
    const gpu_particles *particles = &made->target->data;
    const void *values[GPU_MAX_FIELDS] = {0};
    static const int32_t no_link = -1;
    for (uint32_t f = 0; f < schema->field_count; f++) {
        values[f] = schema->fields[f].flags & SILT_FIELD_LINK ? &no_link : NULL;
    }
    for (size_t i = 0; i < desc->value_count; i++) {
        const silt_values *given = desc->values ? &desc->values[i] : &(silt_values){0};
        int f = schema_find_field(schema, given->field);
        if (f < GPU_ENGINE_FIELDS || !given->data ||
            (gpu_holds_floats(&schema->fields[f]) &&
             !all_finite(given->data, (int)particles->layout.fields[f].words))) {
            return silt_fail(error, SILT_ERROR_INPUT,
                             "'%s' must be one of the %s solver's own fields, with a finite value",
                             given->field ? given->field : "", schema->solver);
        }
        values[f] = given->data;
    }
    for (uint32_t c = 0; c < particles->columns.count; c++) {
        gpu_column_pack(&particles->layout, c, gpu_formats[particles->columns.at[c].format].words,
                        1, values, made->start_values[c]);
    }
    return true;
}

uint32_t emitter_color(const silt_emitter *emitter) {
    const gpu_layout *layout = &emitter->target->data.layout;
    const gpu_field *color = layout->color_field < 0 ? NULL : &layout->fields[layout->color_field];
    return color ? emitter->start_values[color->column][color->offset] : 0;
}

void emitter_require_fields(const silt_emitter *emitter) {
    int color = emitter->target->data.layout.color_field;
    particles_require(
        emitter->target,
        GPU_LIFE_FIELDS |
            (color >= 0 && (emitter->paint || emitter_color(emitter)) ? GPU_FIELD(color) : 0));
}

static void free_parts(silt_emitter *emitter) {
    mesh_pool_release(emitter->owner, emitter->pooled);
    mesh_pool_release(emitter->owner, emitter->paint);
    trajectory_free(&emitter->path);
    opening_free(&emitter->opening);
    free((void *)emitter->desc.bursts);
    free((void *)emitter->desc.from);
}

static bool build(silt_emitter *made, const silt_emitter_desc *desc, double began,
                  pooled_mesh *before, silt_error *error) {
    silt_emitter_desc known;
    scenery *owner = made->owner;
    int dimensions = owner->globals->domain.dimensions;
    if (!read_desc(&known, desc, dimensions, error)) {
        return false;
    }
    made->given = silt_emitter_defaults();
    silt_read_desc(&made->given, desc, "silt_emitter_desc", NULL);
    made->desc = known;
    made->desc.values = NULL;
    made->desc.bursts = duplicate(known.bursts, known.burst_count, sizeof *known.bursts);
    made->desc.from = made->given.from = known.from ? strdup(known.from) : NULL;
    bool built =
        ((made->desc.bursts && (made->desc.from || !known.from)) || silt_out_of_memory(error)) &&
        pack_start_values(made, &known, error) &&
        trajectory_create(&made->path, &known.motion, dimensions, began, error) &&
        emitter_update_opening(made, error);
    if (built && known.shape == SILT_EMIT_MESH) {
        made->pooled = mesh_pool_acquire(owner, known.mesh, before, false, error);
        built = made->pooled != NULL;
    }
    if (built && known.shape == SILT_EMIT_MESH && known.mesh_colors) {
        made->paint = mesh_pool_acquire_paint(owner, known.mesh, error);
        built = made->paint != NULL;
    }
    if (built) {
        gpu_enter(owner->gpu);
        emitter_require_fields(made);
        built = gpu_leave(owner->gpu, error);
    }
    if (!built) {
        free_parts(made);
    }
    return built;
}

silt_emitter *emitter_create(scenery *owner, list *siblings, particle_set *target,
                             const silt_emitter_desc *desc, silt_error *error) {
    silt_emitter *emitter = list_new(siblings, sizeof *emitter, error);
    if (!emitter) {
        return NULL;
    }
    // Half a particle is owed from the start, so that counts are rounded to the nearest.
    *emitter = (silt_emitter){.owner = owner,
                              .siblings = siblings,
                              .target = target,
                              .id = owner->emitters_made + 1,
                              .owed = 0.5};
    if (!build(emitter, desc, scenery_now(owner), NULL, error)) {
        list_delete(siblings, emitter);
        return NULL;
    }
    owner->emitters_made++;
    return emitter;
}

bool silt_emitter_set(silt_emitter *emitter, const silt_emitter_desc *desc, silt_error *error) {
    RETURN_IF_NULL(false, error, emitter, desc);
    silt_emitter made = {.owner = emitter->owner,
                         .siblings = emitter->siblings,
                         .target = emitter->target,
                         .id = emitter->id,
                         .owed = emitter->owed,
                         .serial = emitter->serial};
    if (!build(&made, desc, emitter->path.began, emitter->pooled, error)) {
        return false;
    }
    if (trajectory_equal(&made.path, &emitter->path)) {
        trajectory kept = emitter->path;
        emitter->path = made.path;
        made.path = kept;
    }
    made.animated = emitter->animated;
    animator_remove_changed(&made.animated, &emitter->given, &made.given);
    if (made.desc.shape == SILT_EMIT_NOZZLE && made.desc.flow > 0) { // it has one or the other
        animator_remove(&made.animated, made.given.flow > 0 ? "speed" : "flow");
    }
    if (made.animated.channels.count) {
        opening_free(&made.opening); // the next frame makes it for the animation
    }
    free_parts(emitter);
    *emitter = made;
    return true;
}

bool silt_emitter_animate(silt_emitter *emitter, const char *key, const silt_animation *animation,
                          silt_error *error) {
    RETURN_IF_NULL(false, error, emitter, key);
    double now = emitter->owner->globals->time;
    bool nozzle = emitter->desc.shape == SILT_EMIT_NOZZLE;
    bool has_sites = nozzle || emitter->target->schema->even_births;
    animatable_type type = {nozzle      ? "a nozzle"
                            : has_sites ? "an emitter of a liquid"
                                        : "an emitter",
                            sizeof emitter->given,
                            animatable_members + (has_sites ? SHAPING_MEMBERS : 0), fault_of_desc,
                            "position, rotation"};
    // A nozzle has a speed or a flow, so animating one drops the other.
    bool flows = strcmp(key, "flow") == 0;
    bool paces = nozzle && animation && (flows || strcmp(key, "speed") == 0);
    silt_emitter_desc given = *silt_emitter_get_desc(emitter);
    if (paces) {
        given.speed[0] = given.speed[1] = 0;
        given.flow = 0;
    }
    if (!(trajectory_has_key(key)
              ? trajectory_animate(&emitter->path, key, animation, now, error)
              : animator_set(&emitter->animated, &type, &given, emitter->path.dimensions, key,
                             animation, error))) {
        return false;
    }
    if (paces) {
        animator_remove(&emitter->animated, flows ? "speed" : "flow");
    }
    emitter->given = given;
    emitter_sample(emitter, SAMPLE_MIDDLE, instant(now - emitter->path.began));
    opening_free(&emitter->opening); // the next frame makes it afresh
    return true;
}

bool silt_emitter_move(silt_emitter *emitter, const float position[3], const float rotation[3],
                       silt_error *error) {
    RETURN_IF_NULL(false, error, emitter, position, rotation);
    pose now = trajectory_at(&emitter->path, emitter->owner->globals->time);
    return trajectory_move(&emitter->path, now, position, rotation, error);
}

bool silt_emitter_deform(silt_emitter *emitter, const float *positions, uint32_t vertex_count,
                         silt_error *error) {
    RETURN_IF_NULL(false, error, emitter, positions);
    return mesh_pool_deform(emitter->owner, &emitter->pooled, positions, vertex_count, error);
}

void silt_emitter_remove(silt_emitter *emitter) {
    if (emitter) {
        free_parts(emitter);
        animator_free(&emitter->animated);
        list_delete(emitter->siblings, emitter);
    }
}

// Its start values are unpacked afresh, since the group may have been given another solver.
const silt_emitter_desc *silt_emitter_get_desc(silt_emitter *emitter) {
    RETURN_IF_NULL(NULL, NULL, emitter);
    silt_emitter_desc *given = &emitter->given;
    given->motion.keyframes = emitter->path.motion.keyframes;
    given->bursts = emitter->desc.bursts;
    given->values = emitter->given_values;
    given->value_count = 0;
    const particle_set *set = emitter->target;
    for (uint32_t f = GPU_ENGINE_FIELDS; f < set->schema->field_count; f++) {
        const gpu_field *field = &set->data.layout.fields[f];
        if (!(field->desc->flags & SILT_FIELD_HIDDEN)) {
            uint32_t *words = emitter->given_words[f];
            memcpy(words, &emitter->start_values[field->column][field->offset],
                   field->words * sizeof *words);
            emitter->given_values[given->value_count++] =
                (silt_values){set->schema->fields[f].name, words};
        }
    }
    return given;
}

uint32_t silt_emitter_id(const silt_emitter *emitter) {
    RETURN_IF_NULL(0, NULL, emitter);
    return emitter->id;
}

void emitter_migrate(silt_emitter *emitter, const particle_set *set, const particle_set *old,
                     bool rebuilt) {
    const gpu_particles *particles = &set->data;
    uint32_t before[GPU_MAX_COLUMNS][4];
    memcpy(before, emitter->start_values, sizeof before);
    memset(emitter->start_values, 0, sizeof before);
    for (uint32_t f = GPU_ENGINE_FIELDS; f < particles->layout.field_count; f++) {
        const gpu_field *field = &particles->layout.fields[f];
        uint32_t *words = &emitter->start_values[field->column][field->offset];
        int from = counterpart_field(old->schema, &set->schema->fields[f], rebuilt);
        if (from >= 0) {
            const gpu_field *known = &old->data.layout.fields[from];
            memcpy(words, &before[known->column][known->offset], field->words * sizeof *words);
        } else if (field->desc->flags & SILT_FIELD_LINK) {
            *words = UINT32_MAX;
        }
    }
}

void archive_emitter(archive *file, silt_emitter *emitter) {
    archive_trajectory(file, &emitter->path);
    archive_numbers(file, &emitter->owed, 1);
    archive_count(file, &emitter->serial);
    emitter->owed = fmin(fmax(emitter->owed, 0), 1);
}
