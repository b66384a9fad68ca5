// A canvas's pixels as bytes, top row first.

layout(binding = 0) uniform sampler2D image;

void silt_run(int i) {
    ivec2 size = textureSize(image, 0);
    bytes = packUnorm4x8(texelFetch(image, ivec2(i % size.x, size.y - 1 - i / size.x), 0));
}
