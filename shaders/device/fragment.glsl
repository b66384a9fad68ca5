// How a pass runs on the fragment backend.

uniform int silt_first;
uniform int silt_count;
uniform ivec4 silt_args;

void silt_run(int i);

// Texels past the count, in the last row, are left undefined.
void main() {
    int i = int(gl_FragCoord.y) * SILT_TEXTURE_WIDTH + int(gl_FragCoord.x);
    if (i < silt_first) {
        discard;
    }
    if (i < silt_count) {
        silt_run(i);
    }
}
