// Entry points that open, describe and profile a device.
#include "handles.h"

#include "gl/device/bandwidth.h"
#include "gl/device/profile.h"
#include "gl/device/startup.h"

#include <stdlib.h>

int silt_device_count(void) {
    return os_device_count();
}

silt_device *silt_device_create(const silt_device_desc *desc, silt_error *error) {
    RETURN_IF_NULL(NULL, error, desc);
    silt_device_desc known = silt_device_defaults();
    if (!silt_read_desc(&known, desc, "silt_device_desc", error)) {
        return NULL;
    }
    if (known.backend > SILT_BACKEND_FRAGMENT) {
        silt_fail(error, SILT_ERROR_INPUT, "there is no backend %u", known.backend);
        return NULL;
    }
    silt_device *device = allocate_or_fail(1, sizeof *device, error);
    if (device && !gpu_open(&device->gpu, &device->errors, &known, error)) {
        free(device);
        device = NULL;
    }
    return device;
}

void silt_device_destroy(silt_device *device) {
    if (device) {
        gpu_close(&device->gpu);
        free(device);
    }
}

const silt_device_info *silt_device_get_info(const silt_device *device) {
    RETURN_IF_NULL(NULL, NULL, device);
    return &device->gpu.info;
}

bool silt_device_check_room(silt_device *device, const silt_solver *solver, int dimensions,
                            double count, silt_error *error) {
    RETURN_IF_NULL(false, error, device, solver);
    schema_fits(&solver->schema, &device->gpu, dimensions, count);
    return sticky_take(&device->errors, error);
}

bool silt_device_finish(silt_device *device, silt_error *error) {
    RETURN_IF_NULL(false, error, device);
    gpu_enter(&device->gpu);
    gpu_finish(&device->gpu);
    return gpu_leave(&device->gpu, error);
}

void silt_device_begin_profile(silt_device *device) {
    RETURN_IF_NULL(, NULL, device);
    gpu_enter(&device->gpu);
    gpu_profile_begin(&device->gpu);
    gpu_leave(&device->gpu, NULL);
}

bool silt_device_end_profile(silt_device *device, silt_error *error) {
    RETURN_IF_NULL(false, error, device);
    gpu_enter(&device->gpu);
    gpu_profile_end(&device->gpu);
    return gpu_leave(&device->gpu, error);
}

bool silt_device_profile_copy(silt_device *device, silt_error *error) {
    RETURN_IF_NULL(false, error, device);
    gpu_enter(&device->gpu);
    gpu_measure_bandwidth(&device->gpu);
    return gpu_leave(&device->gpu, error);
}

const silt_pass_time *silt_device_pass(const silt_device *device, size_t index) {
    RETURN_IF_NULL(NULL, NULL, device);
    return gpu_profile_row(&device->gpu, index);
}
