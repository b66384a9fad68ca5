// Particles drift, and an element is hidden while its first corner is beyond `cut`.
#if defined(KERNEL_drift)
void drift(int i) { set_position(position(i) + velocity(i) * world.dt); }
#elif defined(KERNEL_tear)
void tear(int e) { set_torn(int(position(corners_of_patches(e).x).x > param.cut)); }
#endif
