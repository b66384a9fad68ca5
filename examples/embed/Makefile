# Builds both programs against the silt that pkg-config finds.
OUT = .
CFLAGS ?= -O2 -Wall -Wextra
FIND_SILT = -Wl,-rpath,$(shell pkg-config --variable=libdir silt)

all: $(OUT)/headless $(OUT)/window

$(OUT)/headless: headless.c
	$(CC) -std=c17 $(CFLAGS) -o $@ $< $(shell pkg-config --cflags --libs silt-io) $(FIND_SILT)

$(OUT)/window: window.c
	$(CC) -std=c17 $(CFLAGS) -o $@ $< $(shell pkg-config --cflags --libs silt glfw3 opengl) -lm $(FIND_SILT)
