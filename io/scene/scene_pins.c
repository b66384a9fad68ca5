// Reading a group's `pins`, and putting them in.
#include "scene.h"

#include <float.h>
#include <string.h>

void read_pins(reader *in, scene_group *group) {
    const node *items = node_find(group->at, "pins");
    group->pins = is_given(in, items) ? read_items(in, items, "pin", sizeof *group->pins) : NULL;
    for (const node *item = group->pins ? items->first : NULL; item && reader_ok(in);
         item = item->next) {
        scene_pin *made = &group->pins[group->pin_count++];
        *made = (scene_pin){item, silt_pin_defaults(), NULL};
        read_map(in, item, pin_keys);
        if (!read_point(in, node_find(item, "min"), made->desc.min) ||
            !read_point(in, node_find(item, "max"), made->desc.max)) {
            reader_fail(in, item, "a pin needs the `min` and `max` of its box");
        }
        read_number(in, node_find(item, "release"), 0, DBL_MAX, &made->desc.release);
        read_text(in, node_find(item, "follow"), &made->follow);
    }
}

static silt_collider *find_collider(const silt_world *world, const char *name) {
    silt_collider *collider = NULL;
    for (size_t i = 0; (collider = silt_world_collider(world, i)) &&
                       strcmp(silt_collider_get_desc(collider)->name, name) != 0;) {
        i++;
    }
    return collider;
}

void add_pins(reader *in, const silt_world *world, silt_group *group, const scene_group *from) {
    silt_error cause;
    for (size_t i = 0; i < from->pin_count && reader_ok(in); i++) {
        const scene_pin *pin = &from->pins[i];
        silt_pin_desc desc = pin->desc;
        desc.follow = pin->follow ? find_collider(world, pin->follow) : NULL;
        if (pin->follow && !desc.follow) {
            reader_fail(in, node_find(pin->at, "follow"), "there is no collider '%s'", pin->follow);
        } else if (!silt_group_pin(group, &desc, &cause)) {
            reader_fail_from(in, pin->at, &cause);
        }
    }
}
