int touches(int i, int j) {
    return int(length(separation(position(i), position(j))) < radius(i) + radius(j) + param.margin);
}

#ifdef KERNEL_look
void look(int i) {
    uvec4 counts = uvec4(0u);
    for_neighbors(j, i) {
        counts.x += uint(alive(j) ? touches(i, j) : 0);
    }
    for_some_neighbors(j, i, 0) {
        counts.y += uint(neighbor_weight * float(touches(i, j)));
    }
    for_within(j, i, 1.0, param.margin) {
        counts.z++;
    }
    set_noted(counts);
}
#endif

#ifdef KERNEL_feel
#define EXPECT(truth) failed = (truth) ? failed : uint(__LINE__)

void feel(int i) {
    uint failed = fault(i);
    vec x = position(i);
    vec down = vec(0.0);
    down.y = -2.0;
    Contact wall = nearest_wall(x, 2.0);
    Contact solid = nearest_collider(x, 0.45);
    Contact below = sweep(x, down, radius(i));
    Surfaces near = surfaces_near(x, 2.0);
    EXPECT(wall.found && wall.collider == 0u && near.at[0].found && below.found);
    EXPECT(below.normal.y > 0.0 && below.distance < 0.5 && slide(x, down, radius(i)).y < x.y);
    EXPECT(friction_of(wall, 0.25) == 0.25 && surface_velocity(wall, x) == vec(0.0));
    EXPECT(distance(push_out(x, radius(i)), inside_walls(x, radius(i))) < radius(i) + 1e-3);
    EXPECT(random(id(i), 1u) < 1.0 && abs(length(random_direction(id(i), 2u)) - 1.0) < 1e-3);
    EXPECT(age(i) >= 0.0 && lifetime(i) >= 0.0 && emitter(i) == 0u && world.time >= 0.0);
    EXPECT(world.domain_max.y - world.domain_min.y == param.height && world.gravity.y <= 0.0);
    EXPECT(abs(PI - 3.14159) < 1e-4 && mass(i) > 0.0 && DIMENSIONS >= 2);
    vec v = vec(0.0);
    EXPECT(!ride(999u, x, v));
    set_fault(failed);

    vec found = vec(param.height - position(i).y);
    found.x = wall.distance;
    found.y = solid.found ? solid.distance : 0.0;
    set_room(found);
}
#endif

#ifdef KERNEL_advance
void advance(int i) {
    int again = 0;
    for_within(j, i, 1.0, param.margin) {
        again++;
    }
    set_touching(int(1000u * noted(i).x + 100u * noted(i).y + 10u * noted(i).z) + again);

    vec x = position(i);
    vec v = velocity(i);
    Impact hit = fly(x, v, acceleration(x, v) + param.lift, radius(i), mass(i),
                     param.bouncy ? 1.0 : 0.0, 0.0, param.ending == ending_halt ? STOP : BOUNCE);
    if (hit.found && hit.collider != 0u) {
        Contact met = nearest_collider(x, 2.0 * radius(i));
        press(met, x, mass(i), -1e-6 * world.dt * share_against(met, x, mass(i)) * hit.normal, vec(0.0));
        report_hit(met, x, hit.speed);
    }
    set_position(x);
    set_velocity(v);
    if (int(id(i)) == param.doomed) {
        remove_particle();
    }
}
#endif
