# What `make web` gives besides the library and the page.

# glTF Transform names Node's modules, in a class that the mesh reader does not use.
ESBUILD += '--external:node:*'
