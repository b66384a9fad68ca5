#ifdef KERNEL_look
void look(int i) { set_votes(tally(i)); }
#else
void vote(int i) { atomicAdd(tally[id(i) % 3u], id(i)); }
#endif
