# How to cross-build for Windows with MinGW; tools/windows.mk starts it. The DLLs and the command need
# nothing that Windows does not have, so every other library is compiled here and linked into them.

SYSTEM_FILES = base/os/windows/% gl/device/headless_wgl.c
COMMAND = $(BUILD)/bin/silt.exe
LIBRARY_FOLDER = $(BUILD)/bin
SOLVER_FILE = $(BUILD)/bin/solvers/%.dll
DIRECT_PLUGINS = $(ALTERNATES)

shared_library = $1.dll
link_name = lib$1.dll.a
AS_LIBRARY = -shared -Wl,--out-implib,$(BUILD)/lib/$(call link_name,$(basename $(@F)))
MAKE_LINK_NAME = touch $@
search_in =
# base/os/windows/windows_thread.c says why localeconv is wrapped.
LINK_SYSTEM = -L$(OTHERS) -Wl,-Bstatic -Wl,--wrap=localeconv,-u,__wrap_localeconv -lbcrypt -lopengl32 -lgdi32
LINK_GLFW = -lglfw -lgdi32 -Wl,--stack,8388608
# MinGW's isnan and isfinite convert to float in the branches that they do not take.
WARNINGS += -Wno-float-conversion
override LDFLAGS += -s -static-libgcc
override CPPFLAGS += -D_WIN32_WINNT=0x0A00 -DYAML_DECLARE_STATIC $(addprefix -isystem ,$(OTHER_HEADERS))

override ASSIMP = -Wl,-Bstatic -lassimp -lz -lstdc++
override OPENEXR = -lOpenEXRCore
override IMGUI = -limgui -lglfw -limm32 -lstdc++

# The other libraries

OTHERS = $(BUILD)/others
OTHER_HEADERS = $(OTHERS)/include $(addprefix $(SOURCE_PACKAGES)/,libyaml/include libdeflate libglfw3/include \
	libimgui libassimp/include)
IMGUI_HEADERS = $(SOURCE_PACKAGES)/libimgui
LINKED_HEADERS = $(addprefix $(OTHERS)/include/,stb cglm utf8cpp imgui)
HEADERS_FIRST = $(LINKED_HEADERS) $(OTHERS)/include/assimp/config.h

# These are headers alone, but the system's others must stay out of sight.
$(LINKED_HEADERS):
	@mkdir -p $(@D)
	ln -s $(if $(filter imgui,$(@F)),$(abspath $(SOURCE_PACKAGES))/libimgui,/usr/include/$(@F)) $@

# Of Assimp, only the readers of silt's formats.
ASSIMP_CODE = $(SOURCE_PACKAGES)/libassimp/code
ASSIMP_KEPT = OBJ|PLY|STL|FBX|GLTF[12]?|VALIDATEDS|ARMATUREPOPULATE
ASSIMP_PARTS = Common/ CApi/CInterface Material/ $(addprefix AssetLib/,Obj/ Ply/ STL/ FBX/ glTF/ glTF2/) \
	$(addprefix PostProcessing/,Armature ConvertToLH ProcessHelper Scale Validate)
ASSIMP_UNUSED = $(foreach name,Exporter ExportNode ExportProperty ZipArchiveIOSystem Subdivision StandardShapes \
	SkeletonMeshBuilder TargetAnimation Bitmap,%$(name).cpp.o)
ASSIMP_FLAGS = -std=c++17 -O1 -w -DNDEBUG -Wa,-mbig-obj $(CPPFLAGS) -DASSIMP_BUILD_NO_EXPORT -DASSIMP_BUILD_NO_OWN_ZLIB \
	-DRAPIDJSON_HAS_STDSTRING=1 -I$(OTHERS)/include/utf8cpp $(addprefix -I$(ASSIMP_CODE)/,. .. ../contrib/rapidjson/include)

