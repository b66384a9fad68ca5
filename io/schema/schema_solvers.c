#include "schema_solvers.h"

#include "io/particles/column_names.h"

#include <float.h>
#include <silt/solver.h>
#include <stdio.h>

static void describe(json_writer *out, const char *help, const char *unit) {
    text said = {0};
    text_add(&said, unit && *unit ? "%s (%s)" : "%s", help ? help : "", unit);
    json_string(out, "description", text_get(&said));
    out->written.failed |= said.failed;
    text_free(&said);
}

static void write_choices(json_writer *out, const silt_param *param) {
    char storage[MOST_WORDS][SILT_NAME_MAX + 1];
    const char *words[MOST_WORDS + 1] = {0};
    for (size_t i = 0; i < MOST_WORDS && silt_param_choice(param, i, storage[i]); i++) {
        words[i] = storage[i];
    }
    write_words(out, NULL, words);
}

static void write_default(json_writer *out, const silt_param *param) {
    char choice[SILT_NAME_MAX + 1];
    if (param->type == SILT_BOOL) {
        json_flag(out, "default", param->value[0] != 0);
    } else if (param->type == SILT_CHOICE &&
               silt_param_choice(param, (size_t)param->value[0], choice)) {
        json_string(out, "default", choice);
    } else if (param->type == SILT_VECTOR) {
        json_list(out, "default");
        for (int axis = 0; axis < 3; axis++) {
            json_number(out, NULL, param->value[axis]);
        }
        json_close(out, 1);
    } else {
        json_number(out, "default", param->value[0]);
    }
}

static const char *form_of(const silt_param *param) {
    static const char *const forms[SILT_CHOICE + 1] = {[SILT_FLOAT] = "number",
                                                       [SILT_VECTOR] = "number[2-3]",
                                                       [SILT_INT] = "whole",
                                                       [SILT_BOOL] = "flag"};
    bool shortens = param->type == SILT_VECTOR && (param->flags & SILT_PARAM_SOURCE) &&
                    (param->flags & (SILT_PARAM_UNIFORM | SILT_PARAM_LEVEL | SILT_PARAM_ANGLES));
    return !shortens                         ? forms[param->type]
           : param->flags & SILT_PARAM_LEVEL ? "number number[1-3]"
                                             : "number number[2-3]";
}

static void write_param(json_writer *out, const silt_param *param) {
    const meaning value = {.form = form_of(param), .min = param->min, .max = param->max};
    bool animates = param->type <= SILT_INT && !(param->flags & SILT_PARAM_SOURCE);
    json_map(out, param->name);
    describe(out, param->help, param->unit);
    write_default(out, param);
    begin_alternatives(out, animates ? &(meaning){0} : &value);
    if (animates) {
        write_animated(out, &value);
    } else if (param->type == SILT_CHOICE) {
        write_choices(out, param);
    }
    write_type(out, NULL, "null");
    json_close(out, 2);
}

// Those of a group, or else those of one of its generators.
static void write_params(json_writer *out, const char *key, const silt_solver *solver,
                         const silt_generator *generator) {
    const silt_param *param = NULL;
    json_map(out, key);
    json_flag(out, "additionalProperties", false);
    json_map(out, "properties");
    for (size_t i = 0; (param = silt_solver_param(solver, i)); i++) {
        bool of_source = param->flags & SILT_PARAM_SOURCE;
        if (generator ? of_source && (!generator->keys || is_listed(generator->keys, param->name))
                      : !of_source) {
            write_param(out, param);
        }
    }
    bool takes_mesh = generator && (generator->flags & SILT_GENERATOR_TAKES_MESH);
    for (const char *const *own = generated_keys; generator && *own; own++) {
        write_ref(out, *own, join_names("generated", *own).name);
    }
    for (const char *const *own = mesh_keys; takes_mesh && *own; own++) {
        write_ref(out, *own, join_names("mesh", *own).name);
    }
    json_close(out, 2);
}

static void write_generators(json_writer *out, const char *key, const silt_solver *solver) {
    const char *names[MOST_WORDS + 1] = {0};
    const silt_generator *generator = NULL;
    json_map(out, key);
    json_list(out, "allOf");
    for (size_t i = 0; i < MOST_WORDS && (generator = silt_solver_generator(solver, i)); i++) {
        names[i] = generator->name;
        json_map(out, NULL);
        write_having(out, "if", "generate", generator->name);
        write_params(out, "then", solver, generator);
        json_close(out, 1);
    }
    json_map(out, NULL);
    json_map(out, "properties");
    write_words(out, "generate", names);
    json_close(out, 4);
}

static bool is_source_key(const char *name) {
    bool found = has_key(source_keys, name);
    for (const section *part = sections; part->name; part++) {
        found |= part->is_source && part->keys && has_key(part->keys, name);
        for (const scene_kind *kind = part->kinds; part->is_source && kind && kind->word; kind++) {
            found |= has_key(kind->keys, name);
        }
    }
    return found;
}

