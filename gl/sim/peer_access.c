#include "peer_access.h"

static const gpu_particles *peer_of(const gpu_particles *particles) {
    return particles->sets.peer.particles ? particles->sets.peer.particles : particles;
}

static bool asks_for(const gpu_set_access *access, const char *field) {
    char wanted[SILT_NAME_MAX + 8];
    snprintf(wanted, sizeof wanted, "peer.%s", field);
    return is_listed(access->peer_reads, wanted);
}

// Scratch may have lapsed, and a field that is asleep has no array, so a peer seems to lack those.
static gpu_field_set named_fields(const gpu_particles *peer, const gpu_set_access *access) {
    gpu_field_set fields = 0;
    for (uint32_t f = 0; f < peer->layout.field_count; f++) {
        const silt_field *field = peer->layout.fields[f].desc;
        bool lasts = !(field->flags & SILT_FIELD_SCRATCH) &&
                     !(GPU_FIELD(f) & (GPU_LIFE_FIELDS | peer->layout.on_demand));
        fields |= lasts && asks_for(access, field->name) ? GPU_FIELD(f) : 0;
    }
    return fields;
}

static gpu_column_set columns_for(const gpu_particles *peer, const gpu_set_access *access) {
    gpu_field_set pins = asks_for(access, "pins") ? gpu_pin_fields(&peer->layout) : 0;
    return GPU_COLUMN(0) | (access->spawns_from_peers ? GPU_COLUMN(1) : 0) |
           gpu_columns_of(&peer->layout, named_fields(peer, access) | pins);
}

void gpu_declare_peer_access(const gpu_particles *particles, const gpu_set_access *access,
                             gpu_ports *ports, text *shader) {
    const gpu_particles *peer = peer_of(particles);
    const gpu_layout *layout = &peer->layout;
    gpu_field_set fields = named_fields(peer, access);
    gpu_add_columns_as(&peer->columns, ports, columns_for(peer, access), GPU_IN, "silt_peer");
    gpu_declare_field_getters(layout, &peer->columns, shader, fields, "silt_peer", "peer_");
    for (uint32_t f = 0; f < layout->field_count; f++) {
        if (fields & GPU_FIELD(f)) {
            text_add(shader, "#define PEER_HAS_%s\n", layout->fields[f].desc->name);
        }
    }
    if (asks_for(access, "pins") && layout->pin_field >= 0) {
        gpu_declare_field_getters(layout, &peer->columns, shader, gpu_pin_fields(layout),
                                  "silt_peer", "silt_pin_");
        text_add(shader, "bool peer_is_pinned(int J) { return bool(silt_pin_%s(J)); }\n",
                 layout->fields[layout->pin_field].desc->name);
    } else if (asks_for(access, "pins")) {
        text_add(shader, "bool peer_is_pinned(int J) { return false; }\n");
    }
    text_add(shader, "#define %s SILT_FOR_AROUND\n",
             gpu_visits_own(access) ? "for_particles_near" : "for_peers");
    if (access->over_peers) {
        text_add(shader, "#define SILT_OVER_PEERS\n");
    }
}

gpu_array **gpu_list_peer_access(gpu_particles *particles, const gpu_set_access *access,
                                 gpu_array **arrays) {
    gpu_particles *peer = particles->sets.peer.particles;
    return gpu_list_fronts(&peer->columns, columns_for(peer, access), arrays);
}

gpu_neighbors *gpu_searched_by(gpu_particles *particles, const gpu_set_access *access) {
    const gpu_peer *peer = &particles->sets.peer;
    return !access->peer_reads      ? &particles->neighbors
           : gpu_visits_own(access) ? peer->ours
                                    : peer->theirs;
}
