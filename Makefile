# make deps    install the packages that are missing
# make         build into build/
# make demo    record examples/elastic.yaml into build/demo
# make test    run the tests; needs no GPU and no display
# make install and make uninstall, with PREFIX and DESTDIR
# make web     build the site into build/web, and the npm package into build/dist
# make windows cross-build a zip for Windows into build/dist
# make python  build a wheel into build/dist
# make static  build static libraries, and the solvers as one
# make dist, make validate, make gallery, make lint, make sanitize, make fuzz,
# make test-web, make test-windows, make check-macos, make test-farm, make validate-slurm,
# make validate-usd, make test-python, make check-install, make clean

# Apple's make is from 2006. It can install a newer one.
ifeq ($(filter grouped-target,$(.FEATURES)),)
ifneq ($(MAKECMDGOALS),deps)
$(error silt needs GNU Make 4.3 or later. On macOS, run `make deps` alone, and then use `gmake`)
endif
endif

# What to build for: the name of a file in tools/systems.
SYSTEM := $(if $(filter Darwin,$(shell uname -s)),macos,linux)
BUILD ?= build
HOST_CC = $(CC) $(CFLAGS) $(LDFLAGS)
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
LANGUAGE = -std=c17 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
VERSION := $(shell sed -n 's/.*define SILT_VERSION "\(.*\)"/\1/p' include/silt/base.h)
SOVERSION = 0

PACKAGES = gcc libc6-dev python3-glad libcglm-dev libyaml-dev libstb-dev libdeflate-dev \
	libassimp-dev libglfw3-dev libegl1 libegl-mesa0 libgl1-mesa-dri libglx-mesa0 libgl1 \
	libcriterion-dev glslang-tools xvfb xauth xdotool g++ libimgui-dev pkgconf libopengl-dev \
	libopenexr-dev openexr libtinyexr-dev ffmpeg python3-meshio python3-jsonschema python3-yaml parallel locales
SLURM_PACKAGES = slurm-wlm munge iproute2

# `make deps demo` installs first even under -j: everything else waits for this.
AFTER_DEPS = $(filter deps,$(MAKECMDGOALS))

# `make test` uses every core unasked. Beside another goal, such as `clean`, the order may matter.
CORES := $(shell getconf _NPROCESSORS_ONLN)
ifeq ($(MAKELEVEL) $(filter-out deps,$(MAKECMDGOALS)),0 test)
MAKEFLAGS += -j$(CORES)
endif

# Mesh files need Assimp; `make ASSIMP=` leaves it out. It is looked for at first use, which is
# after `deps`.
FIND_ASSIMP = $(shell $(CC) $(CPPFLAGS) -E -include assimp/cimport.h -x c /dev/null >/dev/null 2>&1 \
	&& echo -lassimp)
ASSIMP = $(eval ASSIMP := $(FIND_ASSIMP))$(ASSIMP)

# Likewise EXR files need OpenEXR, whose C library came with version 3.1.
FIND_OPENEXR = $(shell pkg-config --atleast-version=3.1 OpenEXR 2>/dev/null && echo -lOpenEXRCore -lOpenEXR)
OPENEXR = $(eval OPENEXR := $(FIND_OPENEXR))$(OPENEXR)
FIND_OPENEXR_HEADERS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I OpenEXR))
OPENEXR_HEADERS = $(eval OPENEXR_HEADERS := $(FIND_OPENEXR_HEADERS))$(OPENEXR_HEADERS)

# The viewer's panel needs Dear ImGui and a C++ compiler; `make IMGUI=` leaves it out.
FIND_IMGUI = $(shell $(CXX) $(CPPFLAGS) -E -include imgui/imgui.h -x c++ /dev/null >/dev/null 2>&1 \
	&& echo -limgui -lstb -lstdc++)
IMGUI = $(eval IMGUI := $(FIND_IMGUI))$(IMGUI)
IMGUI_HEADERS = /usr/include/imgui
PANEL_FLAGS = -std=c++17 -Wall -Wextra -Wconversion -Wshadow $(PUBLIC) -isystem $(IMGUI_HEADERS)

