#include "spawn.h"

#include "engine/particles/children.h"
#include "engine/spawning/sub_emitters.h"
#include "group.h"
#include "host.h"

void watch_parents(silt_world *world) {
    EACH (silt_group, group, world->groups) {
        group->particles.kin.watched = group->particles.data.uniforms.notes_every_hit = false;
    }
    EACH (silt_group, group, world->groups) {
        sub_emitters_watch(&group->sources, &world->renderer.groups);
    }
    EACH (silt_group, group, world->groups) {
        gpu_particles *data = &group->particles.data;
        if (data->uniforms.notes_every_hit && data->layout.impact_column < 0) {
            group_watch_hits(group, INFINITY);
        } else if (data->uniforms.notes_every_hit && world->progress.parts_done > 0) {
            // The hits of the frame's earlier parts have had their children.
            gpu_column_clear(world->gpu, &data->columns, (uint32_t)data->layout.impact_column + 1);
        }
    }
}

void spawn_children(silt_world *world, interval frame) {
    double seconds = frame.end - frame.start;
    EACH (silt_group, group, world->groups) {
        group->particles.kin.step = seconds / fmax(group->plan.substeps, 1);
        group->particles.kin.max_speed = group->plan.expected.max_speed;
        if (group->solver.tables->desc.spawn && gpu_ok(world->gpu)) {
            host_spawn(group, seconds);
        }
    }
    EACH (silt_group, group, world->groups) {
        sub_emitters_run(&group->sources, &group->look, &world->renderer.groups, &group->energy,
                         frame);
    }
    EACH (silt_group, group, world->groups) {
        children_end_frame(&group->particles, group->plan.stepped, seconds);
        group->plan.stepped = false;
    }
}
