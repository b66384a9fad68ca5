# What `make web` gives besides the library and the page: the three.js example, the licences of what
# they all bundle, and the npm package.

NPM_PACKAGE = $(BUILD)/npm
NPM_TARBALL = $(BUILD)/dist/silt-$(VERSION).tgz

web: $(WEB)/three/index.html $(WEB)/three/main.js $(WEB)/LICENSES.txt $(NPM_TARBALL)

# glTF Transform names Node's modules, in a class that the mesh reader does not use.
ESBUILD += '--external:node:*'

$(WEB)/three/index.html: bindings/web/examples/three/index.html
	install -Dm644 $< $@

$(WEB)/three/main.js: $(wildcard bindings/web/examples/three/*.ts) $(NODE_MODULES)
	$(ESBUILD) bindings/web/examples/three/main.ts --external:silt --outfile=$@ --metafile=$(WASM)/three.meta.json

# Each bundle lists its npm packages in its metafile.
$(WEB)/LICENSES.txt: tools/web-licenses.mjs LICENSE $(WEB)/silt.js $(WEB)/three/main.js
	node $< $(WASM)/*.meta.json > $@

$(NPM_TARBALL): $(WEB)/silt.js $(WEB)/silt.wasm $(WEB_SOLVERS) tools/web-licenses.mjs LICENSE \
		$(wildcard bindings/web/package/*)
	rm -rf $(NPM_PACKAGE) && mkdir -p $(NPM_PACKAGE)/solvers $(NPM_PACKAGE)/types $(@D)
	cp -r $(addprefix $(WEB)/,silt.js silt.wasm chunks) LICENSE bindings/web/package/README.md $(NPM_PACKAGE)
	cp $(WEB_SOLVERS) $(NPM_PACKAGE)/solvers
	node tools/web-licenses.mjs $(WASM)/silt.meta.json > $(NPM_PACKAGE)/LICENSES.txt
	sed 's/@VERSION@/$(VERSION)/' bindings/web/package/manifest.json > $(NPM_PACKAGE)/package.json
	bindings/web/node_modules/.bin/tsc -p bindings/web/package --outDir $(WASM)/types
	cp $(patsubst %,$(WASM)/types/%.d.ts,silt api error) $(NPM_PACKAGE)/types
	cd $(NPM_PACKAGE) && npm pack --silent --pack-destination $(abspath $(@D))
