# Builds NAME.so against the silt that pkg-config finds.
NAME = soft
OUT = .
# How it meets other groups.
COUPLING = ../coupling
CFLAGS ?= -O2 -g -Wall -Wextra

# Whole paths tell `silt view` where to watch for edits of the .glsl files.
$(OUT)/$(NAME).so: $(wildcard *.c *.h *.glsl $(COUPLING)/*)
	@pkg-config --print-errors --exists silt
	for f in *.glsl $(COUPLING)/*.glsl; do $(shell pkg-config --variable=embed silt) "$$f" "$(OUT)/$${f##*/}.h" || exit; done
	$(CC) -std=c17 $(CFLAGS) -I"$(OUT)" -I$(COUPLING) $(shell pkg-config --cflags silt) -fPIC -shared -o $@ "$$PWD"/*.c -lm
