# make web, make test-web, make lint-web. See docs/web.md.

WEB = $(BUILD)/web
WASM = $(BUILD)/wasm
SOURCE_PACKAGES = $(BUILD)/sources
WEB_PACKAGES = emscripten dpkg-dev $(if $(shell command -v npm),,npm) \
	$(if $(filter test-web,$(MAKECMDGOALS)),chromium)
# Debian's emcc needs its Node modules, which only Debian's own Node finds unaided.
EMCC ?= NODE_PATH=/usr/share/nodejs emcc

.PHONY: web test-web lint-web

# The engine

# libyaml, and libdeflate's checksum, are compiled from the distribution's source packages.
WEB_YAML = $(addprefix libyaml/src/,api.c reader.c scanner.c parser.c)
WEB_DEFLATE = libdeflate/lib/crc32.c
# Emscripten passes for Linux, except where a file for the web stands in.
WEB_ONLY = $(wildcard base/os/web/*.c) gl/device/headless_web.c
WEB_SYSTEM = $(WEB_ONLY) $(filter-out %_decode.c %_library.c,$(wildcard base/os/posix/*.c base/os/linux/*.c))
WEB_SOURCES = $(filter-out $(PER_SYSTEM) io/schema/%,$(call files_of,base gl engine core io,c)) $(WEB_SYSTEM) bindings/web/layout.c
WEB_OBJECTS = $(patsubst %.c,$(WASM)/%.o,$(WEB_SOURCES) glad/gl.c $(addprefix sources/,$(WEB_YAML) $(WEB_DEFLATE)))
WEB_INCLUDES = $(addprefix -isystem ,$(WASM)/include $(SOURCE_PACKAGES)/libyaml/include $(SOURCE_PACKAGES)/libdeflate)
WEB_HEADERS = $(WASM)/include/stb $(WASM)/include/cglm $(WASM)/include/gl_calls.h \
	$(SOURCE_PACKAGES)/libyaml $(SOURCE_PACKAGES)/libdeflate
# Every browser that has WebGL 2 has these instructions.
WEB_FEATURES = -msign-ext -mnontrapping-fptoint
WEB_COMPILE = $(EMCC) $(WHOLE_PROGRAM) $(WEB_FEATURES) -Oz -fPIC -fvisibility=hidden -MMD -MP -c -o $@
web_flags_for = $(filter-out -DSILT_HAVE_%,$(call flags_for,$1)) $(WEB_INCLUDES)
FLAGS_bindings = $(PUBLIC)

$(SOURCE_PACKAGES)/libyaml $(SOURCE_PACKAGES)/libdeflate: | $(AFTER_DEPS)
	sh tools/fetch-source.sh $(@F)-dev $@

# These are headers alone, but the system's others must stay out of sight.
$(WASM)/include/stb $(WASM)/include/cglm: | $(AFTER_DEPS)
	@mkdir -p $(@D)
	ln -s /usr/include/$(@F) $@

# The functions of ES that the sources name, and those that glad needs. The browser loads no others.
$(WASM)/include/gl_calls.h: $(call files_of,gl,c) $(call files_of,gl,h) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@{ printf '.%s\n' GetIntegerv GetString GetStringi; grep -ohE '[>.][A-Z][A-Za-z0-9_]*' $^; } \
		| sed 's/./gl/' | sort -u > $(WASM)/gl_names.txt
	@$(EMCC) -E -include GLES3/gl3.h -x c /dev/null | grep -owFf $(WASM)/gl_names.txt | sed 's/.*/GL_CALL(&)/' > $@

$(WASM)/gl/device/headless_web.o: $(WASM)/include/gl_calls.h

$(WASM)/glad/gl.o: $(BUILD)/glad/src/gl.c $(WASM)/include/gl_calls.h
	@mkdir -p $(@D)
	@awk -F '[()]' 'NR == FNR { used[$$2]; next } { split($$0, quoted, "\"") } \
		!/ load\(userptr, / || quoted[2] in used' $(WASM)/include/gl_calls.h $< > $(@:.o=.c)
	$(WEB_COMPILE) -I$(BUILD)/glad/include $(@:.o=.c)

# To keep the download small, the engine's GLSL loses its comments and needless spaces, but no lines.
# Its arrays are weak symbols, which leaves one copy of what several files include.
WEB_EMBEDDED = $(patsubst %,$(WASM)/glsl/%.h,$(call files_of,shaders,glsl))
$(WEB_EMBEDDED): $(WASM)/glsl/%.h: % $(BUILD)/bin/silt-embed tools/shrink-glsl.sed
	@mkdir -p $(@D)
	@sed -E -f tools/shrink-glsl.sed $< > $(basename $@)
	@$(BUILD)/bin/silt-embed $(basename $@) $@.static
	@sed 's/^static/__attribute__((weak))/' $@.static > $@

# Linking it as a whole leaves out what a browser cannot reach.
$(WEB_OBJECTS): WHOLE_PROGRAM = -flto -fmerge-all-constants

$(WASM)/%.o: %.c $(GLAD) | $(EMBEDDED) $(WEB_EMBEDDED) $(WEB_HEADERS)
	@mkdir -p $(@D)
	$(WEB_COMPILE) -I$(WASM)/glsl $(call web_flags_for,$<) $<

$(WASM)/sources/%.o: | $(WEB_HEADERS)
	@mkdir -p $(@D)
	$(WEB_COMPILE) $(WEB_INCLUDES) -DYAML_VERSION_STRING='""' $(patsubst %,-DYAML_VERSION_%=0,MAJOR MINOR PATCH) \
		$(SOURCE_PACKAGES)/$*.c

# The checksum goes a byte at a time, since the tables for eight bytes do not compress.
$(WASM)/sources/$(WEB_DEFLATE:.c=.o): | $(WEB_HEADERS)
	@mkdir -p $(@D)
	@sed '/define DEFAULT_IMPL/s/slice8/slice1/' $(SOURCE_PACKAGES)/$(WEB_DEFLATE) > $(@:.o=.c)
	$(WEB_COMPILE) $(WEB_INCLUDES) -I$(dir $(SOURCE_PACKAGES)/$(WEB_DEFLATE)) $(@:.o=.c)

# The module exports the functions that the TypeScript names, and those of libc that solvers may use.
LIBRARY_SOURCES = $(call files_of,bindings/web/src,ts)
$(WASM)/exports.txt: $(LIBRARY_SOURCES) bindings/web/libc.txt
	@mkdir -p $(@D)
	@{ grep -oh '"silt_[a-z_]*"' $(LIBRARY_SOURCES) | tr -d '"'; grep -v '^#' bindings/web/libc.txt | xargs -n1; } \
		| sed '/silt_plugin/d; s/^/_/' | sort -u > $@.new
	@cmp -s $@.new $@ || mv $@.new $@

$(WASM)/engine.a: $(WEB_OBJECTS)
	rm -f $@ && emar qcs $@ $^

# What counts is the size after gzip. That is least with small functions that stay beside their like,
# and linking with -Oz would merge them and sort them by use. Its small C library is still wanted.
WEB_MEMORY_BASE = 1024
$(WASM)/engine.js $(WASM)/engine.wasm &: $(WASM)/engine.a $(WASM)/exports.txt
	$(EMCC) -O2 -flto -o $(WASM)/engine.js $< -lc-optz --no-entry -sMAIN_MODULE=2 -sMODULARIZE -sENVIRONMENT=web \
		--profiling-funcs -sBINARYEN_EXTRA_PASSES=-ocimfs=0 -sGLOBAL_BASE=$(WEB_MEMORY_BASE) \
		-sINCOMING_MODULE_JS_API=wasmBinary -sTEXTDECODER=2 \
		-sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_SUPPORT_AUTOMATIC_ENABLE_EXTENSIONS=0 \
		-sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -sWASM_BIGINT -sFORCE_FILESYSTEM \
		-sEXPORTED_FUNCTIONS=@$(WASM)/exports.txt \
		-sEXPORTED_RUNTIME_METHODS=FS,GL,addFunction,loadWebAssemblyModule,UTF8ToString

# A module that loads others is compiled to lie anywhere, but it always lies at the base.
$(WEB)/silt.wasm: $(WASM)/engine.wasm
	@mkdir -p $(@D)
	wasm-opt $< -o $@ --set-globals --pass-arg=set-globals@__memory_base=$(WEB_MEMORY_BASE) \
		--simplify-globals-optimizing -Oz -ocimfs=40 --low-memory-unused --strip-debug

# The solvers

COMPUTE_ONLY = $(patsubst plugins/%/,%,$(dir $(shell grep -l SILT_SOLVER_COMPUTE_ONLY plugins/*/*.c)))
WEB_SOLVERS = $(patsubst %,$(WEB)/solvers/%.wasm,\
	$(filter-out $(COMPUTE_ONLY),$(basename $(notdir $(SOLVERS) $(ALTERNATES)))))

$(WEB)/solvers/%.wasm: $$(addprefix $(WASM)/,$$(addsuffix .o,$$(basename $$(call files_of,solvers/$$* plugins/$$*,c))))
	@mkdir -p $(@D)
	$(EMCC) -Os -sSIDE_MODULE=1 -sWASM_BIGINT -o $@ $^

# The library

NODE_MODULES = bindings/web/node_modules/.package-lock.json
ESBUILD = bindings/web/node_modules/.bin/esbuild --bundle --format=esm --minify --target=es2022 --log-level=warning

$(NODE_MODULES): bindings/web/package-lock.json | $(AFTER_DEPS)
	cd bindings/web && npm ci --ignore-scripts --no-audit --no-fund

$(WEB)/silt.js: $(LIBRARY_SOURCES) $(WASM)/engine.js $(NODE_MODULES)
	rm -rf $(WEB)/chunks
	$(ESBUILD) bindings/web/src/silt.ts --outdir=$(WEB) --splitting --chunk-names='chunks/[name]-[hash]' \
		--alias:emscripten-engine=$(abspath $(WASM)/engine.js) --metafile=$(WASM)/silt.meta.json

web: $(WEB)/silt.js $(WEB)/silt.wasm $(WEB_SOLVERS) $(KIT)

-include tools/web_page.mk tools/web_kit.mk

# Checking

test-web: all web
	cd bindings/web && BUILD="$(abspath $(BUILD))" xvfb-run -a npx playwright test $(TEST_FLAGS)

lint-web: $(addprefix lint-web/,$(WEB_ONLY) bindings/web/layout.c) $(NODE_MODULES)
	cd bindings/web && npm run lint

lint-web/%.c: $(GLAD) | $(WEB_HEADERS)
	clang-format --dry-run --Werror $*.c
	$(EMCC) $(call web_flags_for,$*.c) -Werror -fsyntax-only $*.c
	clang-tidy --quiet $*.c -- $$($(EMCC) --cflags) $(call web_flags_for,$*.c) 2>/dev/null

-include $(call files_of,$(WASM)/*,d)
