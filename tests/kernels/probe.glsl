// Sums up the set of a particle's neighbours.
void probe(int i) {
    int found = 0;
    uint sum = 0u;
    for_neighbors(j, i) {
        vec d = separation(position(i), position(j));
        if (length(d) >= radius(i) + radius(j)) {
            continue;
        }
        found++;
        sum += (id(j) + 1u) * (id(j) + 1u) * 2654435761u;
    }
    set_met(found);
    set_signature(sum);

    int visited = 0;
    for_neighbors(j, i) {
        visited++;
        if (visited == 2) {
            break;
        }
    }
    set_until_break(visited);
    set_slot(i);
}
