// The same scene and particles, as different editors, spreadsheets and countries save them.
#include "tests/support/command.h"

#include <iconv.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char clean_scene[] = "dimensions: 2\n"
                                  "gravity: [0, -0.5]\n"
                                  "groups:\n"
                                  "  été:\n"
                                  "    solver: vfx\n"
                                  "    radius: 0.001\n"
                                  "    params: {on_hit: stick, collide: false}\n"
                                  "    sources:\n"
                                  "      - {fill: circle, radius: 0.25, count: 9, speed: 10}\n"
                                  "      - {file: 'mes données/départ 1.csv'}\n";

static const char *encode(const char *name, const char *text, const char *encoding) {
    iconv_t converter = iconv_open(encoding, "UTF-8");
    size_t left = strlen(text);
    size_t room = 4 * left;
    char *start = test_alloc(room, 1);
    char *end = start;
    REQUIRE(iconv(converter, (char **)&text, &left, &end, &room) == 0 &&
            iconv_close(converter) == 0);
    return write_bytes(name, start, (size_t)(end - start));
}

static const char *replace_all(const char *text, const char *old, const char *replacement) {
    const char *found = strstr(text, old);
    return found ? test_format("%.*s%s%s", (int)(found - text), text, replacement,
                               replace_all(found + strlen(old), old, replacement))
                 : text;
}

// The particles after a frame, as an export.
static const char *outcome(const char *text, const char *encoding) {
    OK(try_scene_file(encode("ma scène.yaml", text, encoding)));
    step(1, 0.1);
    OK(silt_export(fx.world, scratch_path("fin à 1.csv"), &fx.error));
    return text_of("fin à 1.csv");
}

static const char *clean_outcome(void) {
    mkdir(scratch_path("mes données"), 0777);
    write_scratch("mes données/départ 1.csv", "id,x,y\n40,0.125,0.75\n");
    const char *text = outcome(clean_scene, "UTF-8");
    CONTAINS(text, "\nété,40,0.125,0.747");
    return text;
}

TEST(as_saved, a_scene_reads_the_same_in_any_encoding_and_spelling) {
    const char *expected = clean_outcome();
    const char *marked = test_format("\xEF\xBB\xBF%s", clean_scene);
    const char *const forms[][2] = {
        {marked, "UTF-8"},
        {marked, "UTF-16LE"},
        {marked, "UTF-16BE"},
        {clean_scene, "UTF-16LE"},
        {clean_scene, "WINDOWS-1252"},
        {replace_all(clean_scene, "\n", "\r\n"), "UTF-8"},
        {replace_all(marked, "\n", "  \r\n\r\n"), "UTF-16LE"},
        {replace_all(clean_scene, "\n", "\r"), "UTF-8"},
        {test_format("---\n# Notes\n%s...\n", clean_scene), "UTF-8"},
        {replace_all(replace_all(replace_all(clean_scene, "0.001", "1e-3"), "0.5", ".5"), "10}",
                     "+1.E1}"),
         "UTF-8"},
        {replace_all(
             replace_all(replace_all(replace_all(clean_scene, "vfx", "VFX"), "stick", "Stick"),
                         "circle", "CIRCLE"),
             "false", "False"),
         "UTF-8"},
        {replace_all(clean_scene, "solver: vfx", "<<: {solver: vfx, radius: 5}"), "UTF-8"},
        {"{\n\t\"dimensions\":2,\"gravity\":[0,-5E-1],\n\t\"groups\":{\"\\u00e9t\\u00e9\":{"
         "\"solver\":\"vfx\",\"radius\":1e-3,"
         "\"params\":{\"on_hit\":\"stick\",\"collide\":false},\"sources\":[{\"fill\":\"circle\","
         "\"radius\":0.25,\"count\":9.0,\"speed\":10},"
         "{\"file\":\"mes donn\\u00e9es\\/d\\u00e9part 1.csv\"}]}}\n}",
         "UTF-8"},
    };
    for (size_t i = 0; i < SILT_COUNT(forms); i++) {
        CHECK(strcmp(outcome(forms[i][0], forms[i][1]), expected) == 0, "form %zu differs", i);
    }
    load_scene("# Shift JIS: \x81\x8D\ngroups: {a: {solver: vfx}}"); // no letters in Windows-1252
}

TEST(as_saved, a_spreadsheets_unicode_text_reads_as_csv_does) {
    const char *expected = clean_outcome();
    encode("mes données/départ 1.csv", "\xEF\xBB\xBFID\tX\tY\r\n40\t0,125\t0,75\r\n", "UTF-16LE");
    REQUIRE(strcmp(outcome(clean_scene, "UTF-8"), expected) == 0);
}

// Turkish has a decimal comma, and there the lower case of I is not i.
TEST(as_saved, the_programs_locale_changes_nothing) {
    const char *expected = clean_outcome();
    RUN(0, "localedef", "-i", "tr_TR", "-f", "ISO-8859-9", "./tr_TR");
    setenv("LOCPATH", scratch_path(""), 1);
    REQUIRE(setlocale(LC_ALL, "tr_TR") && strcmp(test_format("%.1f", 0.5), "0,5") == 0);
    write_scratch("mes données/départ 1.csv", "ID;X;Y\n40;0,125;0,75\n");
    REQUIRE(strcmp(outcome(replace_all(clean_scene, "stick", "STICK"), "UTF-8"), expected) == 0);
    silt_stats_file *file = silt_stats_file_create(fx.world, scratch_path("s.csv"), 0, &fx.error);
    OK(file && silt_stats_file_add(file, 1, &fx.error));
    silt_stats_file_destroy(file);
    CONTAINS(text_of("s.csv"), "\n1,0.1,10,");
    OK(silt_export(fx.world, scratch_path("A.USDA"), &fx.error));
    CONTAINS(text_of("A.USDA"), "(0.125,0.");
    REQUIRE(strcmp(test_format("%.1f", 0.5), "0,5") == 0);
    setlocale(LC_ALL, "C");
}
