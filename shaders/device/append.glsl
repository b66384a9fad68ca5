// Takes the next place in a list that a later pass will run over, and grows that pass's extent to suit. The extent
// starts as zeros, and the list holds no more than the running pass's count. Places go by thread timing.

uint silt_extent_rows() { return uint(silt_count) / (65535u * SILT_EXTENT_GROUP) + 1u; }

#define SILT_APPEND(extent, at) at = atomicAdd(extent.w, 1u); if (at % (silt_extent_rows() * SILT_EXTENT_GROUP) == 0u) { atomicAdd(extent.x, 1u); if (at == 0u) { extent.y = silt_extent_rows(); extent.z = 1u; } }
