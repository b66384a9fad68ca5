// `silt solvers`, `silt schema` and `silt info`.
#include "commands.h"

#include "base/text.h"
#include "setup.h"

static void print_param(const silt_param *param) {
    char value[96] = "";
    char range[96];
    const double *v = param->value;
    snprintf(range, sizeof range, "%g to %g", param->min, param->max);
    if (param->type == SILT_BOOL) {
        snprintf(value, sizeof value, "%s", v[0] != 0 ? "true" : "false");
        snprintf(range, sizeof range, "true false");
    } else if (param->type == SILT_CHOICE) {
        silt_param_choice(param, (size_t)v[0], value);
    } else if (param->type == SILT_VECTOR) {
        snprintf(value, sizeof value, "[%g, %g, %g]", v[0], v[1], v[2]);
    } else {
        snprintf(value, sizeof value, "%g", v[0]);
    }
    printf("  %-16s %-8s %-15s %-7s %s\n", param->name, value,
           param->type == SILT_CHOICE ? param->choices : range, param->unit ? param->unit : "",
           param->help ? param->help : "");
}

static void print_solver(const silt_solver *solver) {
    printf("%s: %s\n%s\n\n  %-16s %-8s %-15s %s\n", silt_solver_name(solver),
           silt_solver_summary(solver), silt_solver_path(solver), "PARAMETER", "DEFAULT", "RANGE",
           "UNIT");
    const silt_param *param = NULL;
    for (size_t i = 0; (param = silt_solver_param(solver, i)); i++) {
        if (!(param->flags & SILT_PARAM_SOURCE)) {
            print_param(param);
        }
    }
    const silt_generator *generator = NULL;
    for (size_t g = 0; (generator = silt_solver_generator(solver, g)); g++) {
        printf("\n  KEY OF THE SOURCE generate: %s\n", generator->name);
        for (size_t i = 0; (param = silt_solver_param(solver, i)); i++) {
            if ((param->flags & SILT_PARAM_SOURCE) &&
                (!generator->keys || is_listed(generator->keys, param->name))) {
                print_param(param);
            }
        }
    }

    static const char *const types[] = {
        [SILT_FLOAT] = "float", [SILT_VECTOR] = "vector", [SILT_INT] = "int", [SILT_UINT] = "uint"};
    printf("\n  %-16s %-8s %s\n", "FIELD", "TYPE", "UNIT");
    const silt_field *field = NULL;
    for (size_t i = 0; (field = silt_solver_field(solver, i)); i++) {
        printf("  %-16s %-8s %-7s %s\n", field->name, types[field->type],
               field->unit ? field->unit : "", field->help ? field->help : "");
    }

    static const char *const reductions[] = {
        [SILT_SUM] = "sum", [SILT_MEAN] = "mean", [SILT_MIN] = "minimum", [SILT_MAX] = "maximum"};
    const silt_figure *figure = NULL;
    for (size_t i = 0; (figure = silt_solver_figure(solver, i)); i++) {
        printf("%s  %-16s the %s of %s\n", i ? "" : "\n  FIGURE IN --stats\n", figure->name,
               reductions[figure->reduction], figure->field);
    }
}

// One broken plugin does not hide the others.
static void list_solvers(silt_registry *registry) {
    const char *name = NULL;
    for (size_t i = 0; (name = silt_registry_name(registry, i)); i++) {
        silt_error error;
        const silt_solver *solver = silt_registry_find(registry, name, &error);
        if (solver) {
            printf("%-12s %s\n", name, silt_solver_summary(solver));
        } else {
            fprintf(stderr, "silt: warning: %s\n", error.message);
        }
    }
}

int command_solvers(const options *given) {
    silt_error error;
    silt_registry *registry = open_registry(given, &error);
    const char *name = given->operand;
    bool found = registry != NULL;
    if (found && name) {
        const silt_solver *solver = find_solver(registry, name, &error);
        found = solver != NULL;
        if (found) {
            print_solver(solver);
        }
    } else if (found) {
        list_solvers(registry);
    }
    silt_registry_destroy(registry);
    return found ? 0 : report_setup_failure(&error);
}

int command_schema(const options *given) {
    silt_error error;
    silt_registry *registry = open_registry(given, &error);
    char *schema = registry ? silt_scene_schema(registry, print_warning, NULL, &error) : NULL;
    int status = schema ? 0 : report_setup_failure(&error);
    if (schema) {
        puts(schema);
    }
    silt_free(schema);
    silt_registry_destroy(registry);
    return status;
}

static void print_device(const silt_device_info *info) {
    printf("%s%s\n", info->renderer, info->software ? ", in software" : "");
    printf("  vendor          %s\n", info->vendor);
    printf("  version         %s\n", info->version);
    printf("  backend         %s, because %s\n", info->backend_name, info->reason);
    printf("  particles       %u in a group\n", info->max_particles);
    if (info->memory) {
        printf("  memory          %llu MiB\n", (unsigned long long)(info->memory >> 20));
    }
    printf("  texture size    %d\n", info->texture_size);
    printf("  draw buffers    %d\n", info->draw_buffers);
    if (info->storage_blocks) {
        printf("  storage blocks  %d\n", info->storage_blocks);
    }
    printf("  point size      %g\n", info->point_size);
}

int command_info(const options *given) {
    silt_device_desc desc = device_desc_for(given);
    silt_error error;
    puts("silt " SILT_VERSION);
    int chosen = -1;
    for (int index = 0; index < silt_device_count(); index++) {
        desc.index = index;
        silt_device *device = silt_device_create(&desc, &error);
        bool wanted = given->device < 0 ? chosen < 0 : given->device == index;
        chosen = device && wanted ? index : chosen;
        printf("\ndevice %d%s: ", index, chosen == index ? " (chosen)" : "");
        if (device) {
            print_device(silt_device_get_info(device));
        } else {
            printf("not usable: %s\n", error.message);
        }
        silt_device_destroy(device);
    }
    // With none chosen, the error is the one that any other command would give.
    desc.index = given->device;
    silt_device *device = chosen < 0 ? silt_device_create(&desc, &error) : NULL;
    silt_device_destroy(device);
    fflush(stdout);
    return chosen < 0 && !device ? report_setup_failure(&error) : 0;
}
