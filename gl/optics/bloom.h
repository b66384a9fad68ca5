// The glow round what is bright. See bloom.glsl.
#pragma once

#include "gl/render/picture.h"

void gpu_bloom_add(gpu_picture *picture);
