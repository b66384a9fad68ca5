// Writes ten arrays at once: more than any device has draw buffers or promises storage blocks.
void widen(int i) {
    float n = float(id(i));
    set_a(a(i) + n * param.offset);
    set_b(a(i));
    set_c(b(i));
    set_d(c(i));
    set_e(d(i));
    set_f(e(i));
    set_g(f(i));
    set_h(g(i));
    set_k(h(i));
    set_whole(whole(i) - int(id(i)) * param.times);
    set_bits(0xffc00001u + id(i)); // a NaN, were it a float
    set_real(param.flag ? param.scale : 0.0);
    set_mode(param.method == method_second ? 2 : 1);
}
