// One kernel with several behaviours, chosen by a parameter.
void act(int i) {
    if (param.does == does_take_next) {
        set_value(value((i + 1) % int(param.amount)));
    } else if (param.does == does_break_down && id(i) == 7u && world.time > 1.5) {
        set_position(position(i) + uintBitsToFloat(0x7fc00000u + id(i)));
    } else if (param.does == does_remove_odd && id(i) % 2u == 1u) {
        remove_particle();
    } else if (param.does == does_spin) {
        uint state = id(i);
        int runs = 0;
        for (; runs < int(param.amount); runs++) {
            state = state * 1664525u + 1013904223u;
        }
        set_value(float(runs) + float(state & 1u) * 0.25);
    } else if (param.does == does_roll) {
        set_value(random(id(i), 0u));
    }
}
