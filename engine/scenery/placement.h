// Where each particle of an emitter with an opening is born, and which way it heads.
#pragma once

#include "opening.h"

typedef struct jet_fall {
    dvec3 gravity; // in the emitter's space
    double height; // of the domain, along gravity
} jet_fall;

// These write `count` births, of which the first is the emitter's `serial`th.
void place_stream(const opening *from, const silt_emitter_desc *desc, jet_fall fall,
                  uint32_t serial, uint32_t count, gpu_birth_place *places);
void place_burst(const opening *from, const silt_emitter_desc *desc, uint32_t serial,
                 uint32_t count, gpu_birth_place *places);
// Makes a place on a mesh relative to its triangle, so that it goes where that goes.
void attach_place(const silt_emitter_desc *desc, gpu_birth_place *place);
