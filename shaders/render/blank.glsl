// No colour, and nothing at any depth.

bool silt_draw() {
    silt_pixel = silt_second_pixel = vec4(0.0);
    silt_depth = 1.0;
    return true;
}
