// The headers that other programs write, their units, and a source's `columns`.
#include "tests/support/harness.h"

static bool try_table(const char *text, const char *columns) {
    write_scratch("p.csv", text);
    fx.warnings[0] = '\0';
    return try_scene(test_format(
        "groups: {a: {solver: sph, sources: [{file: p.csv, columns: {%s}}]}}", columns));
}

// Every table here gives this one particle, or its position alone.
static void check_position(const char *text, const char *columns) {
    CHECK(try_table(text, columns), "%s: %s", text, fx.error.message);
    particles p = read_particles();
    CHECK(p.count == 1 && p.x[0][0] == 0.25F && p.x[0][1] == 0.5F && p.x[0][2] == 0.75F, "%s",
          text);
}

static void check_particle(const char *text, const char *columns) {
    check_position(text, columns);
    particles p = read_particles();
    CHECK(p.v[0][0] == 1 && p.v[0][1] == -2 && p.v[0][2] == 3 && p.radius[0] == 0.125F &&
              p.id[0] == 7 && !fx.warnings[0],
          "%s: %s", text, fx.warnings);
}

#define VALUES "\n0.25,0.5,0.75,1,-2,3,0.125,7\n"
#define SPACED "\n2.5e-01 5.0e-01 7.5e-01  1 -2 3 1.25e-01 7.0e+00 \n"

TEST(columns, the_usual_spellings_are_read) {
    static const char *const tables[] = {
        "# x,y,z,vx,vy,vz,r,id" VALUES, // numpy
        "# x y z vx vy vz radius id" SPACED,
        "# x, y, z, vx, vy, vz, radius, id" SPACED,
        "\"Points:0\",\"Points:1\",\"Points:2\",\"velocity:0\",\"velocity:1\",\"velocity:2\","
        "\"radius\",\"id\"" VALUES, // ParaView
        "Points_0,Points_1,Points_2,U_0,U_1,U_2,Radius,Point ID" VALUES,
        "P[x],P[y],P[z],v[x],v[y],v[z],pscale,id" VALUES, // Houdini
        "\" P[x] \",\" P[y] \",\" P[z] \",v[x],v[y],v[z],pscale,\" id \"" VALUES,
        "P.x,P.y,P.z,v.x,v.y,v.z,pscale,id" VALUES,
        "P[0],P[1],P[2],v[0],v[1],v[2],pscale,id" VALUES,
        "//X,Y,Z,Vx,Vy,Vz,Radius,ID\n1" VALUES, // CloudCompare, with the number of points
        "//X Y Z Vx Vy Vz Radius ID" SPACED,
        "position_x,position_y,position_z,velocity_x,velocity_y,velocity_z,radius,id" VALUES,
        "Location X,Location Y,Location Z,Vel X,Vel Y,Vel Z,Radius,particle_id" VALUES, // Blender
        "Position.X,Position.Y,Position.Z,Velocity.X,Velocity.Y,Velocity.Z,Radius,"
        "Particle Identifier" VALUES, // OVITO
        "x-coordinate,y-coordinate,z-coordinate,x-velocity,y-velocity,z-velocity,rad,id" VALUES,
        "px,py,pz,velx,vely,velz,particle radius,ids" VALUES,
        "ITEM: TIMESTEP\n0\nITEM: BOX BOUNDS pp pp pp\n0 1\n0 1\n0 1\n"
        "ITEM: ATOMS x y z vx vy vz radius id" SPACED, // LAMMPS
        "# x, y, z and the rest\nx,y,z,vx,vy,vz,radius,id" VALUES,
    };
    for (size_t i = 0; i < SILT_COUNT(tables); i++) {
        check_particle(tables[i], "");
    }
}

TEST(columns, units_are_converted) {
    static const char *const tables[] = {
        "x (m),y (m),z (m),vx (m/s),vy (m/s),vz (m/s),radius (m),id (-)" VALUES,
        "X [ m ],Y [ m ],Z [ m ],vx [ m s^-1 ],vy [m s-1],vz "
        "[m\xC2\xB7s\xE2\x81\xBB\xC2\xB9],r,id" VALUES,
        "x (mm);y [cm];z/km;vx (km/h);vy (mm/ms);vz (cm/s);diameter (\xC2\xB5m);id\n"
        "250;50;0,00075;3,6;-2;300;250000;7\n",
        "X (MM),Y (CM),Z (M),VX (M/S),VY (M/S),VZ (KM/H),R (MM),ID\n250,50,0.75,1,-2,10.8,125,7\n",
        "x_mm,y_mm,z in mm,vx_mm_s,vy_m_per_s,vz_mps,r_cm,id\n250,500,750,1000,-2,3,12.5,7\n",
        "# P[x] (mm) P[y] (mm) P[z] (mm) vx (m / s) vy (m/s) vz (m/s) r (Millimetres) id\n"
        "250 500 750 1 -2 3 125 7\n",
    };
    for (size_t i = 0; i < SILT_COUNT(tables); i++) {
        check_particle(tables[i], "");
    }
    OK(try_table("x (in),y (ft),z (yd),age (ms),density (g/cm3)\n10,1,1,250,0.8\n", ""));
    particles p = read_particles();
    REQUIRE(p.x[0][0] == 0.254F && p.x[0][1] == 0.3048F && p.x[0][2] == 0.9144F);
    NEAR(*(const float *)silt_snapshot_field(p.snapshot, "age"), 0.25, 0);
    NEAR(*(const float *)silt_snapshot_field(p.snapshot, "rest_density"), 800, 1e-3);
    OK(try_table("x,y,z,mass (g)\n0.5,0.5,0.5,2\n", ""));
    NEAR(read_particles().mass[0], 0.002F, 0);
}