others_from = $(patsubst $(SOURCE_PACKAGES)/%,$(OTHERS)/%.o,$(wildcard $(addprefix $(SOURCE_PACKAGES)/$1/,$2)))
$(OTHERS)/libyaml.a: $(call others_from,libyaml/src,*.c)
$(OTHERS)/libdeflate.a: $(call others_from,libdeflate/lib,*.c x86/*.c)
$(OTHERS)/libglfw.a: $(call others_from,libglfw3/src,context.c init.c input.c monitor.c platform.c vulkan.c window.c \
	win32_*.c wgl_context.c egl_context.c osmesa_context.c)
$(OTHERS)/libimgui.a: $(call others_from,libimgui,imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp \
	backends/imgui_impl_glfw.cpp backends/imgui_impl_opengl3.cpp)
$(OTHERS)/libassimp.a: $(filter-out $(ASSIMP_UNUSED),$(call others_from,libassimp/code,$(ASSIMP_PARTS:=*.cpp)))
$(OTHERS)/libOpenEXRCore.a: $(call others_from,libopenexr/src/lib/OpenEXRCore,*.c)
$(OTHERS)/%.a:
	rm -f $@ && $(AR) qcs $@ $^

$(OTHERS)/%.c.o: $(SOURCE_PACKAGES)/%.c | $(HEADERS_FIRST)
	@mkdir -p $(@D)
	$(CC) -O2 $(CPPFLAGS) -D_GLFW_WIN32 -DYAML_VERSION_STRING='""' \
		$(patsubst %,-DYAML_VERSION_%=0,MAJOR MINOR PATCH) -c -o $@ $<

# OpenEXR's generated headers are those of the same version for Linux.
$(OTHERS)/libopenexr/%.c.o: $(SOURCE_PACKAGES)/libopenexr/%.c
	@mkdir -p $(@D)
	$(CC) -O2 -w $(CPPFLAGS) $(OPENEXR_HEADERS) -c -o $@ $<

$(OTHERS)/%.cpp.o: $(SOURCE_PACKAGES)/%.cpp | $(HEADERS_FIRST)
	@mkdir -p $(@D)
	$(CXX) -O1 -DNDEBUG $(CPPFLAGS) -c -o $@ $<

$(OTHERS)/include/assimp/config.h:
	@mkdir -p $(@D)
	sed 's/@[A-Z_]*@/0/g' $(ASSIMP_CODE)/../revision.h.in > $(@D)/../revision.h
	{ grep -v '^#cmakedefine' $(ASSIMP_CODE)/../include/assimp/config.h.in && \
		grep -oh 'ASSIMP_BUILD_NO_[A-Za-z0-9_]*' $(ASSIMP_CODE)/Common/*Registry.cpp | sort -u | \
		grep -Ev 'NO_($(ASSIMP_KEPT))_' | sed 's/.*/#define & 1/'; } > $@

# Most of a file's time would go on these headers.
$(OTHERS)/common.h.gch: | $(HEADERS_FIRST)
	printf '#include <%s>\n' assimp/config.h bits/stdc++.h assimp/scene.h assimp/DefaultLogger.hpp > $(basename $@)
	$(CXX) $(ASSIMP_FLAGS) -x c++-header -o $@ $(basename $@)

$(OTHERS)/libassimp/%.cpp.o: $(SOURCE_PACKAGES)/libassimp/%.cpp $(OTHERS)/common.h.gch
	@mkdir -p $(@D)
	$(CXX) $(ASSIMP_FLAGS) -include $(OTHERS)/common.h -c -o $@ $<

$(call objects_of,io app gl engine) $(BUILD)/obj/app/viewer/panel.o: | $(HEADERS_FIRST)
$(lastword $(SHARED_LIBRARIES)): | $(addprefix $(OTHERS)/,libyaml.a libdeflate.a libassimp.a libOpenEXRCore.a)
$(COMMAND): $(BUILD)/obj/manifest.o | $(addprefix $(OTHERS)/,libglfw.a libimgui.a)

# What else the zip holds

$(BUILD)/obj/manifest.o: tools/windows/programs.manifest
	@mkdir -p $(@D)
	echo '1 24 "$<"' | $(MINGW)-windres -O coff -o $@

$(BUILD)/bin/silt-embed.exe: tools/embed.c $(BUILD)/obj/manifest.o
	@mkdir -p $(@D)
	$(LINK) $<

# Microsoft's linker can mishandle the import libraries that GNU's makes.
$(BUILD)/lib/%.lib: $(BUILD)/bin/%.dll
	gendef - $< > $(BUILD)/obj/$*.def 2>/dev/null
	llvm-dlltool -m i386:x86-64 -d $(BUILD)/obj/$*.def -l $@

.PHONY: binaries lint-system
binaries: $(SHARED_LIBRARIES) $(COMMAND) $(SOLVERS) $(ALTERNATES) $(BUILD)/bin/silt-embed.exe \
	$(BUILD)/lib/silt.lib $(BUILD)/lib/silt-io.lib $$(CMAKE_PACKAGE)

lint-system: $(addprefix lint-system/,$(filter $(SYSTEM_FILES),$(PER_SYSTEM)) $(wildcard tests/windows/*.c))
lint-system/%.c:
	clang-tidy --quiet $*.c -- --target=$(MINGW) $(LANGUAGE) $(FLAGS_base) $(CPPFLAGS) 2>/dev/null
