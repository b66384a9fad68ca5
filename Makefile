# make deps    install the Debian packages that are missing
# make         build into build/
# make demo    record examples/elastic.yaml into build/demo
# make test    run the tests; needs no GPU and no display
# make install and make uninstall, with PREFIX and DESTDIR
# make dist, make validate, make gallery, make lint, make sanitize, make fuzz,
# make check-install, make clean

BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
LANGUAGE = -std=c17 -D_GNU_SOURCE
VERSION := $(shell sed -n 's/.*define SILT_VERSION "\(.*\)"/\1/p' core/include/silt/base.h)
SOVERSION = 0

PACKAGES = gcc libc6-dev python3-glad libcglm-dev libyaml-dev libstb-dev libdeflate-dev \
	libassimp-dev libglfw3-dev libegl1 libegl-mesa0 libgl1-mesa-dri libglx-mesa0 libgl1 \
	libcriterion-dev glslang-tools xvfb xauth xdotool g++ libimgui-dev pkgconf libopengl-dev \
	ffmpeg python3-meshio parallel locales

# `make deps demo` installs first even under -j: everything else waits for this.
AFTER_DEPS = $(filter deps,$(MAKECMDGOALS))

# Mesh files need Assimp; `make ASSIMP=` leaves it out. It is looked for at first use, which is
# after `deps`.
FIND_ASSIMP = $(shell $(CC) $(CPPFLAGS) -E -include assimp/cimport.h -x c /dev/null >/dev/null 2>&1 \
	&& echo -lassimp)
ASSIMP = $(eval ASSIMP := $(FIND_ASSIMP))$(ASSIMP)

# The viewer's panel needs Dear ImGui and a C++ compiler; `make IMGUI=` leaves it out.
FIND_IMGUI = $(shell $(CXX) $(CPPFLAGS) -E -include imgui/imgui.h -x c++ /dev/null >/dev/null 2>&1 \
	&& echo -limgui -lstb -lstdc++)
IMGUI = $(eval IMGUI := $(FIND_IMGUI))$(IMGUI)
PANEL_FLAGS = -std=c++17 -Wall -Wextra -Wconversion -Wshadow $(PUBLIC) -isystem /usr/include/imgui

# Each layer sees only the headers that it may use.
PUBLIC = -Icore/include
FLAGS_gl = $(PUBLIC) -Ishaders -isystem $(BUILD)/glad/include
FLAGS_core = $(PUBLIC) -I. -isystem $(BUILD)/glad/include
FLAGS_io = $(PUBLIC) -Iio/include $(if $(ASSIMP),-DSILT_HAVE_ASSIMP)
FLAGS_app = $(FLAGS_io) $(if $(IMGUI),-DSILT_HAVE_IMGUI)
FLAGS_tests = $(if $(filter tests/released/%,$1),-isystem tests/released/include -Itests/released,\
	$(FLAGS_app) -Itests/kernels -isystem $(BUILD)/glad/include)
