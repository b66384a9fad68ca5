// Takes a picture into the mean of those before it.

bool silt_draw() {
    silt_pixel = min(silt_here(silt_input0), 6e4);
    if (style.share < 1.0) {
        silt_pixel = mix(silt_here(silt_input1), silt_pixel, style.share);
    }
    return true;
}
