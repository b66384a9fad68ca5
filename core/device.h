#ifndef CORE_DEVICE_H
#define CORE_DEVICE_H

#include "gl/context.h"

struct silt_device {
    gpu_context gpu;
};

#endif
