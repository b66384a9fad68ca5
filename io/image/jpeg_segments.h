// Going through the segments of a JPEG file.
#pragma once

#include <silt/base.h>

enum { JPEG_HUFFMAN_TABLES = 0xc4, JPEG_START_OF_SCAN = 0xda, JPEG_APP1 = 0xe1 };

typedef struct jpeg_segment {
    uint8_t marker;
    const uint8_t
        *bytes; // what follows its length; NULL if that is false, or the file is cut short
    size_t size;
    size_t end; // in the file
} jpeg_segment;

// Finds the one after `segment`, which starts as zeros. Like a decoder, it passes over whatever
// lies between them. A file of another format has none.
bool jpeg_next_segment(const uint8_t *file, size_t size, jpeg_segment *segment);
