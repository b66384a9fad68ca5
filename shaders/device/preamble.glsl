// The start of every shader.

#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
precision highp usampler2DArray;
#endif

// Only the compute backend is compiled as 4.30. Its arrays are flat; the other's are in rows.
#if __VERSION__ >= 430
#define SILT_TEXEL(j) j
#else
#define SILT_TEXEL(j) ivec2(uvec2(uint(j) % uint(SILT_TEXTURE_WIDTH), uint(j) / uint(SILT_TEXTURE_WIDTH))), 0
#endif

#define SILT_FETCH_INPUT(type, name, source) type name(int j) { return type(texelFetch(source, SILT_TEXEL(j))); }
#define SILT_LAYERED_INPUT(type, name, source) type name(int layer, int j) { return type(texelFetch(source, ivec3(ivec3(SILT_TEXEL(j)).xy, layer), 0)); }
#define SILT_STORAGE_INPUT(type, name, source) type name(int j) { return source[j]; }

#define SILT_ADD(a, b) ((a) + (b))

// Raises `low` to the first index k below `high` at which `before` is false.
#define SILT_SEARCH(low, high, before) for (int top = high; low < top;) { int k = (low + top) >> 1; if (before) { low = k + 1; } else { top = k; } }
