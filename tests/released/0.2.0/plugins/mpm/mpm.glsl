// The transfers of MLS-MPM (Hu et al. 2018), with quadratic B-splines.
//
// A particle keeps one matrix for its affine velocity and the impulse of its stress, C - dt tau D^-1 / rho. So
// the stress acts for as long as the step that made it, and the transfer to the grid needs no material.

#ifdef KERNEL_particles_to_grid
void particles_to_grid(int i, vec to_node) {
    vec d = abs(to_node);
    float m = mass(i) * product_of(mix(0.75 - d * d, 0.5 * (1.5 - d) * (1.5 - d), greaterThan(d, vec(0.5))));
    add_node_mass(m);
    add_node_momentum(m * (velocity(i) + affine(i) * (to_node * lattice_spacing)));
}
#else

int kind_of(int i) { return material(i) > 0 ? material(i) - 1 : param.material; }

float volume_of(int i) { return product_of(vec(2.0 * radius(i))); }

// A particle is born with the mass of the group's material, unless it was given one.
float mass_of(int i) {
    vec3 usual = vec3(param.jelly_density, param.snow_density, param.sand_density);
    bool given = material(i) == 0 || abs(mass(i) / (usual[param.material] * volume_of(i)) - 1.0) > 1e-5;
    return density(i) > 0.0 ? density(i) * volume_of(i) : given ? mass(i) : usual[min(kind_of(i), 2)] * volume_of(i);
}

// Young's modulus over the density.
float specific_modulus(int i) {
    vec3 usual = vec3(param.jelly_modulus, param.snow_modulus, param.sand_modulus);
    return (youngs_modulus(i) > 0.0 ? youngs_modulus(i) : usual[min(kind_of(i), 2)]) * volume_of(i) / mass_of(i);
}

bool follows_head(int i) { return kind_of(i) == material_sand && youngs_modulus(i) <= 0.0; }

mat strain_tensor(int i) { return symmetric(normal_strain(i), shear_strain(i)); }

#ifdef KERNEL_measure_waves
void measure_waves(int i) {
    mat axes;
    float stiffness = respond(kind_of(i), principal_values(strain_tensor(i), axes), dilation(i)).stiffness;
    reduce_wave_speed(sqrt((param.lame + 2.0 * param.shear) * stiffness * specific_modulus(i)));
    reduce_sand_lightness(follows_head(i) ? volume_of(i) / mass_of(i) : 0.0);
    reduce_misfits(float(material(i) < 0 || material(i) > 3 || min(youngs_modulus(i), density(i)) < 0.0));
}
#else

// The grid's velocity at x, and its gradient C.
vec interpolate(vec x, out mat gradient) {
    vec offset = offset_to_node(x);
    vec weights[3] = vec[3](0.5 * (0.5 + offset) * (0.5 + offset), 0.75 - offset * offset, 0.5 * (0.5 - offset) * (0.5 - offset));
    int centre = node_at(x);
    vec v = vec(0.0);
    mat moment = mat(0.0);
    for (int z = 0; z < NEAR_NODES / 9; z++) {
        for (int y = 0; y < 3; y++) {
            ivec row = ivec(ivec3(0, y - 1, z - 1));
            float weight = weights[y].y * (DIMENSIONS == 3 ? weights[z][DIMENSIONS - 1] : 1.0);
            vec before = weight * weights[0].x * node_velocity(node_near(centre, row - axis_step(0)));
            vec after = weight * weights[2].x * node_velocity(node_near(centre, row + axis_step(0)));
            vec all_three = before + after + weight * weights[1].x * node_velocity(node_near(centre, row));
            v += all_three;
            moment += outerProduct(all_three, vec(row));
            moment[0] += after - before;
        }
    }
    gradient = (moment + outerProduct(v, offset)) * diagonal(4.0 / lattice_spacing);
    return v;
}

