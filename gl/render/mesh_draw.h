// Drawing a render mesh in its group's style.
#pragma once

#include "sprite_shader.h"

// Once a picture, after the group's sprites are prepared and the mesh is deformed. From then on the
// sprites are only the particles that are in no element.
void gpu_mesh_prepare(gpu_render_mesh *mesh, gpu_sprites *sprites, gpu_picture *picture,
                      gpu_layer layer);
// Into the picture's present targets. The layer is OPAQUE or FLAT.
void gpu_mesh_draw(gpu_render_mesh *mesh, gpu_sprites *sprites, gpu_picture *picture,
                   gpu_layer layer);
