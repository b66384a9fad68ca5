#ifdef KERNEL_look
void look(int i) { set_votes(tally(i)); }
#elif defined(KERNEL_stray)
void stray(int i) { atomicAdd(tally[tally [0] * 0u + uint(param.to)], 1u); } // tally[
#else
void vote(int i) { atomicAdd(tally[id(i) % 3u], id(i)); }
#endif
