#include "coupling.h"

#include "shaders/sim/move_peers.glsl.h"

static const gpu_field_set motion = GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_VELOCITY);

static void free_side(gpu_context *gpu, gpu_coupling_side *side) {
    gpu_array_free(gpu, &side->cells.cell_start);
    gpu_array_free(gpu, &side->cells.order);
    gpu_sort_free(gpu, &side->sort);
    side->cells.sorted = false;
}

void gpu_coupling_free(gpu_context *gpu, gpu_coupling *coupling) {
    free_side(gpu, &coupling->ours);
    free_side(gpu, &coupling->theirs);
    gpu_variants_free(gpu, &coupling->move_peers);
}

void gpu_coupling_plan(gpu_coupling *coupling, gpu_grid grid) {
    coupling->ours.cells.grid = coupling->theirs.cells.grid = grid;
    coupling->ours.cells.sorted = coupling->theirs.cells.sorted = false;
}

void gpu_coupling_begin(gpu_coupling *coupling, gpu_particles *own, gpu_particles *peer) {
    own->sets.peer = (gpu_peer){peer, &coupling->ours.cells, &coupling->theirs.cells};
    for (uint32_t s = 0; s < own->sets.desc->set_count; s++) {
        gpu_columns *columns = own->sets.at[s].levels;
        if (own->sets.desc->sets[s].kind == SILT_SET_PEERS) {
            columns->capacity = peer->columns.capacity;
            columns->slots = peer->columns.slots;
            columns->expired = columns->scratch;
        }
    }
}

void gpu_coupling_end(gpu_particles *own) {
    own->sets.peer = (gpu_peer){0};
}

void gpu_coupling_prepare(gpu_coupling *coupling, gpu_particles *own,
                          const gpu_kernel_desc *kernel) {
    gpu_coupling_side *side = gpu_visits_own(&kernel->access) ? &coupling->ours : &coupling->theirs;
    gpu_particles *visited = gpu_visits_own(&kernel->access) ? own : own->sets.peer.particles;
    if ((kernel->uses & GPU_USES_PEERS) &&
        (!side->cells.sorted || side->placement != visited->columns.placement)) {
        gpu_sort_in_place(&side->sort, visited, &side->cells);
        side->placement = visited->columns.placement;
    }
}

static gpu_column_set written_columns(const gpu_particles *peer) {
    return gpu_columns_of(&peer->layout, motion) | gpu_guard_columns(&peer->columns);
}

static gpu_column_set read_columns(const gpu_particles *peer) {
    return written_columns(peer) | gpu_columns_of(&peer->layout, gpu_pin_fields(&peer->layout));
}

static gpu_pass *compile_move(gpu_particles *peer, gpu_services services) {
    gpu_ports ports = {{{"silt_shift", GPU_IN, GPU_VEC4}, {"silt_kick", GPU_IN, GPU_VEC4}}};
    gpu_add_columns(&peer->columns, &ports, read_columns(peer), GPU_IN);
    gpu_add_columns(&peer->columns, &ports, written_columns(peer), GPU_OUT);
    text shader = {0};
    text_add(&shader, "#define SILT_MOVES\n");
    gpu_declare_world(peer->globals, &shader);
    gpu_declare_load(&peer->columns, &shader, written_columns(peer), 0);
    gpu_declare_services(services, &ports, &shader);
    gpu_declare_getters(peer, &shader,
                        motion | GPU_FIELD(GPU_FIELD_RADIUS) | gpu_pin_fields(&peer->layout));
    gpu_declare_pinned(peer, &shader);
    gpu_declare_setters(peer, &shader, motion);
    return gpu_pass_new(peer->gpu, "move peers", &ports, &shader, &move_peers_glsl);
}

void gpu_coupling_finish(gpu_coupling *coupling, gpu_particles *own,
                         const gpu_kernel_desc *kernel) {
    gpu_particles *peer = own->sets.peer.particles;
    if (!(kernel->uses & GPU_MOVES_PEERS) || !gpu_ok(own->gpu)) {
        return;
    }
    gpu_services services = gpu_services_for(peer, GPU_USES_COLLIDERS);
    gpu_pass **pass = &coupling->move_peers.of[services.features];
    *pass = *pass ? *pass : compile_move(peer, services);
    gpu_array *arrays[GPU_MAX_PORTS] = {&own->workspace.peer_moves[0],
                                        &own->workspace.peer_moves[1]};
    gpu_array **next = gpu_list_fronts(&peer->columns, read_columns(peer), arrays + 2);
    next = gpu_list_backs(peer->gpu, &peer->columns, written_columns(peer), next);
    gpu_list_services(services, peer, &peer->neighbors, next);
    gpu_bind_world(peer, &peer->neighbors.grid);
    gpu_pass_run(peer->gpu, *pass, arrays, peer->columns.slots, NULL);
    gpu_swap_columns(peer, written_columns(peer));
}
