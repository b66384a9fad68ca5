# What `make web` gives besides the library and the page.

web: $(WEB)/three/index.html $(WEB)/three/main.js

# glTF Transform names Node's modules, in a class that the mesh reader does not use.
ESBUILD += '--external:node:*'

$(WEB)/three/index.html: bindings/web/examples/three/index.html
	install -Dm644 $< $@

$(WEB)/three/main.js: $(wildcard bindings/web/examples/three/*.ts) $(NODE_MODULES)
	$(ESBUILD) bindings/web/examples/three/main.ts --external:silt --outfile=$@ --metafile=$(WASM)/three.meta.json
