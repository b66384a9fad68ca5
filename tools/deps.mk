# make deps. What the system does not package is put here, where the build looks last.

UNPACKAGED = build/deps
export PATH := $(PATH):$(abspath $(UNPACKAGED))/python/bin
override CPPFLAGS += $(addprefix -idirafter ,$(UNPACKAGED) $(UNPACKAGED)/cglm/include)

PORT_PACKAGES += make $(if $(filter check-install,$(MAKECMDGOALS)),cmake git)
