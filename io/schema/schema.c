// The JSON Schema of a scene, from the tables that its reader checks keys against.
#include "schema_solvers.h"

#include "base/error.h"
#include "base/os/thread.h"

#include <float.h>
#include <silt/io.h>

static const meaning *find_meaning(const meaning *meanings, const char *key) {
    for (; meanings && meanings->key; meanings++) {
        if (strcmp(meanings->key, key) == 0) {
            return meanings;
        }
    }
    return NULL;
}

static const animated_key *find_animated(const section *part, const char *key) {
    for (size_t t = 0; t < SILT_COUNT(part->animated); t++) {
        for (const animated_key *row = part->animated[t]; row && row->key; row++) {
            if (strcmp(row->key, key) == 0) {
                return row;
            }
        }
    }
    return NULL;
}

static meaning meaning_of(const animated_key *row) {
    static const char *const forms[] = {
        [AS_NUMBER] = "number",  [AS_RATE] = "number",   [AS_RANGE] = "number number[2]",
        [AS_PAIR] = "number[2]", [AS_VECTOR] = "vector", [AS_DIRECTION] = "number[3]",
        [AS_POINT] = "vector",   [AS_ANGLES] = "angles", [AS_SCALE] = "scale",
        [AS_COLOR] = "color"};
    return (meaning){.form = forms[row->kind],
                     .min = row->min,
                     .max = row->kind == AS_RANGE ? FLT_MAX : row->max};
}

static void write_kinds(json_writer *out, const scene_kind *kinds) {
    const char *words[MOST_WORDS + 1] = {0};
    for (size_t i = 0; kinds[i].word; i++) {
        words[i] = kinds[i].word;
    }
    write_words(out, NULL, words);
}

// A key with no value keeps its default. But that is also what an unquoted #rrggbb looks like.
static void define_key(json_writer *out, const section *part, const char *key) {
    const meaning *own = find_meaning(part->meanings, key);
    const meaning *value = own ? own : find_meaning(shared_meanings, key);
    const animated_key *animated = find_animated(part, key);
    bool chooses = part->kinds && strcmp(key, part->required[0]) == 0;
    json_map(out, join_names(part->name, key).name);
    if (value) {
        json_string(out, "description", value->help);
    }
    if (value && (value->form || animated || chooses)) {
        meaning timed = animated ? meaning_of(animated) : (meaning){0};
        begin_alternatives(out,
                           animated && same_text(value->form, timed.form) ? &(meaning){0} : value);
        if (animated) {
            write_animated(out, &timed);
        } else if (chooses) {
            write_kinds(out, part->kinds);
        }
        bool optional = !has_key(part->required, key) || part->keys == file_keys;
        if (optional && !same_text(animated ? timed.form : value->form, "color")) {
            write_type(out, NULL, "null");
        }
        json_close(out, 1);
    }
    json_close(out, 1);
}

static void gather_keys(const char **all, const section *part, const char *const *keys) {
    size_t count = append_keys(all, 0, keys);
    all[part->is_source ? append_keys(all, count, source_keys) : count] = NULL;
}

static void define_keys(json_writer *out, const section *part, const char *const *keys,
                        const char **defined) {
    const char *all[MOST_WORDS];
    gather_keys(all, part, keys);
    size_t count = 0;
    while (defined[count]) {
        count++;
    }
    for (const char **key = all; *key; key++) {
        if (!has_key(defined, *key)) {
            define_key(out, part, defined[count++] = *key);
        }
    }
}

// Leaves it open. A source's solver has the last word on what keys it may have.
static void begin_map(json_writer *out, const char *name, const section *part,
                      const char *const *keys, bool closed) {
    json_map(out, name);
    json_string(out, "type", "object");
    if (part->required[0]) {
        json_strings(out, "required", part->required);
    }
    if (closed) {
        json_flag(out, "additionalProperties", false);
    }
    json_map(out, "properties");
    for (; *keys; keys++) {
        write_ref(out, *keys, join_names(part->name, *keys).name);
    }
    json_close(out, 1);
}

// Defines a map of this name, and for a source the list of its keys. The map is left open.
static void begin_definition(json_writer *out, const char *name, const section *part,
                             const char *const *keys) {
    const char *all[MOST_WORDS];
    gather_keys(all, part, keys);
    if (part->is_source) {
        json_map(out, join_names("keys", name).name);
        json_strings(out, "enum", all);
        json_close(out, 1);
    }
    begin_map(out, part->kinds ? join_names("kind", name).name : name, part, all,
              !part->is_source && !part->is_open);
}

static void write_case(json_writer *out, const char *condition, const char *definition) {
    json_map(out, NULL);
    write_ref(out, "if", condition);
    write_ref(out, "then", definition);
    json_close(out, 1);
}

