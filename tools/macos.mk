# make check-macos: compiles and links for arm64 Macs with Zig's compiler, and runs the code that makes
# a context against a stand-in for CGL. See docs/macos.md.

MACOS = $(BUILD)/macos
MACOS_OTHERS = $(MACOS)/others
ZIG ?= $(BUILD)/zig/bin/zig
MACOS_CC = $(ZIG) cc -target aarch64-macos.14.0
PORT_PACKAGES += $(if $(filter check-macos,$(MAKECMDGOALS)),llvm)

.PHONY: check-macos lint-macos cross-macos macos-binaries

# Debian 12 has no Zig.
$(BUILD)/zig/bin/zig:
	@command -v micromamba >/dev/null || { echo "Install micromamba, or set ZIG to a Zig 0.13 of your own." >&2; exit 1; }
	micromamba create -q -y -p $(abspath $(BUILD))/zig -c conda-forge zig=0.13.0

# These are headers alone, but the system's others must stay out of sight.
MACOS_HEADERS = $(addprefix $(MACOS_OTHERS)/include/,stb cglm assimp GLFW yaml.h libdeflate.h)
$(MACOS_HEADERS): | $(AFTER_DEPS)
	@mkdir -p $(@D)
	ln -s /usr/include/$(@F) $@

# To link against a library takes only the names that it exports, which are those that it has on Linux.
MACOS_STUBS = $(patsubst %,$(MACOS_OTHERS)/lib%.tbd,yaml deflate assimp OpenEXRCore OpenEXR glfw iconv)
$(MACOS_STUBS): $(MACOS_OTHERS)/lib%.tbd: tools/text-stub.sh | $(AFTER_DEPS)
	@mkdir -p $(@D)
	sh $< $* $$($(CC) -print-file-name=$(if $(filter iconv,$*),libc.so.6,lib$*.so)) > $@

cross-macos: $(filter $(BUILD)/%,$(ZIG)) $(MACOS_HEADERS) $(MACOS_STUBS)
	+ZIG_GLOBAL_CACHE_DIR=$(abspath $(MACOS))/cache $(MAKE) --no-print-directory SYSTEM=macos BUILD=$(MACOS) \
		HOST_CC='$(CC)' CC='$(MACOS_CC)' AR='$(ZIG) ar' CFLAGS='-O1 -g0 -Werror' ASSIMP=-lassimp IMGUI= \
		CPPFLAGS='-isystem $(MACOS_OTHERS)/include' LDFLAGS=-L$(MACOS_OTHERS) DIRECT_PLUGINS='$$(ALTERNATES)' macos-binaries

macos-binaries: $(COMMAND) $(SOLVERS) $(ALTERNATES)

# Linux's libsilt, but for its contexts.
PRETEND_MAC = $(BUILD)/tests/pretend_mac
$(PRETEND_MAC)/$(call shared_library,silt): gl/device/headless_cgl.c $(filter-out %/headless_egl.o,$(ENGINE))
	@mkdir -p $(@D)
	$(CC) $(call flags_for,$<) $(CFLAGS) -fPIC -DOPENGL_FRAMEWORK='"libfake_cgl.so"' -o $@ $^ $(AS_LIBRARY) $(LINK_SYSTEM)

$(PRETEND_MAC)/libfake_cgl.so: $(call objects_of,tests/macos) $(BUILD)/obj/gl/device/headless_egl.o $(CONTEXT_LOADER)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,--no-as-needed -lOpenGL

check-macos: cross-macos all $(PRETEND_MAC)/$(call shared_library,silt) $(PRETEND_MAC)/libfake_cgl.so
	bash tests/macos/check.sh $(BUILD)

lint-macos: $(addprefix lint-macos/,$(wildcard base/os/macos/*.c) gl/device/headless_cgl.c)
lint-macos/%.c: $(filter $(BUILD)/%,$(ZIG))
	clang-tidy --quiet $*.c -- --target=arm64-apple-macos14 $(LANGUAGE) $(FLAGS_base) \
		-isystem "$$($(ZIG) env | sed -n 's/.*"lib_dir": "\(.*\)".*/\1/p')/libc/include/any-macos-any" 2>/dev/null
