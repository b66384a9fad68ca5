#include "identifiers.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

// Words that GLSL has taken, which no name can be.
static const char keywords[] =
    "active asm atomic_uint attribute bool break buffer bvec2 bvec3 bvec4 case cast centroid class "
    "coherent common const continue default discard do double else enum extern external false "
    "filter fixed flat float for goto half highp if in inline inout input int interface invariant "
    "ivec2 ivec3 ivec4 layout long lowp mat2 mat3 mat4 mediump namespace noinline noperspective "
    "out output packed partition patch precise precision public readonly resource restrict return "
    "sample shared short sizeof smooth static struct subroutine superp switch template this true "
    "typedef uint uniform union unsigned using uvec2 uvec3 uvec4 varying vec vec2 vec3 vec4 void "
    "volatile while writeonly";

// Functions, columns and keys of a source that exist already, which a field or kernel would hide.
static const char vocabulary[] =
    "abs acos acosh all any asin asinh atan atanh barrier ceil clamp cos cosh cross degrees "
    "determinant distance dot equal exp exp2 faceforward floor fma fract frexp fwidth inverse "
    "inversesqrt isinf isnan ldexp length log log2 main max min mix mod modf normalize not pow "
    "radians reflect refract round sign sin sinh smoothstep sqrt step tan tanh texture transpose "
    "trunc "
    "acceleration alive colliders find friction_of nearest_wall press share_against "
    "surface_velocity surfaces_near fly for_neighbors for_some_neighbors for_within neighbor_notes "
    "forces "
    "inside_walls "
    "nearest_collider neighbor_weight neighbors param push_out random random_direction "
    "remove_particle ride "
    "separation slide sweep world "
    "group speed hits report_hit slot_count tally workgroup";

bool solver_is_name(const char *name) {
    size_t length = name ? strlen(name) : 0;
    return length > 0 && length <= SILT_NAME_MAX && name[0] >= 'a' && name[0] <= 'z' &&
           strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == length && !strstr(name, "__") &&
           name[length - 1] != '_';
}

bool is_vocabulary(const char *name) {
    return is_listed(vocabulary, name);
}

bool check_name(const char *kind, const char *name, bool taken, silt_error *error) {
    if (!solver_is_name(name)) {
        return silt_fail(error, SILT_ERROR_SOLVER,
                         "the %s name '%.64s' must be up to %d lower-case letters, digits and "
                         "single inner underscores, starting with a letter",
                         kind, name ? name : "", SILT_NAME_MAX);
    }
    if (is_listed(keywords, name) || strncmp(name, "gl_", 3) == 0 ||
        strncmp(name, "silt_", 5) == 0) {
        return silt_fail(error, SILT_ERROR_SOLVER, "the %s name '%s' is reserved", kind, name);
    }
    return !taken ||
           silt_fail(error, SILT_ERROR_SOLVER, "the %s name '%s' is already in use", kind, name);
}
