// Empties a buffer that particles are splatted to.

void silt_run(int i) { cleared = SILT_ZERO; }