// The most stiffness over density that the step can carry: that at which a lone particle would begin to ring
// (Sun, Shinar and Schroeder 2020). The plan keeps well under it, but learns of a change only after the frame.
float stable_modulus() {
    float speed = 1.0 / (largest_of(1.0 / lattice_spacing) * world.dt);
    return param.substeps > 0 ? 1e30 : 0.9 * speed * speed / (float(DIMENSIONS) * param.lame + 2.0 * param.shear);
}

// Returns the plastic strain of the step.
float deform(int i, mat gradient) {
    // b becomes (I + dt C) b (I + dt C)^T.
    mat change = world.dt * gradient;
    mat strain = strain_tensor(i) * (follows_head(i) ? param.rebase : 1.0);
    mat half_way = change + strain + change * strain;
    strain = half_way + transpose(change) + half_way * transpose(change);

    mat axes;
    vec trial = principal_values(strain, axes);
    Response response = respond(kind_of(i), trial, dilation(i));
    vec yielded = response.strain - trial;
    strain += along_axes(axes, yielded);
    set_normal_strain(on_diagonal(strain));
    set_shear_strain(off_diagonal(strain));
    set_dilation(response.dilation);

    float modulus = min(specific_modulus(i), stable_modulus() / response.stiffness);
    set_affine(gradient - along_axes(axes, modulus * response.stress) * diagonal(4.0 * world.dt / (lattice_spacing * lattice_spacing)));
    return 0.5 * length(yielded);
}

// Flow would draw the rows of a fill out into streaks. So over its first plastic strain of this much, each
// particle drifts to a random place in its own cube, which leaves the material as dense as it was.
const float SCATTERING_STRAIN = 0.3;

vec scattering(int i, float yielded) {
    uvec3 bits = uvec3(id(i)) * uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    bits = (bits ^ bits >> 15u) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 13u) * 0x297a2d39u;
    float share = clamp(SCATTERING_STRAIN - plastic_strain(i), 0.0, yielded) / SCATTERING_STRAIN;
    return share * radius(i) * (vec(bits >> 8u) / 8388608.0 - 1.0);
}

// The grid stops a particle short of a surface, so to be slowed within a cell of one is a hit.
void report_slowing(int i, vec v) {
#ifdef SILT_HITS_ARE_WATCHED
    Contact met = nearest_wall(position(i), largest_of(lattice_spacing));
#ifndef KERNEL_grid_to_free_particles
    Contact collider = nearest_collider(position(i), met.distance);
    if (collider.found) {
        met = collider;
    }
#endif
    if (met.found && dot(v - velocity(i), met.normal) > 0.0) {
        report_hit(met, position(i), dot(surface_velocity(met, position(i)) - velocity(i), met.normal));
    }
#endif
}

// The grid does the work of contact. This only sees to it that no centre crosses a surface. To keep them a whole
// radius off would lift a layer that is spreading thin, and so give it volume and energy.
void move(int i, vec v, vec drift) {
    vec x = position(i);
    float clearance = 0.25 * radius(i);
    report_slowing(i, v);
#ifdef KERNEL_grid_to_free_particles
    x += world.dt * v + drift;
    Contact wall = nearest_wall(x, clearance);
    if (wall.found && dot(v, wall.normal) < 0.0) {
        report_hit(wall, x, -dot(v, wall.normal));
        v += stopping(v, wall.normal, friction_of(wall, param.friction));
    }
    x = inside_walls(x, clearance);
#else
    fly(x, v, vec(0.0), clearance, mass(i), 0.0, param.friction, BOUNCE);
    if (drift != vec(0.0)) {
        x += sweep(x, drift, clearance).found ? vec(0.0) : drift;
    }
#endif
    set_position(x);
    set_velocity(v);
}

void grid_to_particles(int i) {
    mat gradient;
    vec v = interpolate(position(i), gradient);
    set_mass(mass_of(i));
    if (world.dt > 0.0) {
        float yielded = deform(i, gradient);
        set_plastic_strain(plastic_strain(i) + yielded);
        move(i, v, scattering(i, yielded));
    } else if (strain_tensor(i) == mat(0.0)) {
        set_affine(gradient);
    }
}

void grid_to_free_particles(int i) { grid_to_particles(i); }
#endif
#endif
