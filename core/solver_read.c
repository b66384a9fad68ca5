// Checking a descriptor. Names end up in GLSL and in CSV headers, so they are held to identifiers.
#include "solver_tables.h"

#include <stddef.h>
#include <string.h>

// Words that GLSL has taken, which no name can be.
static const char keywords[] =
    "active asm atomic_uint attribute bool break buffer bvec2 bvec3 bvec4 case cast centroid class "
    "coherent common const continue default discard do double else enum extern external false "
    "filter fixed flat float for goto half highp if in inline inout input int interface invariant "
    "ivec2 ivec3 ivec4 layout long lowp mat2 mat3 mat4 mediump namespace noinline noperspective "
    "out output packed partition patch precise precision public readonly resource restrict return "
    "sample shared short sizeof smooth static struct subroutine superp switch template this true "
    "typedef uint uniform union unsigned using uvec2 uvec3 uvec4 varying vec vec2 vec3 vec4 void "
    "volatile while writeonly";

// Functions, columns and keys of a source that exist already, which a field or kernel would hide.
static const char vocabulary[] =
    "abs acos acosh all any asin asinh atan atanh barrier ceil clamp cos cosh cross degrees "
    "determinant distance dot equal exp exp2 faceforward floor fma fract frexp fwidth inverse "
    "inversesqrt isinf isnan ldexp length log log2 main max min mix mod modf normalize not pow "
    "radians reflect refract round sign sin sinh smoothstep sqrt step tan tanh texture transpose "
    "trunc "
    "acceleration alive colliders find friction_of nearest_wall press share_against "
    "surface_velocity surfaces_near fly for_neighbors for_some_neighbors for_within neighbor_notes "
    "forces "
    "inside_walls "
    "nearest_collider neighbor_weight neighbors param push_out random random_direction "
    "remove_particle ride "
    "separation slide sweep world "
    "group speed hits report_hit slot_count tally workgroup";

static bool is_listed(const char *list, const char *name) {
    const char *word = NULL;
    int length = 0;
    while (next_word(&list, &word, &length)) {
        if (strncmp(word, name, (size_t)length) == 0 && name[length] == '\0') {
            return true;
        }
    }
    return false;
}

bool solver_is_name(const char *name) {
    size_t length = name ? strlen(name) : 0;
    return length > 0 && length <= SILT_NAME_MAX && name[0] >= 'a' && name[0] <= 'z' &&
           strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == length && !strstr(name, "__") &&
           name[length - 1] != '_';
}

static bool too_new(silt_error *error) {
    return silt_fail(error, SILT_ERROR_SOLVER,
                     "it uses features of a newer silt than this, which is " SILT_VERSION);
}

static bool check_name(const char *kind, const char *name, bool taken, silt_error *error) {
    if (!solver_is_name(name)) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "the %s name '%.64s' must be up to %d lower-case letters, digits and "
                         "single inner underscores, starting with a letter",
                         kind, name ? name : "", SILT_NAME_MAX);
    }
    if (is_listed(keywords, name) || strncmp(name, "gl_", 3) == 0 ||
        strncmp(name, "silt_", 5) == 0) {
        return silt_fail(error, SILT_ERROR_SOLVER, "the %s name '%s' is reserved", kind, name);
    }
    return !taken ||
           silt_fail(error, SILT_ERROR_SOLVER, "the %s name '%s' is already in use", kind, name);
}

static bool names_a_function(const silt_solver *solver, const char *name) {
    return name && (is_listed(vocabulary, name) || schema_find_field(&solver->schema, name) >= 0 ||
                    solver_find_kernel(solver, name) >= 0);
}

