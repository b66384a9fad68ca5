// Pictures of links, blades and colliders.
#include "tests/support/pixels.h"

// A root, a branch 0.1 m thick to (1, 0.5), and a leaf straight on from there.
GPU_TEST(render, a_link_is_a_tapered_segment_and_a_leaf_lies_along_its_link) {
    open_scene(2);
    fx.group = silt_group_create(fx.world, "tree",
                                 silt_registry_find(fx.registry, "verlet", &fx.error), &fx.error);
    const silt_values nodes[] = {
        {"position", (const float[3][3]){{0.2F, 0.5F}, {1, 0.5F}, {1.5F, 0.5F}}},
        {"radius", (const float[]){0.075F, 0.05F, 0.3F}},
        {"parent", (const int32_t[]){-1, 0, 1}},
        {"leaf", (const int32_t[]){0, 0, 1}}};
    OK(silt_group_add(fx.group, 3, nodes, SILT_COUNT(nodes), &fx.error));
    silt_style style = plain(SILT_DRAW_QUADS, 0, 1, 0);
    memcpy(style.link_color, (float[]){1, 0, 0}, sizeof style.link_color);
    picture seen = draw(&style);
    REQUIRE(seen[50 - 7][25][0] > 60 && seen[50 - 9][25][0] == 0);
    REQUIRE(seen[50 - 4][95][0] > 60 && seen[50 - 7][95][0] == 0);
    REQUIRE(seen[50][174][1] > 60 && seen[50 - 12][145][1] > 60 && seen[50 - 20][150][1] == 0);
}

// Each is 1 m across, at the middle of the picture, and hides the particle behind it.
GPU_TEST(render, colliders_are_drawn_at_their_size) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_scene(dimensions);
        view.target[0] = view.target[1] = 0;
        view.span = 5;
        add_particles(1, (const float[]){dimensions == 2 ? 9.0F : 0, 0, -2}, NULL, 0.3F);
        for (int stretched = 0; stretched < 2; stretched++) { // which makes it a mesh
            silt_collider_desc desc = silt_collider_defaults();
            memcpy(desc.color, (float[]){0, 0, 1}, sizeof desc.color);
            desc.scale[0] = stretched ? 2 : 1;
            silt_collider *ball = silt_collider_add(fx.world, &desc, &fx.error);
            silt_style red = plain(SILT_DRAW_QUADS, 1, 0, 0);
            picture seen = draw(&red);
            int half = stretched ? 20 : 10;
            REQUIRE(seen[50][100][2] > 100 && seen[50][100][0] < 80);
            REQUIRE(seen[50][100 - half + 1][2] > 40 && seen[50][100 - half - 2][2] == 0);
            REQUIRE(seen[41][100][2] > 40 && seen[38][100][2] == 0);
            silt_collider_remove(ball);
        }
    }
}
