// An extra round of collisions, at the same positions.
void collide_pairs(int i) { set_velocity(velocity_after_collision(i, param.loaded)); }
