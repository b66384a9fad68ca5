#ifdef KERNEL_look_up
void look_up(int i) {
    int j = find(parent(i), i);
    set_total(j < 0 ? 0u : 100u + id(j));
}
#endif

#ifdef KERNEL_vote
shared uint sum;

void vote(int i) {
    bool first = i % WORKGROUP_SIZE == 0;
    if (first) {
        sum = 0u;
    }
    barrier();
    if (i < slot_count && alive(i)) {
        atomicAdd(sum, 100u + id(i));
    }
    barrier();
    if (first) {
        atomicAdd(tally[0], sum);
    }
}
#endif

#ifdef KERNEL_read_votes
void read_votes(int i) { set_total(tally(0)); }
#endif
