// Working in a context that belongs to someone else: keeping its state, and putting it back.
#pragma once

#include "context.h"

// Notes the host's state, and gives GL's initial values to whatever silt assumes has them.
void gpu_save_state(gpu_context *gpu);
void gpu_restore_state(gpu_context *gpu);
