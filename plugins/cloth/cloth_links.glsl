// The bending, pressure and snapping of links. A joint's energy is B / (2 l) |t' - R t|^2, where t and t' are the
// directions of its links, l is the length that it stands for, and R is its turn at rest.

vec link_at(int e, float time) {
    ivec4 ends = corners_of_links(e);
    return separation(position(ends.y), position(ends.x)) + (velocity(ends.y) - velocity(ends.x)) * time;
}

bool is_clamp(int e) { return pinned(corners_of_links(e).x) != 0 && pinned(corners_of_links(e).y) != 0; }

bool is_broken(int e) {
    bool snaps = param.tear_strain > 0.0 && length(link_at(e, 0.0)) > (1.0 + param.tear_strain) * rest_length(e);
    return snaps || snapped(e) != 0 || !alive(corners_of_links(e).x) || !alive(corners_of_links(e).y);
}

// The way that `other` would have link e point, times the stiffness of their joint.
vec guidance(int e, int other, float turn) {
    vec way = unit_or_zero(link_at(other, param.bending_lead));
    way.xy = cos(turn) * way.xy + sin(turn) * vec2(-way.y, way.x);
    float span = 0.5 * ((is_clamp(e) ? 0.0 : rest_length(e)) + (is_clamp(other) ? 0.0 : rest_length(other)));
    return other == e || span == 0.0 || is_broken(other) ? vec(0.0) : way / span;
}

void bend_links(int e) {
    int before = e + link_before(e);
    int after = e + link_after(e);
    vec d = link_at(e, param.bending_lead);
    vec way = unit_or_zero(d);
    vec wanted = guidance(e, before, rest_turn(e)) + guidance(e, after, -rest_turn(after));
    float modulus = woven(e) != 0 ? param.bending_modulus : param.rope_bending_modulus;
    bool broken = is_broken(e);
    set_couple(modulus * (wanted - dot(wanted, way) * way) / max(length(d), 0.5 * rest_length(e)));
    set_snapped(int(broken));
    if (broken || link_outside(before) == 0 || link_outside(after) == 0) {
        set_link_outside(0);
    }
}
