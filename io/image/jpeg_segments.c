#include "jpeg_segments.h"

// Those from the first restart to the end of the image have no length.
enum { FIRST_MARKER = 0xc0, FIRST_RESTART = 0xd0, END_OF_IMAGE = 0xd9 };

bool jpeg_next_segment(const uint8_t *file, size_t size, jpeg_segment *segment) {
    for (size_t at = segment->end; at + 4 <= size && file[0] == 0xff; at++) {
        uint8_t marker = file[at] == 0xff ? file[at + 1] : 0;
        if (marker == END_OF_IMAGE) {
            break;
        }
        if (marker >= FIRST_MARKER && marker != 0xff &&
            (marker < FIRST_RESTART || marker > END_OF_IMAGE)) {
            size_t length = (size_t)file[at + 2] << 8 | file[at + 3];
            *segment = (jpeg_segment){.marker = marker, .end = at + 2 + length};
            if (length >= 2 && segment->end <= size) {
                segment->bytes = file + at + 4;
                segment->size = length - 2;
            }
            return true;
        }
    }
    return false;
}
