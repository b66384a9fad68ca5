// A mesh as a generator is given it: each point once, however often its file repeated it.
#pragma once

#include "base/error.h"

#include <silt/mesh.h>
#include <silt/plugin.h>

silt_welded_mesh mesh_weld(const silt_mesh *mesh, sticky_error *errors);
void welded_mesh_free(silt_welded_mesh *welded);
