# How to build for macOS, on a Mac or, through tools/macos.mk, from Linux.

SYSTEM_FILES = base/os/posix/% base/os/macos/% gl/device/headless_cgl.c

shared_library = lib$1.$(SOVERSION).dylib
link_name = lib$1.dylib
# The room in the header lets a packager change the install names.
AS_LIBRARY = -dynamiclib -install_name @rpath/$(@F) -current_version $(VERSION) -Wl,-headerpad_max_install_names
search_in = $(foreach folder,$(patsubst %/.,%,$(addprefix @loader_path/,$1)),-Wl,-rpath,$(folder))
LINK_SYSTEM = -lm -liconv
LINK_GLFW = -lglfw
# Apple's linker makes hidden symbols local by itself.
LINK_WHOLE = $(LD) -r -o $@ $^

# On Apple silicon the compiler does not look where Homebrew installs.
HOMEBREW := $(if $(filter Darwin,$(shell uname -s)),$(shell brew --prefix 2>/dev/null))
override CPPFLAGS += $(HOMEBREW:%=-isystem %/include)
override LDFLAGS += $(HOMEBREW:%=-L%/lib)
