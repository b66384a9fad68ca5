"""The template's solver, in Python: soft balls that fall, push each other apart and lose speed."""

import silt

ADVANCE = """
void advance(int i) {
    vec x = position(i), push = vec(0.0);
    int touching = 0;
    for_neighbors(j, i) {
        vec d = separation(x, position(j));
        float depth = radius(i) + radius(j) - length(d);
        if (depth > 0.0 && length(d) > 0.0) {
            push += 2.0 * mass(j) / (mass(i) + mass(j)) * param.stiffness * depth * normalize(d);
            touching++;
        }
    }
    vec v = (velocity(i) + push * world.dt) * exp(-param.drag * world.dt);
    fly(x, v, acceleration(x, v), radius(i), mass(i), 0.5, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
    set_contacts(touching);
}"""
READS = "position velocity radius mass neighbors forces"
WRITES = "position velocity contacts colliders"


def plan(host: silt.Host, result: silt.Plan) -> None:
    vibration = 3 * host.param("stiffness") ** 0.5
    result.substeps = host.frame_time * max(vibration, host.max_speed / host.min_radius)


soft = silt.Solver(
    "soft",
    params=[{"name": "stiffness", "value": 1e5, "min": 1}, {"name": "drag", "value": 1, "min": 0}],
    fields=[{"name": "contacts", "type": "int"}],
    kernels=[{"name": "advance", "source": ADVANCE, "reads": READS, "writes": WRITES}],
    plan=plan,
)
