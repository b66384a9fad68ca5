// Lists, for the steps until the next search, the eight particles that will come nearest to touching each.

const float MARGIN = 0.25; // of a diameter, for changes of velocity

// Puts a candidate in its place among four that are in order of gap, and hands on the one that is left over.
void insert(inout vec4 gaps, inout uvec4 listed, inout float gap, inout uint entry) {
    for (int k = 0; k < 4; k++) {
        bool nearer = gap < gaps[k];
        float further_gap = max(gap, gaps[k]);
        uint further = nearer ? listed[k] : entry;
        gaps[k] = min(gap, gaps[k]);
        listed[k] = nearer ? entry : listed[k];
        gap = further_gap;
        entry = further;
    }
}

void list_contacts(int i) {
    vec4 first_gaps = vec4(MARGIN), later_gaps = vec4(MARGIN);
    uvec4 first = uvec4(0u), later = uvec4(0u);
    for_within(j, i, param.search_scale, 0.0) {
        vec d = separation(position(i), position(j));
        vec travel = (velocity(i) - velocity(j)) * param.search_time;
        d += travel * clamp(-dot(d, travel) / max(dot(travel, travel), TINY), 0.0, 1.0);
        float radii = radius(i) + radius(j);
        float touching = contact_distance(radii, rest_position(i), rest_position(j));
        float gap = (length(d) - touching) / radii * (touching == radii ? 1.0 : 2.5); // neighbours move together
        uint entry = uint(j + 1);
        insert(first_gaps, first, gap, entry);
        insert(later_gaps, later, gap, entry);
    }
    set_contacts(first);
    set_more_contacts(later);
    // Many contacts at once would overshoot, so each sees only a part of the mass (Tonge et al. 2012).
    float count = dot(sign(vec4(first)) + sign(vec4(later)), vec4(1.0));
    set_contact_mass(mass(i) / max(count / 3.0, 1.0));
}
