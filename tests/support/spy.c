#include "spy.h"

#include <dlfcn.h>

static const spy *posted;
static size_t posted_count;
static silt_device *owner; // of the context

silt_gl_proc real_gl(const char *name) {
    static silt_gl_loader *load;
    if (!load) {
        *(void **)&load = dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglGetProcAddress");
    }
    return load(name);
}

static silt_gl_proc load_with_spies(const char *name) {
    for (size_t i = 0; i < posted_count; i++) {
        if (strcmp(name, posted[i].name) == 0) {
            return posted[i].function;
        }
    }
    return real_gl(name);
}

void borrow(const spy *spies, size_t count) {
    posted = spies;
    posted_count = count;
    owner = test_device();
    silt_device_desc desc = test_device_desc(fx.target);
    desc.loader = load_with_spies;
    fx.device = silt_device_create(&desc, &fx.error);
    OK(fx.device);
}

void give_back(void) {
    silt_world_destroy(fx.world);
    REQUIRE(silt_device_get_info(fx.device)->bytes_in_use == 0);
    silt_device_destroy(fx.device);
    fx.world = NULL;
    fx.device = owner;
}