static bool read_param(silt_solver *solver, const void *row, silt_error *error) {
    const silt_param *param = row;
    if (!check_name("parameter", param->name, solver_find_param(solver, param->name) >= 0, error)) {
        return false;
    }
    if (param->flags >= 2 * SILT_PARAM_SOURCE) {
        return too_new(error);
    }
    if (param->type > SILT_CHOICE || param->type == SILT_UINT || param->type == SILT_WORDS) {
        return silt_fail(error, SILT_ERROR_SOLVER, "parameter '%s' has no valid type", param->name);
    }
    char word[SILT_NAME_MAX + 1];
    for (size_t i = 0; param->type == SILT_CHOICE; i++) {
        bool more = silt_param_choice(param, i, word);
        if (more ? !solver_is_name(word) || !is_listed(param->choices, word) : i == 0) {
            return silt_fail(error, SILT_ERROR_SOLVER,
                             "parameter '%s' needs choices: names separated by spaces",
                             param->name);
        }
        if (!more) {
            break;
        }
    }
    silt_error cause;
    if (!(param->flags & SILT_PARAM_DERIVED) && !silt_param_check(param, param->value, &cause)) {
        return silt_fail(error, SILT_ERROR_SOLVER, "the default of %s", cause.message);
    }
    solver->params[solver->param_count++] = *param;
    return true;
}

static bool add_field(silt_solver *solver, const silt_field *field, silt_error *error) {
    uint32_t index = solver->schema.field_count;
    solver->schema.fields[index] = *field;
    for (uint32_t i = 0; i < gpu_host_words(field) && !(field->flags & SILT_FIELD_HIDDEN); i++) {
        char *name = solver->scalar_names[solver->scalar_count];
        size_t size = sizeof solver->scalar_names[0];
        if (field->type != SILT_VECTOR) {
            snprintf(name, size, "%s", field->name);
        } else if (index < GPU_ENGINE_FIELDS) {
            snprintf(name, size, "%s%c", index == GPU_FIELD_VELOCITY ? "v" : "", "xyz"[i]);
        } else {
            snprintf(name, size, "%s_%c", field->name, "xyz"[i]);
        }
        for (uint32_t other = 0; other < solver->scalar_count; other++) {
            if (strcmp(solver->scalars[other].name, name) == 0) {
                return check_name("field", name, true, error);
            }
        }
        solver->scalars[solver->scalar_count++] =
            (silt_scalar){name, &solver->schema.fields[index], (int)i};
    }
    solver->schema.field_count++;
    return true;
}

static bool read_field(silt_solver *solver, const void *row, silt_error *error) {
    const silt_field *field = row;
    if (!check_name("field", field->name, names_a_function(solver, field->name), error)) {
        return false;
    }
    if (field->flags >= 2 * SILT_FIELD_OPTIONAL) {
        return too_new(error);
    }
    if (field->type > (field->flags & SILT_FIELD_HIDDEN ? SILT_WORDS : SILT_UINT)) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "field '%s' must be a float, vector, int or uint, or hidden words",
                         field->name);
    }
    if ((field->flags & SILT_FIELD_PINS) &&
        ((field->flags & SILT_FIELD_SCRATCH) ||
         (field->type != SILT_INT && field->type != SILT_UINT))) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "field '%s' pins, so it must be a lasting int or uint", field->name);
    }
    if ((field->flags & (SILT_FIELD_LINK | SILT_FIELD_BLADE)) &&
        (field->type != SILT_INT || (field->flags & SILT_FIELD_SCRATCH))) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "field '%s' is a link or blade, so it must be a lasting int", field->name);
    }
    if ((field->flags & SILT_FIELD_COLOR) && field->type != SILT_UINT) {
        return silt_fail(error, SILT_ERROR_SOLVER, "field '%s' is a colour, so it must be a uint",
                         field->name);
    }
    return add_field(solver, field, error);
}

