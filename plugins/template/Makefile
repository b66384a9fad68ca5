# Outside silt's tree, say where its headers are: make SILT_INCLUDE=/path/to/silt/core/include
NAME = template
SILT_INCLUDE ?= ../../core/include
OUT ?= .
CFLAGS ?= -O2 -Wall -Wextra

$(OUT)/$(NAME).so: $(wildcard *.c *.glsl)
	$(CC) -std=c17 $(CFLAGS) -I$(SILT_INCLUDE) -fPIC -shared -o $@ $(wildcard *.c) -lm
