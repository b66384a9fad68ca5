void drift(int i) { set_position(position(i) + velocity(i) * world.dt); }