# Includes name their folder from the root. tools/check-layers.sh holds them to the layers.
PUBLIC = -Iinclude
INTERNAL = $(PUBLIC) -I. -I$(BUILD)/glsl -isystem $(BUILD)/glad/include
OWN_GLSL = -I$(BUILD)/glsl/$(dir $1)
FLAGS_base = $(PUBLIC) -I.
FLAGS_gl = $(INTERNAL)
FLAGS_engine = $(INTERNAL)
FLAGS_core = $(INTERNAL)
FLAGS_io = $(FLAGS_base) $(if $(ASSIMP),-DSILT_HAVE_ASSIMP) $(if $(OPENEXR),-DSILT_HAVE_OPENEXR $(OPENEXR_HEADERS))
FLAGS_app = $(FLAGS_io) $(if $(IMGUI),-DSILT_HAVE_IMGUI)
FLAGS_tests = $(if $(filter tests/released/%,$1),-isystem tests/released/include -Itests/released,\
	$(FLAGS_app) $(OWN_GLSL) -isystem $(BUILD)/glad/include)
FLAGS_solvers = $(PUBLIC) $(OWN_GLSL) $(foreach shared,liquid coupling,-Iplugins/$(shared) -I$(BUILD)/glsl/plugins/$(shared))
FLAGS_plugins = $(FLAGS_solvers)
FLAGS_examples = $(PUBLIC)
flags_for = $(LANGUAGE) $(WARNINGS) $(call FLAGS_$(firstword $(subst /, ,$1)),$1)

