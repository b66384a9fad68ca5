# The page: build/web/index.html, and all that it needs in build/web/page.

PAGE = bindings/web/page
PAGE_SCENES = $(BUILD)/obj/page/scenes
MAKE_GALLERY = $(BUILD)/obj/page/gallery.cjs
# `make web THUMBNAILS=` leaves out the gallery's pictures and the schema, and so the native build.
THUMBNAILS = $(BUILD)/obj/page/thumbnails.stamp

web: $(WEB)/index.html $(addprefix $(WEB)/page/,main.js style.css icon.svg gallery.json) $(THUMBNAILS)
web: $(if $(THUMBNAILS),$(WEB)/scene.schema.json)

$(WEB)/scene.schema.json: $(SCHEMA)
	install -Dm644 $< $@

$(WEB)/index.html: $(PAGE)/index.html
	install -Dm644 $< $@

$(WEB)/page/icon.svg: $(PAGE)/icon.svg
	install -Dm644 $< $@

# Every chunk lies beside main.js, so all of them find the site's own silt.js one folder up.
$(WEB)/page/main.js: $(wildcard $(PAGE)/*.ts $(PAGE)/*/*.ts) $(NODE_MODULES)
	rm -f $(@D)/*.js && mkdir -p $(WASM)
	$(ESBUILD) $(PAGE)/main.ts --splitting --metafile=$(WASM)/page.meta.json \
		--outdir=$(@D) --alias:silt=../silt.js '--external:*/silt.js'

$(WEB)/page/style.css: $(wildcard $(PAGE)/style/*.css) $(PAGE)/icon.svg $(NODE_MODULES)
	$(ESBUILD) $(PAGE)/style/style.css --loader:.svg=dataurl --outfile=$@

$(MAKE_GALLERY): bindings/web/scripts/gallery.ts $(PAGE)/gallery/examples.ts \
		$(PAGE)/scenes/named_files.ts $(NODE_MODULES)
	$(ESBUILD) $< --platform=node --format=cjs --outfile=$@

$(WEB)/page/gallery.json: $(MAKE_GALLERY) $(wildcard examples/*.yaml examples/*.obj examples/*.png examples/*.gltf plugins/*/scene.yaml)
	node $< scenes $(PAGE_SCENES) $@

# The native command draws them, and only when a scene has changed.
$(BUILD)/obj/page/thumbnails.stamp: $(WEB)/page/gallery.json | $(BUILD)/silt $(SOLVERS) $(ALTERNATES)
	node $(MAKE_GALLERY) thumbnails $(PAGE_SCENES) $(WEB)/page/thumbnails $(BUILD)/silt
	@touch $@

$(WEB)/LICENSES.txt: $(WEB)/page/main.js
