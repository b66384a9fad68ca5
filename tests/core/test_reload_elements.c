// Live reload and `silt check` of a third party's plugin that has elements, generators and peers.
#include "tests/support/command.h"

// A stick counts its steps in its element, and a peer near it is blown along x.
static const char plugin[] =
    "#include <silt/plugin.h>\n#include \"template.glsl.h\"\n"
    "static const silt_field fields[] = {{.name = \"seen\"}};\n"
    "static const silt_field stick_fields[] = {{.name = \"ticks\"}};\n"
    "static const silt_set sets[] = {{.name = \"others\", .kind = SILT_SET_PEERS},\n"
    "    {\"sticks\", SILT_SET_ELEMENTS, 0, SILT_TABLE(stick_fields), 2, SILT_SET_DRAWN}};\n"
    "static const silt_kernel kernels[] = {\n"
    "    {\"tick\", &template_glsl, \"ticks\", \"ticks\", .over = \"sticks\"},\n"
    "    {\"look\", &template_glsl, \"sticks.incidence ticks position\", .writes = \"seen\"},\n"
    "    {\"blow\", &template_glsl, \"peer.position\", \"peer.motion\", .over = \"others\"}};\n"
    "static void stick(const silt_host *host, silt_batch *batch) {\n"
    "    batch->resize(batch, 2);\n"
    "    float(*x)[3] = batch->field(batch, \"position\"), *radii = batch->field(batch, "
    "\"radius\");\n"
    "    for (int i = 0; i < 2; i++) {\n"
    "        radii[i] = (float)batch->radius;\n"
    "        for (int axis = 0; axis < host->dimensions; axis++) {\n"
    "            x[i][axis] = batch->mesh ? batch->mesh->points[i][axis] : 0.6F + 0.1F * "
    "(float)i;\n"
    "        }\n    }\n"
    "    batch->elements(batch, \"sticks\", 1)[0][1] = 1;\n}\n"
    "static void decline(const silt_host *host, silt_batch *batch) {\n"
    "    batch->refuse(batch, host ? \"not today\" : \"\");\n}\n"
    "static const silt_generator generators[] = {{\"never\", .generate = decline},\n"
    "    {\"stick\", .generate = stick}, {\"edge\", stick, \"\", SILT_GENERATOR_TAKES_MESH}};\n"
    "void reach(const silt_host *host, const silt_peer *peer, silt_plan *plan);\n"
    "void reach(const silt_host *host, const silt_peer *peer, silt_plan *plan) {\n"
    "    plan->reach = host->max_radius + peer->max_radius;\n}\n"
    "const silt_solver_desc silt_plugin = {SILT_SOLVER_HEADER, .name = \"template\",\n"
    "    .fields = SILT_TABLE(fields), .kernels = SILT_TABLE(kernels), .sets = SILT_TABLE(sets),\n"
    "    .generators = SILT_TABLE(generators), .plan_coupling = reach};\n";

static const char kernels[] =
    "#if defined(KERNEL_tick)\nvoid tick(int e) { set_ticks(ticks(e) + 1.0); }\n"
    "#elif defined(KERNEL_look)\nvoid look(int i) { for_sticks(e, end, i) { set_seen(ticks(e)); } "
    "}\n"
    "#else\nvoid blow(int j) { kick_peer(vec(vec3(0.125, 0.0, 0.0))); }\n#endif\n";

static void build_sticks(void) {
    build_template();
    write_scratch("mine/template.c", plugin);
    write_scratch("mine/template.glsl", kernels);
    edit_scratch("mine/template.glsl", "#endif", "#endif // newer than the first build");
    build_template();
}

static double most(size_t group, const char *quantity) {
    silt_spread spread;
    OK(silt_group_reduce(silt_world_group(fx.world, group), quantity, &spread, &fx.error));
    return spread.max;
}

static void open_sticks(void) {
    load_scene("gravity: [0, 0, 0]\ngroups:\n"
               "  a: {solver: template, touches: b, sources: [{generate: stick}]}\n"
               "  b: {solver: vfx, radius: 0.1, sources: [{fill: box, count: 1}]}");
}

TEST(reload, elements_and_peers_go_on_through_edits_builds_and_a_checkpoint) {
    build_sticks();
    watch_template();
    open_sticks();
    step(2, 0.001);
    REQUIRE(most(0, "seen") == 2 && most(1, "vx") == 0.25);

    edit_scratch("mine/template.glsl", "+ 1.0", "+ 10.0");
    edit_scratch("mine/template.glsl", "0.125", "1.0");
    REQUIRE(reload() == 1);
    step(1, 0.001);
    REQUIRE(most(0, "seen") == 12 && most(1, "vx") == 1.25);

    edit_scratch("mine/template.glsl", "kick_peer", "kick /* is meant not to compile */");
    REQUIRE(reload() == -1);
    edit_scratch("mine/template.glsl", "kick /* is meant not to compile */", "kick_peer");
    saved_world saved = save_world();
    edit_scratch("mine/template.c", "{{.name = \"ticks\"}",
                 "{{.name = \"heat\"}, {.name = \"ticks\"}");
    build_template();
    REQUIRE(reload() == 1);
    step(1, 0.001);
    REQUIRE(most(0, "seen") == 22 && most(1, "vx") == 2.25);

    open_sticks();
    restore_world(saved);
    step(1, 0.001);
    REQUIRE(most(0, "seen") == 22 && most(1, "vx") == 2.25);
}

TEST(reload, check_tries_every_generator) {
    build_sticks();
    edit_scratch("mine/template.c", ".plan_coupling = reach", ".flags = SILT_SOLVER_COMPUTE_ONLY");
    edit_scratch("mine/template.glsl", "set_seen(ticks(e))",
                 "set_seen(position(i).x < 0.55 ? 1.0 / (ticks(e) - 3.0) : 0.0)");
    build_template();
    SILT(1, "check", "mine/template.so");
    CONTAINS(output, "2D  never: refused: not today");
    CONTAINS(output, "3D  stick: compiles, stays finite and repeats");
    CONTAINS(output, "3D  edge: FAILED: ");
}

// The peers' own solvers take long to compile.
TEST(reload, check_throws_peers_at_a_solver_that_couples) {
    if (!validating()) {
        cr_skip_test("left to `make validate`");
    }
    build_sticks();
    SILT(0, "check", "mine/template.so");
    CONTAINS(output, "ES  3D  immersed in sph: compiles, stays finite, repeats, and agrees");
    edit_scratch("mine/template.glsl", "0.125", "0.125 / world.time");
    edit_scratch("mine/template.c", ".plan_coupling",
                 ".flags = SILT_SOLVER_COMPUTE_ONLY, .plan_coupling");
    build_template();
    SILT(1, "check", "mine/template.so");
    CONTAINS(output, "2D  touching pbd: FAILED");
}
