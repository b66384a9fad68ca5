// Sums up the set of a particle's neighbours.
void probe(int i) {
    int found = 0;
    int examined = 0;
    uint sum = 0u;
    for_neighbors(j, i) {
        examined++;
        vec d = separation(position(i), position(j));
        float reach = radius(i) + radius(j);
        if (dot(d, d) >= reach * reach) {
            continue;
        }
        found++;
        sum += (id(j) + 1u) * (id(j) + 1u) * 2654435761u;
    }
    // The two ways to visit them must agree.
    int listed = 0;
    uint listed_sum = 0u;
    for_within(j, i, 1.0, 0.0) {
        listed++;
        listed_sum += (id(j) + 1u) * (id(j) + 1u) * 2654435761u;
    }
    set_met(listed == found && listed_sum == sum ? found : -1);
    set_signature(sum);

    int visited = 0;
    for_neighbors(j, i) {
        visited++;
        if (visited == 2) {
            break;
        }
    }
    set_until_break(visited);
    set_candidates(examined);
    set_slot(i);
}
