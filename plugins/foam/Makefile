# Builds NAME.so against the silt that pkg-config finds.
NAME = foam
OUT = .
CFLAGS ?= -O2 -g -Wall -Wextra

# Whole paths tell `silt view` where to watch for edits of the .glsl files.
$(OUT)/$(NAME).so: $(wildcard *.c *.h *.glsl)
	@pkg-config --print-errors --exists silt
	for f in *.glsl; do $(shell pkg-config --variable=embed silt) "$$f" "$(OUT)/$$f.h" || exit; done
	$(CC) -std=c17 $(CFLAGS) -I"$(OUT)" $(shell pkg-config --cflags silt) -fPIC -shared -o $@ "$$PWD"/*.c -lm
