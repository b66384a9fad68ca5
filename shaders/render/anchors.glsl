// From an anchor to its particles. See render_mesh.h.

const uint SILT_NO_ANCHOR = 0xffffffffu;

// Returns whether it is drawn. The last corner is repeated to make four.
bool silt_follow(uint anchor, out ivec4 corners) {
    bool hidden = anchor == SILT_NO_ANCHOR;
    int index = hidden ? 0 : int(anchor >> 2u);
    uint count = hidden ? 1u : (anchor & 3u) + 1u;
    corners = ivec4(index);
#ifdef SILT_CORNERS_2
    if (count == 2u) {
        corners = ivec4(SILT_CORNERS_2(index));
        hidden = SILT_HIDES_2(index);
    }
#endif
#ifdef SILT_CORNERS_3
    if (count == 3u) {
        corners = ivec4(SILT_CORNERS_3(index));
        hidden = SILT_HIDES_3(index);
    }
#endif
#ifdef SILT_CORNERS_4
    if (count == 4u) {
        corners = ivec4(SILT_CORNERS_4(index));
        hidden = SILT_HIDES_4(index);
    }
#endif
    return !hidden && alive(corners.x) && alive(corners.y) && alive(corners.z) && alive(corners.w);
}
