// Standing a photograph the way up that its camera noted.
#pragma once

#include "image_file.h"

// From 1, which is upright, to 8, as Exif 2.3 numbers them. It is 1 for any file that does not say.
int exif_orientation(const uint8_t *file, size_t size);
// As image_read, but turned and mirrored as a viewer of pictures shows it.
image image_read_upright(const char *path, int max_side, silt_error *error);
