// Going from a particle to its elements. A set's incidence is the number of slots that it covers, then where each
// slot's entries start, then the entries: four times an element's index, plus the corner that the particle is.

#define SILT_ENTRIES_OF(incidence, i) ivec2(incidence(1 + min(i, int(incidence(0)))), incidence(1 + min((i) + 1, int(incidence(0)))))

bool silt_unpack_entry(uint entry, out int element, out int corner) {
    element = int(entry >> 2u);
    corner = int(entry & 3u);
    return true;
}

#define SILT_FOR_ELEMENTS(incidence, e, corner, i) for (int silt_entry = SILT_ENTRIES_OF(incidence, i).x, silt_last = SILT_ENTRIES_OF(incidence, i).y, e, corner; silt_entry < silt_last && silt_unpack_entry(incidence(silt_entry), e, corner); silt_entry++)