static void write_field(json_writer *out, const silt_solver *solver, const silt_field *field) {
    const silt_param *param = NULL;
    json_map(out, field->name);
    describe(out, field->help, field->unit);
    begin_alternatives(out, &(meaning){.form = field->flags & SILT_FIELD_COLOR ? "color from_mesh"
                                               : field->type == SILT_VECTOR    ? "vector"
                                               : field->type == SILT_FLOAT     ? "number"
                                                                               : "whole",
                                       .min = field->type == SILT_UINT ? 0 : -FLT_MAX,
                                       .max = FLT_MAX});
    for (size_t i = 0; field->type == SILT_INT && (param = silt_solver_param(solver, i)); i++) {
        if (param->type == SILT_CHOICE && strcmp(param->name, field->name) == 0) {
            write_choices(out, param);
        }
    }
    if (!(field->flags & SILT_FIELD_COLOR)) {
        write_type(out, NULL, "null");
    }
    json_close(out, 2);
}

static const silt_field *own_field(const silt_solver *solver, size_t index) {
    return silt_solver_field(solver, SILT_ENGINE_FIELDS + index);
}

// Beside a source's own keys, a field's name may mean one of those, and so has no type there.
static void write_start_values(json_writer *out, const char *key, const silt_solver *solver) {
    const silt_field *field = NULL;
    json_map(out, key);
    json_map(out, "properties");
    for (size_t i = 0; (field = own_field(solver, i)); i++) {
        if (!is_source_key(field->name)) {
            write_field(out, solver, field);
        }
    }
    json_map(out, "fields");
    json_map(out, "properties");
    for (size_t i = 0; (field = own_field(solver, i)); i++) {
        write_field(out, solver, field);
    }
    json_close(out, 4);
}

static void define_names(json_writer *out, const silt_solver *solver) {
    const char *name = silt_solver_name(solver);
    const silt_field *field = NULL;
    const char *quantity = NULL;
    bool has_color = false;
    json_map(out, join_names("fields", name).name);
    json_list(out, "enum");
    for (size_t i = 0; (field = own_field(solver, i)); i++) {
        json_string(out, NULL, field->name);
        has_color |= strcmp(field->name, "color") == 0;
    }
    if (!has_color) { // `color: mesh` suits any name
        json_string(out, NULL, "color");
    }
    json_close(out, 2);
    json_map(out, join_names("quantities", name).name);
    json_list(out, "enum");
    for (size_t q = 0; (quantity = quantity_name(solver, q)); q++) {
        json_string(out, NULL, quantity);
    }
    json_close(out, 2);
}

static void limit_names(json_writer *out, const char *key, const char *definition) {
    json_map(out, key);
    write_ref(out, "propertyNames", definition);
    json_close(out, 1);
}

static void limit_source_keys(json_writer *out, const char *kind, const char *solver) {
    json_map(out, NULL);
    write_ref(out, "if", join_names("is", kind).name);
    json_map(out, "then");
    json_map(out, "propertyNames");
    json_list(out, "anyOf");
    write_ref(out, NULL, join_names("keys", kind).name);
    write_ref(out, NULL, join_names("fields", solver).name);
    json_close(out, 4);
}

static void begin_sources(json_writer *out) {
    json_map(out, "properties");
    json_map(out, "sources");
    json_map(out, "items");
}

// Extra fields may have any names, so only a group without them can be told of a misspelt key.
static void refuse_unknown_fields(json_writer *out, const char *solver) {
    write_ref(out, "if", "has_extra_fields");
    json_map(out, "else");
    begin_sources(out);
    json_map(out, "properties");
    limit_names(out, "fields", join_names("fields", solver).name);
    limit_names(out, "columns", join_names("quantities", solver).name);
    json_close(out, 1);
    json_list(out, "allOf");
    for (const section *part = sections; part->name; part++) {
        if (part->is_source && !part->kinds) {
            limit_source_keys(out, part->name, solver);
        }
        for (const scene_kind *kind = part->kinds; part->is_source && kind && kind->word; kind++) {
            limit_source_keys(out, join_names(part->name, kind->word).name, solver);
        }
    }
    json_close(out, 5);
}

static void define_solver(json_writer *out, const silt_solver *solver) {
    define_names(out, solver);
    json_map(out, join_names("solver", silt_solver_name(solver)).name);
    refuse_unknown_fields(out, silt_solver_name(solver));
    begin_sources(out);
    write_having(out, "if", "generate", NULL);
    write_generators(out, "then", solver);
    write_start_values(out, "else", solver);
    json_close(out, 2);
    write_params(out, "params", solver, NULL);
    json_close(out, 2);
}

static void define_limits(json_writer *out, const list *solvers) {
    const char *seen[MOST_WORDS + 1] = {0};
    size_t count = 0;
    json_map(out, "limits");
    json_string(out, "type", "object");
    json_flag(out, "additionalProperties", false);
    json_map(out, "properties");
    EACH (const silt_solver, solver, *solvers) {
        const silt_figure *figure = NULL;
        for (size_t i = 0; count < MOST_WORDS && (figure = silt_solver_figure(solver, i)); i++) {
            if (!has_key(seen, figure->name)) {
                write_type(out, seen[count++] = figure->name, "number");
            }
        }
    }
    json_close(out, 2);
}

void define_solvers(json_writer *out, const list *solvers) {
    EACH (const silt_solver, solver, *solvers) {
        define_solver(out, solver);
    }
    define_limits(out, solvers);
    json_map(out, "solver_name");
    json_list(out, "anyOf");
    json_flag(out, NULL, false); // there may be none
    EACH (const silt_solver, solver, *solvers) {
        json_map(out, NULL);
        describe(out, silt_solver_summary(solver), NULL);
        json_list(out, "allOf");
        write_words(out, NULL, (const char *[]){silt_solver_name(solver), NULL});
        json_close(out, 2);
    }
    json_close(out, 2);
}
