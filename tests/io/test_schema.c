// The JSON Schema of scenes. check_schema.py does the judging, with Debian's Python.
#include "tests/support/command.h"

TEST(schema, takes_every_scene_and_refuses_mistakes) {
    SILT(0, "schema", "--plugin-path", build_path("plugins"));
    RUN(0, "/usr/bin/python3", repository_path("tests/io/check_schema.py"),
        write_scratch("schema.json", output), repository_path("."),
        validating() ? build_path("lib/libsilt-io.so") : NULL);
    report("%s", output);
}

TEST(schema, quotes_a_solvers_help_and_outlives_a_broken_plugin) {
    RUN(0, "cp", "-r", repository_path("plugins/template"), "mine");
    edit_scratch("mine/template.c", ".summary = \"", ".summary = \"\\\"a\\\\b\\\"\\n");
    write_scratch("mine/broken.so", "no code");
    build_template();
    SILT(0, "schema", "--plugin-path", "mine");
    CONTAINS(output, "\"description\":\"\\u0022a\\u005cb\\u0022\\u000a");
    CONTAINS(output, "silt: warning: ");
}
