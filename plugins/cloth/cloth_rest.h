// Turning a net into particles and elements that are at rest in its shape.
#pragma once

#include "cloth_net.h"

void cloth_make_triangles(const silt_host *host, net *cloth);
// Link e + 1 goes on from link e if it starts where that ends. `woven` is for a sheet in 2D.
void cloth_make_links(const silt_host *host, const net *cloth, bool woven);
