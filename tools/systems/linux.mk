# How to build for Linux. The other systems' files define the same names.

SYSTEM_FILES = base/os/posix/% base/os/linux/% gl/device/headless_egl.c
CONTEXT_LOADER = $(BUILD)/obj/glad/egl.o

shared_library = lib$1.so.$(SOVERSION)
link_name = lib$1.so
AS_LIBRARY = -shared -Wl,-soname,$(@F)
# Has a program or library look for others in these folders, which are relative to its own.
search_in = -Wl,-rpath,'$(subst $() ,:,$(patsubst %/.,%,$(addprefix $$ORIGIN/,$1)))'
LINK_SYSTEM = -lm
THREADS = -pthread
LINK_GLFW = -lglfw
LINK_WHOLE = $(LD) -r -o $@ $^ && objcopy --localize-hidden $@