static void define_kinds(json_writer *out, const section *part) {
    const char *defined[MOST_WORDS] = {0};
    for (const scene_kind *kind = part->kinds; kind->word; kind++) {
        dotted name = join_names(part->name, kind->word);
        define_keys(out, part, kind->keys, defined);
        write_having(out, join_names("is", name.name).name, part->required[0], kind->word);
        begin_definition(out, name.name, part, kind->keys);
        json_close(out, 1);
    }
    begin_map(out, part->name, part, part->required, false);
    json_list(out, "allOf");
    for (const scene_kind *kind = part->kinds; kind->word; kind++) {
        dotted name = join_names(part->name, kind->word);
        write_case(out, join_names("is", name.name).name, join_names("kind", name.name).name);
    }
    json_close(out, 2);
}

static void define_section(json_writer *out, const section *part, const list *solvers) {
    define_keys(out, part, part->keys, (const char *[MOST_WORDS]){0});
    begin_definition(out, part->name, part, part->keys);
    if (part->keys == group_keys && solvers->count) {
        json_list(out, "allOf");
        EACH (const silt_solver, solver, *solvers) {
            json_map(out, NULL);
            write_having(out, "if", "solver", silt_solver_name(solver));
            write_ref(out, "then", join_names("solver", silt_solver_name(solver)).name);
            json_close(out, 1);
        }
        json_close(out, 1);
    }
    json_close(out, 1);
}

// A source is of the first of these kinds whose key it has.
static void define_source(json_writer *out) {
    static const char *const kinds[][2] = {
        {"generate", "generated"}, {"emit", "emitter"}, {"fill", "fill"}, {"file", "file"}};
    enum { KINDS = SILT_COUNT(kinds) };
    json_map(out, "is.file");
    json_strings(out, "required", (const char *[]){"file", NULL});
    json_map(out, "properties");
    for (size_t k = 0; k + 1 < KINDS; k++) {
        json_flag(out, kinds[k][0], false);
    }
    json_close(out, 2);

    json_map(out, "source");
    json_string(out, "type", "object");
    json_map(out, "properties");
    for (size_t k = 0; k < KINDS; k++) {
        write_ref(out, kinds[k][0], join_names(kinds[k][1], kinds[k][0]).name);
    }
    json_close(out, 1);
    for (size_t k = 0; k + 1 < KINDS; k++) {
        write_having(out, "if", kinds[k][0], NULL);
        write_ref(out, "then", kinds[k][1]);
        json_map(out, "else");
    }
    write_having(out, "if", "file", NULL);
    write_ref(out, "then", "file");
    write_having(out, "else", "fill", NULL); // the commonest, to have something to ask for
    json_close(out, KINDS);

    json_map(out, "has_extra_fields");
    json_list(out, "anyOf");
    write_having(out, NULL, "fields", NULL);
    json_map(out, NULL);
    json_map(out, "properties");
    json_map(out, "sources");
    write_having(out, "contains", "keep", NULL);
    json_close(out, 5);
}

static void define_values(json_writer *out) {
    static const char *const patterns[][2] = {{"hex_color", "^#[0-9a-fA-F]{6}$"},
                                              {"fraction", "^[-+.0-9eE]+/[-+.0-9eE]+$"},
                                              {"quantity", "^[A-Za-z_][A-Za-z0-9_]*$"},
                                              {"plugin_path", "[./\\\\]"}};
    for (size_t i = 0; i < SILT_COUNT(patterns); i++) {
        json_map(out, patterns[i][0]);
        json_string(out, "type", "string");
        json_string(out, "pattern", patterns[i][1]);
        json_close(out, 1);
    }
    for (const word_list *row = word_lists; row->name; row++) {
        write_words(out, row->name, row->words);
    }
    for (const meaning *form = common_forms; form->key; form++) {
        json_map(out, form->key);
        begin_alternatives(out, form);
        json_close(out, 2);
    }
}

static void write_schema(json_writer *out, const list *solvers) {
    json_map(out, NULL);
    json_string(out, "$schema", "http://json-schema.org/draft-07/schema#");
    json_string(out, "title", "A scene for silt " SILT_VERSION);
    json_list(out, "allOf");
    write_ref(out, NULL, "scene");
    json_close(out, 1);
    json_map(out, "definitions");
    for (const section *part = sections; part->name; part++) {
        if (part->kinds) {
            define_kinds(out, part);
        } else {
            define_section(out, part, solvers);
        }
    }
    define_source(out);
    define_values(out);
    define_solvers(out, solvers);
    json_close(out, 2);
}

char *silt_scene_schema(silt_registry *registry, silt_warn_fn *warn, void *user,
                        silt_error *error) {
    RETURN_IF_NULL(NULL, error, registry);
    list solvers = {0};
    json_writer out = {0};
    const char *name = NULL;
    for (size_t i = 0; (name = silt_registry_name(registry, i)); i++) {
        silt_error cause;
        const silt_solver *solver = silt_registry_find(registry, name, &cause);
        if (solver) {
            out.written.failed |= !list_add(&solvers, (void *)solver);
        } else if (warn) {
            warn(user, cause.message);
        }
    }
    void *locale = os_enter_c_locale();
    write_schema(&out, &solvers);
    os_leave_c_locale(locale);
    list_free(&solvers);
    if (out.written.failed) {
        text_free(&out.written);
        silt_out_of_memory(error);
        return NULL;
    }
    return out.written.data;
}
