void silt_run(int i) { result = source(i); }
