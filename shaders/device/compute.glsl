// How a pass runs on the compute backend.

layout(local_size_x = SILT_GROUP_SIZE) in;

uniform int silt_first;
uniform int silt_count;
uniform ivec4 silt_args;

// The element that the outputs go to. A body may change it, if no two invocations choose the same.
int silt_target;

void silt_run(int i);
void silt_store(int i);

// A body that calls barrier() is run over whole groups, so that this branch is uniform.
void main() {
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    int i = silt_first + int(group * uint(SILT_GROUP_SIZE) + gl_LocalInvocationID.x);
    if (i < SILT_END) {
        silt_target = i;
        silt_run(i);
        silt_store(silt_target);
    }
}