TEST(columns, a_unit_in_a_title_is_not_passed_over_in_silence) {
    check_position("% Length unit,mm\n% x,y,z\n0.25,0.5,0.75\n", "");
    CONTAINS(fx.warnings, "it mentions 'mm', but its positions have no unit");
    check_position("Lengths in mm\nx,y,z\n250,500,750\n", "x: $1 (mm), y: y (mm), z: 'z [mm]'");
    REQUIRE(!fx.warnings[0]);
    check_position("5 mm beads, in metres\nx,y,z\n0.25,0.5,0.75\n", "");
    REQUIRE(!fx.warnings[0]);
}

TEST(columns, a_source_chooses_any_others) {
    check_particle("east,north,up,a,b,c,size,tag" VALUES,
                   "x: east, y: North, z: up, vx: a, vy: b, vz: c, radius: size, id: tag");
    check_particle(VALUES, "x: $1, y: $2, z: $3, vx: $4, vy: $5, vz: $6, radius: $7, id: $8");
    check_position("x,y,z\n0.25,0.75,0.5\n", "y: z, z: y");
    check_position("e (mm),n_cm,u (px)\n250,50,750\n", "x: e, y: n_cm, z: $3 (mm)");
    check_position("x,y,z,radius\n0.25,0.5,0.75,0\n", "radius: none");
    REQUIRE(read_particles().radius[0] == 0.01F && !fx.warnings[0]);
}

TEST(columns, a_name_is_read_by_its_neighbours) {
    check_position("x,y,z,R,G,B\n0.25,0.5,0.75,18,52,86\n", "");
    particles p = read_particles();
    REQUIRE(p.radius[0] == 0.01F);
    REQUIRE(*(const uint32_t *)silt_snapshot_field(p.snapshot, "color") == 0x1123456);
    static const char *const ignored[][2] = {
        {"r,theta", "has no 'r'"},
        {"v_1,v_2", "has no 'v_1'"},
        {"id (old),red (0-255)", "has no 'id (old)'"},
        {"r,pscale", "'r' is ignored, as 'pscale' stands for the same"},
        {"pos_x,pos_y", "'pos_x' is ignored, as 'x' stands for the same"},
    };
    for (size_t i = 0; i < SILT_COUNT(ignored); i++) {
        check_position(test_format("x,y,z,%s\n0.25,0.5,0.75,2,3\n", ignored[i][0]), "");
        p = read_particles();
        REQUIRE(p.radius[0] == 0.01F && p.v[0][1] == 0 && p.id[0] == 0);
        CONTAINS(fx.warnings, ignored[i][1]);
    }
}

TEST(columns, what_is_unknown_or_ambiguous_is_refused_by_name) {
    static const char *const cases[][3] = {
        {"east,north,up\n1,2,3\n", "", "its columns are 'east', 'north', 'up'"},
        {"east,north,up\n1,2,3\n", "", "`columns: {x: NAME, y: NAME, z: NAME}`"},
        {"x,y,up\n1,2,3\n", "", "`columns: {z: NAME}`"},
        {"1,2,3\n4,5,6\n", "", "`columns: {x: $1, y: $2, z: $3}`"},
        {"x (px),y (px),z (px)\n1,2,3\n", "", "p.csv:1: the column 'x (px)' is in 'px'"},
        {"x,y,z,vx (kg)\n1,2,3,4\n", "", "is in 'kg', which cannot be converted to m/s"},
        {"x (mm),y,z\n1,2,3\n", "", "'y' has no unit, though 'x (mm)' is not in SI"},
        {"x_cm,y_cm,z_cm,r\n1,2,3,4\n", "", "`columns: {radius: $4 (UNIT)}`"},
        {"x,y,z\nmm,mm,mm\n1,2,3\n", "", "p.csv:2: x: expected a finite number, not 'mm'"},
        {"x_in,y,z\n1,2,3\n", "x: x_in", "'x_in' may be in inches"},
        {"P.x,P.y,P.z,pos_x\n1,2,3,4\n", "", "'P.x' and 'pos_x' stand for the same"},
        {"x,y,z\n1,2,3\n", "vx: u", "there is no column 'u'"},
        {"x,y,z\n1,2,3\n", "vx: $4", "there is no column '$4'"},
        {"x,y,z,a,a\n1,2,3,4,5\n", "vx: a", "more than one column 'a'"},
        {"x,y,z,a\n1,2,3,4\n", "vx: a, vy: a", "chooses a twice"},
        {"x,y,z\n1,2,3\n", "raduis: x", "radius"},
        {"x,y,z,red,green,blue\n1,2,3,0,0,300\n", "", "colours must be"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(try_table(cases[i][0], cases[i][1]), SILT_ERROR_INPUT, cases[i][2]);
    }
}

TEST(columns, too_many_are_refused_with_the_limit) {
    char *commas = memset(test_alloc(1023, 1), ',', 1022);
    check_position(test_format("x,y,z%s\n0.25,0.5,0.75%s\n", commas + 1, commas + 1), "");
    REFUSED(try_table(test_format("x,y,z%s\n1,2,3%s\n", commas, commas), ""), SILT_ERROR_INPUT,
            "p.csv:1: the row is past the limit of 1,024 columns");
    REFUSED(try_table(test_format("x,y,z\n1,2,3%s\n", commas), ""), SILT_ERROR_INPUT,
            "p.csv:2: the row is past the limit of 1,024 columns");
    char *wide = memset(test_alloc(70000, 1), 'a', 69999);
    REFUSED(try_table(wide, ""), SILT_ERROR_INPUT, "p.csv:1: the row is past the limit of 63 KiB");
}
