// A route that keeps the marked particles, in order.

int silt_route(int slot) { return nth_marked(slot, silt_args.x); }