files_of = $(sort $(wildcard $(foreach depth,/* /*/* /os/*/*,$(addsuffix $(depth).$2,$1))))
# Files that are for some systems only, and the ones among them that this system leaves out.
PER_SYSTEM = $(wildcard base/os/*/*.c gl/device/headless_*.c)
FOREIGN = $(filter-out $(SYSTEM_FILES),$(PER_SYSTEM))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(FOREIGN),$(call files_of,$1,c)))
COMMAND = $(BUILD)/silt
LIBRARY_FOLDER = $(BUILD)/lib
SOLVER_FILE = $(BUILD)/lib/silt/%.so
EMBED = $(BUILD)/bin/silt-embed
EMBEDDED = $(patsubst %,$(BUILD)/glsl/%.h,$(call files_of,shaders solvers plugins tests,glsl))
BASE = $(BUILD)/obj/base.a
ENGINE = $(call objects_of,core engine gl) $(BUILD)/obj/glad/gl.o $(CONTEXT_LOADER) $(BASE)
GLAD = $(BUILD)/glad/src/gl.c $(BUILD)/glad/src/egl.c
SOLVERS = $(patsubst solvers/%,$(SOLVER_FILE),$(wildcard solvers/*))
PLUGINS = $(patsubst plugins/%/Makefile,$(BUILD)/plugins/%.so,$(wildcard plugins/*/Makefile))
# The plugins that are of use as they are go on the search path too.
ALTERNATES = $(patsubst %,$(SOLVER_FILE),boids cloth dfsph flip foam mpm nbody soft)
PUBLIC_HEADERS = $(wildcard include/silt/*.h)
KIT = $(addprefix $(BUILD)/,$(PUBLIC_HEADERS)) $(EMBED) $(BUILD)/bin/silt-wasm \
	$(BUILD)/lib/pkgconfig/silt.pc $(BUILD)/lib/pkgconfig/silt-io.pc
AS_THIRD_PARTY = PKG_CONFIG_PATH="$(abspath $(BUILD))/lib/pkgconfig" $(MAKE) -B --no-print-directory OUT="$(abspath $(@D))"
BENCH = $(patsubst examples/%,$(BUILD)/share/silt/%,$(wildcard examples/bench/*.yaml))
SCHEMA = $(BUILD)/share/silt/scene.schema.json
# Programs load the first two, and are linked against the others.
SHARED_LIBRARIES = $(foreach name,silt silt-io,$(LIBRARY_FOLDER)/$(call shared_library,$(name)))
LIBRARIES = $(foreach name,silt silt-io,$(BUILD)/lib/$(call link_name,$(name)))
MAKE_LINK_NAME = ln -sf $(<F) $@
STATIC = $(addprefix $(BUILD)/lib/libsilt,-solvers.a -io.a .a)
COMPILE = $(CC) $(call flags_for,$<) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -MMD -MP -c -o $@ $<
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o %.a,$^)
LINK_IO = -lyaml -ldeflate $(OPENEXR) $(ASSIMP) $(LINK_SYSTEM) $(THREADS)
LINK_SILT = -L$(BUILD)/lib -lsilt-io -lsilt $(LINK_SYSTEM) $(call search_in,lib ../lib)

.PHONY: all static deps demo gallery test test-suites test-farm test-host validate validate-slurm validate-usd lint layers sanitize clean always
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.SECONDARY:
.DEFAULT_GOAL := all

include tools/systems/$(SYSTEM).mk

all: $(COMMAND) $(SOLVERS) $(PLUGINS) $(ALTERNATES) $(BENCH) $(SCHEMA) $(KIT)

static: $(STATIC)

deps:
	@sh tools/install-packages.sh $(PACKAGES) $(PORT_PACKAGES) \
		$(if $(filter validate validate-slurm,$(MAKECMDGOALS)),$(SLURM_PACKAGES)) \
		$(if $(filter web test-web lint-web,$(MAKECMDGOALS)),$(WEB_PACKAGES))

demo: all
	$(BUILD)/silt record examples/elastic.yaml -o $(BUILD)/demo --force

# The README's pictures: an example, and which frames of it. Several frames make an animation.
GALLERY = white_water/6-65 drink/50 breaker/41 snowball/26 sand/70 flag/90 forest/60 smoke/90 sparks/60
gallery: $(addprefix gallery/,$(GALLERY))

gallery/%: all
	rm -rf $(BUILD)/gallery/$(*D)
	$(BUILD)/silt record examples/$(*D).yaml -o $(BUILD)/gallery/$(*D) --size 1280x720 \
		--frames $(firstword $(subst -, ,$(*F))):$(lastword $(subst -, ,$(*F)))
	ffmpeg -v error -y -framerate 30 -pattern_type glob -i '$(BUILD)/gallery/$(*D)/*.png' \
		-vf scale=$(if $(findstring -,$(*F)),640,480):-1:flags=area -quality $(if $(findstring -,$(*F)),50,80) -loop 0 docs/gallery/$(*D).webp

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

$(EMBED): tools/embed.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(HOST_CC) -o $@ $<

$(BUILD)/bin/silt-wasm: tools/silt-wasm.sh
	@mkdir -p $(@D)
	install $< $@

$(BUILD)/glsl/%.h: % $(EMBED)
	@mkdir -p $(@D)
	@$(EMBED) $< $@

$(BUILD)/obj/%.o: %.c $(GLAD) | $(EMBEDDED)
	@mkdir -p $(@D)
	$(COMPILE)

# Linked statically, each solver's descriptor needs a name of its own.
$(BUILD)/obj/static/%.o: %.c | $(EMBEDDED)
	@mkdir -p $(@D)
	$(COMPILE) -Dsilt_plugin=silt_plugin_$(notdir $(*D))

# Changes only when an optional library comes or goes, and then rebuilds what asks about them.
$(call objects_of,io/mesh io/image app/viewer tests/io tests/app): $(BUILD)/optional.txt
$(BUILD)/optional.txt: always | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo '$(ASSIMP) $(OPENEXR) $(IMGUI)' | cmp -s - $@ || echo '$(ASSIMP) $(OPENEXR) $(IMGUI)' > $@

# The panel's object is empty without Dear ImGui, so that make need not know of it before `deps` has run.
$(BUILD)/obj/app/viewer/panel.o: app/viewer/panel.cpp $(BUILD)/optional.txt
	@mkdir -p $(@D)
	$(if $(IMGUI),$(CXX) $(PANEL_FLAGS) $(CPPFLAGS) -MMD -MP $<,$(CC) -x c /dev/null) $(CFLAGS) -fPIC -c -o $@

$(LIBRARIES): $(BUILD)/lib/$(call link_name,%): $(LIBRARY_FOLDER)/$(call shared_library,%)
	$(MAKE_LINK_NAME)

$(BASE): $(call objects_of,base)
	rm -f $@ && $(AR) rcs $@ $^

$(firstword $(SHARED_LIBRARIES)): $(ENGINE)
	@mkdir -p $(@D) $(BUILD)/lib
	$(LINK) $(AS_LIBRARY) $(LINK_SYSTEM)

$(lastword $(SHARED_LIBRARIES)): $(call objects_of,io) $(BASE) $(firstword $(LIBRARIES))
	$(LINK) $(AS_LIBRARY) -L$(BUILD)/lib -lsilt $(LINK_IO) $(call search_in,.)

# A static library's members are whole, and show only public symbols, so no name of a program's can
# clash with one inside silt.
$(BUILD)/obj/whole/silt.o: $(ENGINE)
$(BUILD)/obj/whole/silt-io.o: $(call objects_of,io) $(BASE)
$(BUILD)/obj/whole/%.o: $$(patsubst $(BUILD)/obj/$$(PERCENT),$(BUILD)/obj/static/$$(PERCENT),\
		$$(call objects_of,solvers/$$* plugins/$$*))
	@mkdir -p $(@D)
	$(LINK_WHOLE)
PERCENT = %

$(BUILD)/lib/libsilt.a $(BUILD)/lib/libsilt-io.a: $(BUILD)/lib/lib%.a: $(BUILD)/obj/whole/%.o
$(BUILD)/lib/libsilt-solvers.a: $(patsubst $(SOLVER_FILE),$(BUILD)/obj/whole/%.o,$(SOLVERS) $(ALTERNATES))
$(STATIC):
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

$(COMMAND): $(call objects_of,app) $(BUILD)/obj/app/viewer/panel.o $(BASE) $(LIBRARIES)
	$(LINK) $(LINK_SILT) $(IMGUI) $(LINK_GLFW)

$(SOLVERS) $(DIRECT_PLUGINS): $(SOLVER_FILE): $$(call objects_of,solvers/$$* plugins/$$*)
	@mkdir -p $(@D)
	$(LINK) -shared -lm

$(BUILD)/plugins/%.so: $$(wildcard plugins/$$*/*.[ch] plugins/$$*/*.glsl) $(KIT) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	+$(AS_THIRD_PARTY) -C plugins/$*

$(BUILD)/plugins/dfsph.so: $(wildcard plugins/liquid/*)
$(BUILD)/plugins/cloth.so $(BUILD)/plugins/soft.so: $(wildcard plugins/coupling/*)

$(filter-out $(DIRECT_PLUGINS),$(ALTERNATES)): $(SOLVER_FILE): $(BUILD)/plugins/%.so
	@mkdir -p $(@D)
	ln -sf ../../plugins/$(@F) $@

$(BUILD)/embed/window: $(wildcard examples/embed/*.c) $(KIT) $(LIBRARIES)
	@mkdir -p $(@D)
	+$(AS_THIRD_PARTY) -C examples/embed

$(BUILD)/share/silt/%: examples/%
	@mkdir -p $(@D)
	cp $< $@

$(SCHEMA): $(COMMAND) $(SOLVERS) $(ALTERNATES)
	@mkdir -p $(@D)
	SILT_PLUGIN_PATH= $(COMMAND) schema > $@

# Checking

TESTS = $(BUILD)/tests/run
SHADERS = $(BUILD)/tests/shaders

$(TESTS): $(call objects_of,$(addprefix tests/,support gl engine core io app solvers)) \
		$(BUILD)/obj/tests/fuzz/readers.o $(BASE) $(LIBRARIES) \
		| $(BUILD)/embed/window $(addprefix $(BUILD)/tests/,program kept.so linked slow_threads.so old_egl/libEGL.so.1) \
		$(patsubst %,$(BUILD)/tests/0.2.0/%.so,foam mpm soft)
	@mkdir -p $(@D)
	$(LINK) $(LINK_SILT) -lcriterion -lstb -ltinyexr

$(BUILD)/tests/linked: $(call objects_of,tests/static) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $(LINK_IO)

$(BUILD)/tests/old_egl/libEGL.so.1: $(call objects_of,tests/old_egl)
$(BUILD)/tests/slow_threads.so: $(call objects_of,tests/slow_threads)
$(BUILD)/tests/old_egl/libEGL.so.1 $(BUILD)/tests/slow_threads.so:
	@mkdir -p $(@D)
	$(LINK) -shared

# These two see only the released headers.
$(BUILD)/tests/program: $(BUILD)/obj/tests/released/program.o $(LIBRARIES)
	@mkdir -p $(@D)
	$(LINK) $(LINK_SILT)

$(BUILD)/tests/kept.so: $(BUILD)/obj/tests/released/plugin.o
	@mkdir -p $(@D)
	$(LINK) -shared -lm

# And so do the plugins of 0.2.0.
KEPT = tests/released/0.2.0
$(BUILD)/tests/0.2.0/%.so: $$(wildcard $(KEPT)/plugins/$$*/*.c) $(patsubst %,$(BUILD)/glsl/%.h,$(wildcard $(KEPT)/plugins/*/*.glsl))
	@mkdir -p $(@D)
	$(CC) -std=c17 -D_GNU_SOURCE -fPIC -shared -isystem $(KEPT)/include -o $@ $(filter %.c,$^) -lm \
		$(foreach part,$* coupling,-I$(KEPT)/plugins/$(part) -I$(BUILD)/glsl/$(KEPT)/plugins/$(part))

test: test-suites $(if $(findstring --filter,$(TEST_FLAGS)),,test-farm)

# Some tests mostly wait, so one more runs than there are cores. They save every shader that they
# compile, for a second opinion from glslang.
test-suites: all $(TESTS)
	@rm -rf $(SHADERS) $(BUILD)/tests/scratch && mkdir -p $(SHADERS)
	$(TESTS) --jobs $$(($(CORES) + 1)) $(TEST_FLAGS)
	@find $(SHADERS) -type f | sort > $(SHADERS).txt
	@xargs -r -n 600 -P $(CORES) sh -c 'glslangValidator "$$@" > "$$1.log"' - < $(SHADERS).txt \
		|| { grep -h -B1 ERROR $(SHADERS)/*.log; exit 1; }
	@echo "glslangValidator accepts all $$(wc -l < $(SHADERS).txt) assembled shaders."

test-farm: all
	bash tests/farm/parallel.sh $(BUILD)

# The suites that have long forms, or runs that `make test` skips.
VALIDATED = animation|command|deforming|exr_frames|face_contact|faults|immersion|lattice|leaks|liquid_pictures|optics|periods|$\
	passes|physics|pouring|released|reload|reshaping|resume|schema|spawning|stopping|styles|timeline

# OpenUSD and Slurm come last, so that a machine that cannot run them still gets the rest.
validate: all $(TESTS)
	SILT_VALIDATE=1 $(TESTS) --filter '@($(VALIDATED))/!(*_es30)' $(TEST_FLAGS)
	python3 tools/plot.py $(BUILD)/plots docs/plots
	$(if $(findstring --filter,$(TEST_FLAGS)),,$(MAKE) validate-usd)
	$(if $(findstring --filter,$(TEST_FLAGS)),,$(VALIDATE_SLURM))

# The folder of OpenUSD's tools, and of a python3 that has its module. Debian has no OpenUSD, so
# unless there is one already, it comes from conda-forge.
OPENUSD ?= $(dir $(or $(shell command -v usdchecker),$(BUILD)/openusd/bin/usdchecker))

$(BUILD)/openusd/bin/usdchecker:
	@command -v micromamba >/dev/null || { echo "Install OpenUSD, or micromamba to fetch it with." >&2; exit 1; }
	micromamba create -qy -p $(abspath $(BUILD))/openusd -c conda-forge openusd=25.11

validate-usd: all $$(filter $(BUILD)/%,$$(OPENUSD)usdchecker)
	PATH="$(abspath $(OPENUSD)):$$PATH" python3 -B tests/io/check_usd.py $(COMMAND)

VALIDATE_SLURM = bash tests/farm/slurm.sh $(BUILD)
validate-slurm: all
	$(VALIDATE_SLURM)

SANITIZERS = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# Sanitizers see only the host's code. Of physics that leaves the rigid bodies, the queries and a
# short test of each solver; nbody's is in `faults`. ES differs on the host only in the device.
SANITIZED_PHYSICS = bodies_come_to_rest|a_ball_rolls|two_balls_meet|a_particle_pushes|$\
	mesh_queries|polygon_queries|thousands_of_colliders|two_bodies_match|overlapping_grains|$\
	a_column_collapses|dfsph_is_hydrostatic|a_link_swings|vfx_pairs|boids_order
SANITIZED = @(!(physics)/*_@(once|compute|fragment)|@(embedding|kernels)/*_es30|$\
	physics/@($(SANITIZED_PHYSICS))*_@(once|compute))
# The leak checker can crash on the thread-local storage of a library that was loaded at run time,
# unless it leaves that alone.
sanitize:
	ASAN_OPTIONS=abort_on_error=1:intercept_tls_get_addr=0 UBSAN_OPTIONS=print_stacktrace=1 \
	SILT_TEST_CACHES="$(abspath $(BUILD))/tests/cache" \
	$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)' test-host

test-host: all $(TESTS)
	@rm -rf $(BUILD)/tests/scratch
	$(TESTS) --filter '$(SANITIZED)' $(TEST_FLAGS)

LINTED = base gl engine core io app tests solvers plugins examples tools
SOURCES = $(call files_of,$(LINTED),c)
lint: $(addprefix lint/,$(filter-out $(FOREIGN) tests/windows/%,$(SOURCES)) $(call files_of,$(LINTED),cpp) $(PUBLIC_HEADERS)) layers
	clang-format --dry-run --Werror $(SOURCES) $(call files_of,$(LINTED),h) $(PUBLIC_HEADERS)
	shellcheck $(call files_of,$(LINTED),sh) .ci/run

# Linking every object into one finds any name that two files define.
layers: $(ENGINE) $(call objects_of,io app) $(patsubst %.c,$(BUILD)/obj/static/%.o,$(call files_of,solvers plugins,c))
	$(LD) -r -o $(BUILD)/obj/all.o $(filter %.o,$^) $(call objects_of,base)
	bash tools/check-layers.sh $(BUILD)/obj $(filter-out $(BUILD)/obj/static/% $(BUILD)/obj/glad/% %.a,$^) \
		$(call objects_of,base)

lint/%.c: $(GLAD) $(EMBEDDED)
	@echo lint $*.c
	@$(CC) $(call flags_for,$*.c) -Werror -O2 -S -o /dev/null $*.c
	@$(if $(LINT_32_BITS),$(CC) -m32 $(call flags_for,$*.c) -Werror -fsyntax-only $*.c)
	@clang-tidy --quiet $*.c -- $(call flags_for,$*.c) 2>/dev/null

lint/%.h:
	@$(CC) -std=c17 $(WARNINGS) $(PUBLIC) -pedantic -Werror -fsyntax-only -include $*.h -x c /dev/null
	@$(CXX) -std=c++11 -Wall -Wextra $(PUBLIC) -pedantic -Werror -fsyntax-only -include $*.h -x c++ /dev/null

lint/%.cpp:
	@echo lint $*.cpp
	@clang-format --dry-run --Werror $*.cpp
	@$(CXX) $(PANEL_FLAGS) -Werror -O2 -S -o /dev/null $*.cpp
	@clang-tidy --quiet $*.cpp -- $(PANEL_FLAGS) 2>/dev/null

include tools/deps.mk tools/cmake.mk tools/install.mk tools/fuzz.mk tools/web.mk
-include tools/windows.mk tools/macos.mk tools/python.mk
-include $(call files_of,$(BUILD)/obj/* $(BUILD)/obj/static/*,d)
