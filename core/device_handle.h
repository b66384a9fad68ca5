#ifndef CORE_DEVICE_H
#define CORE_DEVICE_H

#include "gl/device/scope.h"

struct silt_device {
    sticky_error errors;
    gpu_context gpu;
};

#endif
