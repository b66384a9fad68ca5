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
WEB_SOURCES = $(filter-out $(PER_SYSTEM),$(call files_of,base gl engine core io,c)) $(WEB_SYSTEM) bindings/web/layout.c
WEB_OBJECTS = $(patsubst %.c,$(WASM)/%.o,$(WEB_SOURCES) glad/gl.c $(addprefix sources/,$(WEB_YAML) $(WEB_DEFLATE)))
WEB_INCLUDES = $(addprefix -isystem ,$(WASM)/include $(SOURCE_PACKAGES)/libyaml/include $(SOURCE_PACKAGES)/libdeflate)
WEB_HEADERS = $(WASM)/include/stb $(WASM)/include/cglm $(SOURCE_PACKAGES)/libyaml $(SOURCE_PACKAGES)/libdeflate
WEB_COMPILE = $(EMCC) $(WHOLE_PROGRAM) -Oz -fPIC -fvisibility=hidden -MMD -MP -c -o $@
web_flags_for = $(filter-out -DSILT_HAVE_%,$(call flags_for,$1)) $(WEB_INCLUDES)
FLAGS_bindings = $(PUBLIC)

$(SOURCE_PACKAGES)/libyaml $(SOURCE_PACKAGES)/libdeflate: | $(AFTER_DEPS)
	sh tools/fetch-source.sh $(@F)-dev $@

# These are headers alone, but the system's others must stay out of sight.
$(WASM)/include/stb $(WASM)/include/cglm: | $(AFTER_DEPS)
	@mkdir -p $(@D)
	ln -s /usr/include/$(@F) $@

# To keep the download small, the engine's GLSL loses its comments and indents, but no lines.
WEB_EMBEDDED = $(patsubst %,$(WASM)/glsl/%.h,$(call files_of,shaders,glsl))
$(WEB_EMBEDDED): $(WASM)/glsl/%.h: % $(BUILD)/bin/silt-embed
	@mkdir -p $(@D)
	@sed 's|^ *||; s| *//.*||' $< > $(basename $@)
	@$(BUILD)/bin/silt-embed $(basename $@) $@

# Linking it as a whole leaves one copy of what several files include.
$(WEB_OBJECTS): WHOLE_PROGRAM = -flto -fmerge-all-constants

$(WASM)/%.o: %.c $(GLAD) | $(EMBEDDED) $(WEB_EMBEDDED) $(WEB_HEADERS)
	@mkdir -p $(@D)
	$(WEB_COMPILE) -I$(WASM)/glsl $(call web_flags_for,$<) $<

$(WASM)/glad/%.o: $(BUILD)/glad/src/%.c
	@mkdir -p $(@D)
	$(WEB_COMPILE) -I$(BUILD)/glad/include $<

$(WASM)/sources/%.o: | $(WEB_HEADERS)
	@mkdir -p $(@D)
	$(WEB_COMPILE) $(WEB_INCLUDES) -DYAML_VERSION_STRING='""' $(patsubst %,-DYAML_VERSION_%=0,MAJOR MINOR PATCH) \
		$(SOURCE_PACKAGES)/$*.c

# The module exports the functions that the TypeScript names, and those of libc that solvers may use.
LIBRARY_SOURCES = $(call files_of,bindings/web/src,ts)
$(WASM)/exports.txt: $(LIBRARY_SOURCES) bindings/web/libc.txt
	@mkdir -p $(@D)
	@{ grep -oh '"silt_[a-z_]*"' $(LIBRARY_SOURCES) | tr -d '"'; grep -v '^#' bindings/web/libc.txt | xargs -n1; } \
		| sed '/silt_plugin/d; s/^/_/' | sort -u > $@.new
	@cmp -s $@.new $@ || mv $@.new $@

$(WASM)/engine.a: $(WEB_OBJECTS)
	rm -f $@ && emar qcs $@ $^

$(WASM)/engine.js $(WASM)/engine.wasm &: $(WASM)/engine.a $(WASM)/exports.txt
	$(EMCC) -Oz -o $(WASM)/engine.js $< --no-entry -sMAIN_MODULE=2 -sMODULARIZE -sENVIRONMENT=web \
		-sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_SUPPORT_AUTOMATIC_ENABLE_EXTENSIONS=0 \
		-sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -sWASM_BIGINT -sFORCE_FILESYSTEM \
		-sEXPORTED_FUNCTIONS=@$(WASM)/exports.txt \
		-sEXPORTED_RUNTIME_METHODS=FS,GL,addFunction,loadWebAssemblyModule,UTF8ToString

$(WEB)/silt.wasm: $(WASM)/engine.wasm
	install -Dm644 $< $@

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
