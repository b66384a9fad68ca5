// Keeping a group's history, for a style that has trails or a mesh. See gl/render/history.h.
#pragma once

#include "base/archive.h"
#include "engine/particles/particle_set.h"
#include "gl/render/sprite_shader.h"

// Makes room for it if the style has a use for it, and returns whether it has.
bool recollection_prepare(gpu_sprites *sprites, particle_set *set);
void recollection_begin_frame(gpu_sprites *sprites, particle_set *set, double seconds);
// After the particles themselves. Where a checkpoint is too old to have this, `stored` is false.
void archive_recollection(archive *file, gpu_sprites *sprites, particle_set *set, bool stored);
