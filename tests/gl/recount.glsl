// The probe's notes must lead to the same neighbours.
void recount(int i) {
    int found = 0;
    uint sum = 0u;
    for_within(j, i, 1.0, 0.0) {
        found++;
        sum += (id(j) + 1u) * (id(j) + 1u) * 2654435761u;
    }
    set_met(found == met(i) && sum == signature(i) ? found : -1);
}