FLAGS_solvers = $(PUBLIC) -I$(dir $1)
FLAGS_plugins = $(FLAGS_solvers)
FLAGS_examples = $(PUBLIC) -Iio/include
flags_for = $(LANGUAGE) $(WARNINGS) $(call FLAGS_$(firstword $(subst /, ,$1)),$1)

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(addsuffix /*.c,$1)))
GLAD = $(BUILD)/glad/src/gl.c $(BUILD)/glad/src/egl.c
SOLVERS = $(patsubst solvers/%,$(BUILD)/lib/silt/%.so,$(wildcard solvers/*))
PLUGINS = $(patsubst plugins/%,$(BUILD)/plugins/%.so,$(wildcard plugins/*))
# The plugins that are of use as they are go on the search path too.
ALTERNATES = $(addprefix $(BUILD)/lib/silt/,boids.so dfsph.so nbody.so)
PUBLIC_HEADERS = $(wildcard core/include/silt/*.h io/include/silt/*.h)
KIT = $(addprefix $(BUILD)/include/silt/,$(notdir $(PUBLIC_HEADERS))) \
	$(BUILD)/lib/pkgconfig/silt.pc $(BUILD)/lib/pkgconfig/silt-io.pc
AS_THIRD_PARTY = PKG_CONFIG_PATH="$(abspath $(BUILD))/lib/pkgconfig" $(MAKE) -B --no-print-directory OUT="$(abspath $(@D))"
BENCH = $(patsubst examples/%,$(BUILD)/share/silt/%,$(wildcard examples/bench/*.yaml))
LIBRARIES = $(BUILD)/lib/libsilt.so $(BUILD)/lib/libsilt-io.so
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^)
LINK_SILT = -L$(BUILD)/lib -lsilt-io -lsilt -lm -Wl,-rpath,'$$ORIGIN/lib:$$ORIGIN/../lib'

.PHONY: all deps demo gallery test validate lint sanitize clean always
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.SECONDARY:

all: $(BUILD)/silt $(SOLVERS) $(PLUGINS) $(ALTERNATES) $(BENCH) $(KIT)

deps:
	@sh tools/install-packages.sh $(PACKAGES)

demo: all
	$(BUILD)/silt record examples/elastic.yaml -o $(BUILD)/demo --force

# The README's pictures: an example of each solver, and which frame of it.
GALLERY = dam_break/38 sand/70 forest/60 sparks/60 elastic/70
gallery: $(addprefix gallery/,$(GALLERY))

gallery/%: all
	$(BUILD)/silt record examples/$(*D).yaml --frames $(*F):$(*F) --size 640x360 --supersample 3 \
		-o $(BUILD)/gallery/$(*D) --force
	install -Dm644 $(BUILD)/gallery/$(*D)/frame_$$(printf %04d $(*F)).png docs/gallery/$(*D).png

clean:
	rm -rf $(BUILD)

# Building

GL_EXTENSIONS = GL_KHR_debug,GL_ARB_robustness,GL_EXT_robustness,GL_EXT_color_buffer_float,$\
	GL_ARB_clip_control,GL_NVX_gpu_memory_info
EGL_EXTENSIONS = EGL_EXT_platform_base,EGL_EXT_device_base,EGL_EXT_platform_device,$\
	EGL_MESA_platform_surfaceless,EGL_KHR_create_context,EGL_EXT_create_context_robustness
RUN_GLAD = glad --quiet --reproducible --out-path $(BUILD)/glad

$(GLAD) &: Makefile | $(AFTER_DEPS)
	@command -v glad >/dev/null || { echo "glad is missing; run 'make deps'" >&2; exit 1; }
	$(RUN_GLAD) --merge --api gl:core=4.3,gles2=3.0 --extensions $(GL_EXTENSIONS) c --mx
	$(RUN_GLAD) --api egl=1.5 --extensions $(EGL_EXTENSIONS) c --loader

$(BUILD)/obj/glad/%.o: $(BUILD)/glad/src/%.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fPIC -fvisibility=hidden -I$(BUILD)/glad/include -c -o $@ $<

# The assembler embeds GLSL files, so the compiler's own dependency lists miss them.
$(call objects_of,gl): $(wildcard shaders/*.glsl)
$(call objects_of,tests): $(wildcard tests/kernels/*.glsl)
$(BUILD)/obj/%.o: %.c $$(wildcard $$(dir $$*)*.glsl) $(GLAD)
	@mkdir -p $(@D)
	$(CC) $(call flags_for,$<) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -MMD -c -o $@ $<

# Changes only when Assimp comes or goes, and then rebuilds what asks about it.
$(BUILD)/obj/io/mesh_file.o $(BUILD)/obj/tests/test_mesh_files.o: $(BUILD)/assimp.txt
$(BUILD)/assimp.txt: always | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo '$(ASSIMP)' | cmp -s - $@ || echo '$(ASSIMP)' > $@

# The same for Dear ImGui. The panel's object is empty without it, so that make need not know of it
# before `deps` has run.
$(BUILD)/obj/app/view_overlay.o $(BUILD)/obj/tests/test_viewer.o: $(BUILD)/imgui.txt
$(BUILD)/imgui.txt: always | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo '$(IMGUI)' | cmp -s - $@ || echo '$(IMGUI)' > $@

$(BUILD)/obj/app/panel.o: app/panel.cpp $(BUILD)/imgui.txt
	@mkdir -p $(@D)
	$(if $(IMGUI),$(CXX) $(PANEL_FLAGS) $(CPPFLAGS) -MMD $<,$(CC) -x c /dev/null) $(CFLAGS) -fPIC -c -o $@

$(LIBRARIES): %: %.$(SOVERSION)
	ln -sf $(<F) $@

$(BUILD)/lib/libsilt.so.$(SOVERSION): $(call objects_of,core gl) $(BUILD)/obj/glad/gl.o $(BUILD)/obj/glad/egl.o
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(@F) -lm

$(BUILD)/lib/libsilt-io.so.$(SOVERSION): $(call objects_of,io) $(BUILD)/lib/libsilt.so
	$(LINK) -shared -Wl,-soname,$(@F) -L$(BUILD)/lib -lsilt -lyaml -ldeflate $(ASSIMP) -lm -pthread \
		-Wl,-rpath,'$$ORIGIN'

$(BUILD)/silt: $(call objects_of,app) $(BUILD)/obj/app/panel.o $(LIBRARIES)
	$(LINK) $(LINK_SILT) $(IMGUI) -lglfw

$(SOLVERS): $(BUILD)/lib/silt/%.so: $$(call objects_of,solvers/$$*)
	@mkdir -p $(@D)
	$(LINK) -shared -lm

$(BUILD)/plugins/%.so: $$(wildcard plugins/$$*/*.c plugins/$$*/*.glsl) $(KIT) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	+$(AS_THIRD_PARTY) -C plugins/$*

$(ALTERNATES): $(BUILD)/lib/silt/%: $(BUILD)/plugins/%
	@mkdir -p $(@D)
	ln -sf ../../plugins/$* $@

$(BUILD)/embed/window: $(wildcard examples/embed/*.c) $(KIT) $(LIBRARIES)
	@mkdir -p $(@D)
	+$(AS_THIRD_PARTY) -C examples/embed

$(BUILD)/share/silt/%: examples/%
	@mkdir -p $(@D)
	cp $< $@

# Checking

TESTS = $(BUILD)/tests/run
SHADERS = $(BUILD)/tests/shaders

$(TESTS): $(call objects_of,tests) $(BUILD)/obj/tests/fuzz/readers.o $(LIBRARIES) \
		| $(BUILD)/embed/window $(BUILD)/tests/program $(BUILD)/tests/kept.so
	@mkdir -p $(@D)
	$(LINK) $(LINK_SILT) -lcriterion -lstb

# These two see only the released headers.
$(BUILD)/tests/program: $(BUILD)/obj/tests/released/program.o $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) $(LINK_SILT)

$(BUILD)/tests/kept.so: $(BUILD)/obj/tests/released/plugin.o
	@mkdir -p $(@D)
	$(LINK) -shared -lm

# The tests save every shader that they compile, for a second opinion from glslang.
test: all $(TESTS)
	@rm -rf $(SHADERS) $(BUILD)/tests/scratch && mkdir -p $(SHADERS)
	$(TESTS) $(TEST_FLAGS)
	@find $(SHADERS) -type f | sort > $(SHADERS).txt
	@xargs -r glslangValidator < $(SHADERS).txt > $(SHADERS).log || { grep -B1 ERROR $(SHADERS).log; exit 1; }
	@echo "glslangValidator accepts all $$(wc -l < $(SHADERS).txt) assembled shaders."

validate: all $(TESTS)
	SILT_VALIDATE=1 $(TESTS) --filter '@(physics|leaks|faults)/!(*_es30)' $(TEST_FLAGS)
	python3 tools/plot.py $(BUILD)/plots docs/plots

SANITIZERS = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
sanitize:
	ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=print_stacktrace=1 \
	SILT_TEST_CACHES="$(abspath $(BUILD))/tests/cache" \
	$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)' test

SOURCES = $(wildcard $(addsuffix /*.c,core gl io app tests tests/fuzz tests/released solvers/* plugins/* examples/embed))
HEADERS = $(wildcard $(addsuffix /*.h,core gl io app tests tests/fuzz solvers/* plugins/*)) $(PUBLIC_HEADERS)
lint: $(addprefix lint/,$(SOURCES) app/panel.cpp)
	clang-format --dry-run --Werror $(SOURCES) $(HEADERS)

lint/%.c: $(GLAD)
	@echo lint $*.c
	@$(CC) $(call flags_for,$*.c) -Werror -O2 -S -o /dev/null $*.c
	@clang-tidy --quiet $*.c -- $(call flags_for,$*.c) 2>/dev/null

lint/%.cpp:
	@echo lint $*.cpp
	@clang-format --dry-run --Werror $*.cpp
	@$(CXX) $(PANEL_FLAGS) -Werror -O2 -S -o /dev/null $*.cpp
	@clang-tidy --quiet $*.cpp -- $(PANEL_FLAGS) 2>/dev/null

include tools/install.mk tools/fuzz.mk
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