static uint32_t service_named(const char *name, bool written) {
    if (strcmp(name, "colliders") == 0) {
        return GPU_USES_COLLIDERS | (written ? GPU_USES_FLIGHT : 0U);
    }
    if (strcmp(name, "colliders.properties") == 0 && !written) {
        return GPU_USES_COLLIDERS | GPU_USES_PROPERTIES;
    }
    if (strcmp(name, "emitters.inlets") == 0 && !written) {
        return GPU_USES_COLLIDERS | GPU_USES_INLETS;
    }
    if (strcmp(name, "neighbor_notes") == 0) {
        return GPU_USES_NEIGHBORS | (written ? GPU_TAKES_NOTES : GPU_USES_NOTES);
    }
    if (strcmp(name, "tally") == 0) {
        return written ? GPU_WRITES_TALLY : GPU_USES_TALLY;
    }
    return written                          ? 0
           : strcmp(name, "neighbors") == 0 ? GPU_USES_NEIGHBORS
           : strcmp(name, "forces") == 0    ? GPU_USES_FORCES
           : strcmp(name, "workgroup") == 0 ? GPU_USES_WORKGROUP
                                            : 0;
}

static bool read_field_list(const silt_solver *solver, gpu_kernel_desc *kernel, const char *list,
                            bool written, silt_error *error) {
    const char *word = NULL;
    int length = 0;
    while (next_word(&list, &word, &length)) {
        char name[2 * SILT_NAME_MAX];
        snprintf(name, sizeof name, "%.*s", length, word);
        int field = schema_find_field(&solver->schema, name);
        if (field >= 0) {
            *(written ? &kernel->writes : &kernel->reads) |= GPU_FIELD(field);
        } else if (service_named(name, written)) {
            kernel->uses |= service_named(name, written);
        } else {
            return silt_fail(error, SILT_ERROR_SOLVER, "kernel '%s' %s '%s', which is not a field",
                             kernel->name, written ? "writes" : "reads", name);
        }
    }
    return true;
}

static bool is_source(const silt_source *source) {
    return source && source->file && source->text;
}

static bool read_kernel(silt_solver *solver, const void *row, silt_error *error) {
    const silt_kernel *kernel = row;
    const char *name = kernel->name;
    gpu_kernel_desc read = {.name = name, .common = solver->desc.common, .source = kernel->source};
    if (!check_name("kernel", name, names_a_function(solver, name), error) ||
        !read_field_list(solver, &read, kernel->reads, false, error) ||
        !read_field_list(solver, &read, kernel->writes, true, error)) {
        return false;
    }
    bool computes = read.uses & (GPU_USES_WORKGROUP | GPU_USES_TALLY | GPU_WRITES_TALLY);
    const char *fault =
        !is_source(kernel->source) ? "has no source"
        : computes && !silt_solver_needs_compute(solver)
            ? "uses workgroup or tally, which need the flag SILT_SOLVER_COMPUTE_ONLY"
        : read.writes == 0 && !(read.uses & GPU_WRITES_TALLY) ? "writes nothing"
        : read.writes & GPU_FIELD(GPU_FIELD_ID)               ? "writes id, which never changes"
                                                              : NULL;
    if (fault) {
        return silt_fail(error, SILT_ERROR_SOLVER, "kernel '%s' %s", name, fault);
    }
    for (uint32_t f = 0; f < solver->schema.field_count; f++) {
        solver->schema.writers[f] |= (read.writes >> f & 1) << solver->kernel_count;
    }
    solver->schema.uses |= read.uses;
    solver->kernels[solver->kernel_count++] = read;
    return true;
}

static bool read_figure(silt_solver *solver, const void *row, silt_error *error) {
    const silt_figure *figure = row;
    bool taken = false;
    for (uint32_t i = 0; figure->name && i < solver->figure_count; i++) {
        taken |= strcmp(solver->figures[i].name, figure->name) == 0;
    }
    if (!check_name("figure", figure->name, taken, error)) {
        return false;
    }
    if (schema_find_field(&solver->schema, figure->field) < 0 || figure->reduction > SILT_MAX) {
        return silt_fail(error, SILT_ERROR_SOLVER, "figure '%s' needs a field and a reduction",
                         figure->name);
    }
    solver->figures[solver->figure_count++] = *figure;
    return true;
}

typedef struct table_kind {
    const char *name;
    size_t offset;       // in the descriptor
    size_t row_size;     // now
    size_t min_row_size; // in the first release
    uint32_t max_rows;
    bool (*read_row)(silt_solver *solver, const void *row, silt_error *error);
} table_kind;

#define END_OF(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

