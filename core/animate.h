// Bringing a world's animated values to a time.
#pragma once

#include "handles.h"

// Those that a step can see change: gravity, forces and emitters.
void animate_step(silt_world *world, sampling how, interval time);
// Before a part of a frame is planned, so that the plan holds for all of it.
void animate_plan(silt_world *world, interval part);
// Between frames, every value is as it is at the world's time.
void animate_settle(silt_world *world);
// How many equal parts the frame is to be planned and stepped in.
uint32_t animate_count_parts(const silt_world *world, interval frame);
// Tells a group's plan, and its watch on energy, of what changes in this part of a frame.
void animate_predict(silt_group *group, interval part);
