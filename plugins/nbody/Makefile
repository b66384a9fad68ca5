# Builds NAME.so against the silt that pkg-config finds.
NAME = nbody
OUT = .
CFLAGS ?= -O2 -g -Wall -Wextra

# Whole paths tell `silt view` where to watch for edits of the .glsl files.
$(OUT)/$(NAME).so: $(wildcard *.c *.h *.glsl)
	@pkg-config --print-errors --exists silt
	$(CC) -std=c17 $(CFLAGS) $(shell pkg-config --cflags silt) -fPIC -shared -o $@ "$$PWD"/*.c -lm