// In this order, since kernels and figures name fields.
static const table_kind table_kinds[] = {
    {"params", offsetof(silt_solver_desc, params), sizeof(silt_param), END_OF(silt_param, choices),
     GPU_MAX_PARAMS, read_param},
    {"fields", offsetof(silt_solver_desc, fields), sizeof(silt_field), END_OF(silt_field, help),
     GPU_MAX_FIELDS - GPU_ENGINE_FIELDS, read_field},
    {"kernels", offsetof(silt_solver_desc, kernels), sizeof(silt_kernel),
     END_OF(silt_kernel, writes), MAX_KERNELS, read_kernel},
    {"figures", offsetof(silt_solver_desc, figures), sizeof(silt_figure),
     END_OF(silt_figure, reduction), MAX_FIGURES, read_figure},
};

// Members that the solver's headers lacked read as zero. Members that this engine lacks must be
// zero, or the solver relies on something newer.
static bool copy_sized(void *known, size_t known_size, const void *given, size_t given_size,
                       silt_error *error) {
    memset(known, 0, known_size);
    memcpy(known, given, given_size < known_size ? given_size : known_size);
    for (size_t i = known_size; i < given_size; i++) {
        if (((const char *)given)[i]) {
            return too_new(error);
        }
    }
    return true;
}

static bool read_table(silt_solver *solver, const table_kind *kind, silt_error *error) {
    const silt_table *table = (const silt_table *)((const char *)&solver->desc + kind->offset);
    if (table->count > kind->max_rows) {
        return silt_fail(error, SILT_ERROR_SOLVER, "it has %u %s, and the limit is %u",
                         table->count, kind->name, kind->max_rows);
    }
    if (table->count &&
        (!table->rows || table->row_size < kind->min_row_size || table->row_size > 4096)) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "its %s table is malformed; make it with SILT_TABLE", kind->name);
    }
    for (size_t i = 0; i < table->count; i++) {
        union {
            silt_param param;
            silt_field field;
            silt_kernel kernel;
            silt_figure figure;
        } row;
        if (!copy_sized(&row, kind->row_size, (const char *)table->rows + i * table->row_size,
                        table->row_size, error) ||
            !kind->read_row(solver, &row, error)) {
            return false;
        }
    }
    return true;
}

bool solver_read(silt_solver *solver, const silt_solver_desc *desc, silt_error *error) {
    if (desc->abi_version > SILT_ABI_VERSION) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "it is built for plugin ABI %u, and this silt knows only up to %d",
                         desc->abi_version, SILT_ABI_VERSION);
    }
    if (desc->abi_version == 0 || desc->size < END_OF(silt_solver_desc, kernels) ||
        desc->size > 4096) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "its descriptor does not start with SILT_SOLVER_HEADER");
    }
    if (!copy_sized(&solver->desc, sizeof solver->desc, desc, desc->size, error)) {
        return false;
    }
    if (desc->flags >= 2 * (uint64_t)SILT_SOLVER_EVEN_BIRTHS) {
        return too_new(error);
    }
    if (!solver_is_name(desc->name)) {
        return check_name("solver", desc->name, false, error);
    }
    if (solver->desc.common && !is_source(solver->desc.common)) {
        return silt_fail(error, SILT_ERROR_SOLVER, "its common source has no file name or text");
    }
    solver->schema.solver = desc->name;
    solver->schema.even_births = desc->flags & SILT_SOLVER_EVEN_BIRTHS;
    for (size_t f = 0; f < GPU_ENGINE_FIELDS; f++) {
        add_field(solver, &gpu_engine_fields[f], NULL);
    }
    for (size_t i = 0; i < SILT_COUNT(table_kinds); i++) {
        if (!read_table(solver, &table_kinds[i], error)) {
            return false;
        }
    }
    if (solver->desc.generate && !solver_is_name(solver->desc.generates)) {
        return check_name("generator", solver->desc.generates, false, error);
    }
    return solver->kernel_count > 0 || silt_fail(error, SILT_ERROR_SOLVER, "it has no kernels");
}
