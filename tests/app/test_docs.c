// The manual, against the tables that the program works from.
#include "tests/support/command.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>

static const char *page(const char *name) {
    const char *text = read_whole_file(test_format("docs/%s.md", name), NULL);
    CHECK(text, "there is no page %s", name);
    return text;
}

static bool is_letter(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '-';
}

// Whether the word is somewhere between backquotes.
static bool mentions(const char *text, const char *word, size_t length) {
    bool quoted = false;
    for (const char *at = text; *at; at++) {
        quoted ^= *at == '`';
        if (quoted && strncmp(at + 1, word, length) == 0 && !is_letter(*at) &&
            !is_letter(at[length + 1])) {
            return true;
        }
    }
    return false;
}

TEST(docs, every_option_is_on_the_page_of_the_command_line) {
    static const char *const commands[] = {"record",  "run",    "view",  "bench",
                                           "solvers", "schema", "check", "info"};
    const char *text = page("command-line");
    int count = 0;
    for (size_t i = 0; i < SILT_COUNT(commands); i++) {
        SILT(0, commands[i], "--help");
        for (const char *at = output; (at = strstr(at, " --")); at++, count++) {
            size_t length = strspn(at + 1, "-abcdefghijklmnopqrstuvwxyz");
            CHECK(mentions(text, at + 1, length), "%.*s is missing", (int)length, at + 1);
        }
    }
    REQUIRE(count > 50);
}

#define IN_GROUP(keys) "groups: {a: {solver: vfx, " keys "}}"
#define IN_SOURCE(keys) IN_GROUP("sources: [{" keys "}]")
#define AT_TOP(keys) "groups: {a: {solver: vfx}}\n" keys

// An unknown key is answered with the list of those that are known there.
TEST(docs, every_key_of_a_scene_is_on_a_page) {
    static const char *const places[][2] = {
        {AT_TOP("zz: 1"), "pictures"},
        {AT_TOP("domain: {zz: 1}"), "scenes"},
        {AT_TOP("camera: {zz: 1}"), "pictures"},
        {AT_TOP("dimensions: 2\ncamera: {zz: 1}"), "pictures"},
        {AT_TOP("bench: {zz: 1}"), "performance"},
        {AT_TOP("colliders: [{shape: mesh, zz: 1}]"), "colliders"},
        {AT_TOP("colliders: [{shape: capsule, zz: 1}]"), "colliders"},
        {AT_TOP("colliders: [{shape: box, zz: 1}]"), "colliders"},
        {AT_TOP("dimensions: 2\ncolliders: [{shape: polygon, zz: 1}]"), "colliders"},
        {AT_TOP("forces: [{type: wind, zz: 1}]"), "effects"},
        {AT_TOP("forces: [{type: vortex, zz: 1}]"), "effects"},
        {AT_TOP("forces: [{type: turbulence, zz: 1}]"), "effects"},
        {AT_TOP("forces: [{type: home, zz: 1}]"), "effects"},
        {AT_TOP("forces: [{type: surface, zz: 1}]"), "effects"},
        {AT_TOP("forces: [{type: field, zz: 1}]"), "effects"},
        {AT_TOP("probes: [{type: point, zz: 1}]"), "probes"},
        {AT_TOP("probes: [{type: box, zz: 1}]"), "probes"},
        {IN_GROUP("zz: 1"), "scenes"},
        {IN_GROUP("style: {zz: 1}"), "pictures"},
        {IN_GROUP("style: {over_life: {zz: 1}}"), "pictures"},
        {IN_SOURCE("fill: box, zz: 1"), "vfx"},
        {IN_SOURCE("fill: sphere, zz: 1"), "vfx"},
        {IN_SOURCE("fill: mesh, zz: 1"), "scenes"},
        {IN_SOURCE("fill: image, zz: 1"), "scenes"},
        {IN_SOURCE("file: p.csv, zz: 1"), "vfx"},
        {IN_SOURCE("emit: cone, zz: 1"), "effects"},
        {IN_SOURCE("emit: nozzle, zz: 1"), "effects"},
        {IN_SOURCE("emit: box, zz: 1"), "effects"},
    };
    const char *general = page("scenes");
    const silt_solver *vfx = silt_registry_find(fx.registry, "vfx", &fx.error);
    for (size_t i = 0; i < SILT_COUNT(places); i++) {
        REFUSED(try_scene(places[i][0]), SILT_ERROR_INPUT, "The keys here are: ");
        const char *text = page(places[i][1]);
        for (char *key = strtok(strrchr(fx.error.message, ':'), ":, "); key;
             key = strtok(NULL, ", ")) {
            CHECK(mentions(text, key, strlen(key)) || mentions(general, key, strlen(key)) ||
                      silt_solver_check_quantity(vfx, key, NULL),
                  "`%s` is not in %s.md", key, places[i][1]);
        }
    }
}

// `silt solvers NAME` is the reference, so its rows must be whole.
TEST(docs, every_parameter_and_field_has_its_help) {
    const char *name = NULL;
    int count = 0;
    for (size_t s = 0; (name = silt_registry_name(fx.registry, s)); s++) {
        const silt_solver *solver = silt_registry_find(fx.registry, name, &fx.error);
        SILT(0, "solvers", name);
        const silt_param *param = NULL;
        for (size_t i = 0; (param = silt_solver_param(solver, i)); i++, count++) {
            CHECK(param->help && strstr(output, param->help), "%s: %s", name, param->name);
        }
        const silt_field *field = NULL;
        for (size_t i = 0; (field = silt_solver_field(solver, i)); i++) {
            CHECK(field->help && strstr(output, field->help), "%s: %s", name, field->name);
        }
    }
    REQUIRE(count > 50);
}

static void check_link(const char *from, const char *link) {
    const char *slash = strrchr(from, '/');
    size_t length = strcspn(link, "#");
    const char *path = length ? test_format("%.*s%.*s", slash ? (int)(slash + 1 - from) : 0, from,
                                            (int)length, link)
                              : from;
    repository_path(path);
    if (link[length] == '#') {
        char *text = read_whole_file(path, NULL);
        char *end = text;
        for (const char *at = text; *at; at++) {
            *end = (char)(*at == ' ' ? '-' : tolower((unsigned char)*at));
            end += *end != '`';
        }
        *end = '\0';
        CHECK(strstr(text, test_format("#-%s\n", link + length + 1)), "%s: %s", from, link);
    }
}

TEST(docs, links_lead_somewhere) {
    glob_t pages;
    REQUIRE(glob("{README,docs/*}.md", GLOB_BRACE, NULL, &pages) == 0);
    int count = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        for (const char *at = read_whole_file(pages.gl_pathv[i], NULL); (at = strstr(at, "]("));
             count++) {
            at += 2;
            check_link(pages.gl_pathv[i], test_format("%.*s", (int)strcspn(at, ")"), at));
        }
    }
    globfree(&pages);
    REQUIRE(count > 50);
}
