# The package that CMake's find_package(silt) reads. CMake is not needed to make it. See docs/cmake.md.

CMAKE_PACKAGE = $(patsubst tools/cmake/%.in,$(BUILD)/lib/cmake/silt/%,$(wildcard tools/cmake/*.in))
in_prefix = $(patsubst $(BUILD)/%,%,$1)
system_libraries = $(filter -lm -liconv -pthread -lyaml -ldeflate -lassimp -lOpenEXRCore -lOpenEXR,$1)

all: $(CMAKE_PACKAGE)

$(BUILD)/lib/cmake/silt/%: tools/cmake/%.in include/silt/base.h $(BUILD)/optional.txt
	@mkdir -p $(@D)
	sed -e 's|@VERSION@|$(VERSION)|' \
		-e 's|@SHARED_SILT@|$(call in_prefix,$(firstword $(SHARED_LIBRARIES)))|' \
		-e 's|@SHARED_IO@|$(call in_prefix,$(lastword $(SHARED_LIBRARIES)))|' \
		-e 's|@SOLVER_DIR@|$(call in_prefix,$(patsubst %/,%,$(dir $(SOLVER_FILE))))|' \
		-e 's|@SOLVER_SUFFIX@|$(suffix $(SOLVER_FILE))|' \
		-e 's|@LINK_SYSTEM@|$(call system_libraries,$(LINK_SYSTEM))|' \
		-e 's|@LINK_IO@|$(call system_libraries,$(LINK_IO))|' $< > $@
