// How a pass runs on the fragment backend.

uniform int silt_first;
uniform int silt_count;
uniform ivec4 silt_args;

#ifdef SILT_OVER_MARKED
flat in int silt_marked;
#define SILT_END silt_marked
#else
#define SILT_END silt_count
#endif

void silt_run(int i);

// Texels past the count, in the last row, are left undefined.
void main() {
    int i = int(gl_FragCoord.y) * SILT_TEXTURE_WIDTH + int(gl_FragCoord.x);
    if (i < silt_first) {
        discard;
    }
    if (i < SILT_END) {
        silt_run(i);
    }
}
