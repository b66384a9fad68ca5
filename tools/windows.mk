# make windows, make test-windows, make lint-windows. See docs/windows.md.

MINGW = x86_64-w64-mingw32
WINDOWS = $(BUILD)/windows
WINDOWS_ZIP = $(BUILD)/dist/silt-$(VERSION)-windows-x86_64.zip
WINDOWS_SOURCES = $(addprefix $(SOURCE_PACKAGES)/,libyaml libdeflate libglfw3 libimgui libassimp libopenexr)
PORT_PACKAGES += $(if $(filter windows test-windows lint-windows,$(MAKECMDGOALS)),\
	g++-mingw-w64-x86-64-posix mingw-w64-tools libz-mingw-w64-dev libutfcpp-dev llvm dpkg-dev zip)
PORT_PACKAGES += $(if $(filter test-windows,$(MAKECMDGOALS)),wine wine64 python3-pytest python3-pil cmake)

FOR_WINDOWS = $(MAKE) --no-print-directory SYSTEM=windows BUILD=$(WINDOWS) SOURCE_PACKAGES=$(SOURCE_PACKAGES) \
	HOST_CC='$(CC)' CC='$(WINDOWS_CC)' CXX=$(MINGW)-g++-posix AR=$(MINGW)-ar LDFLAGS= CPPFLAGS= \
	CFLAGS='-O2 $(if $(filter test-windows,$(MAKECMDGOALS)),-Werror)'
WINDOWS_CC = $(MINGW)-gcc-posix

.PHONY: windows test-windows lint-windows

$(addprefix $(SOURCE_PACKAGES)/,libglfw3 libimgui libassimp libopenexr): | $(AFTER_DEPS)
	sh tools/fetch-source.sh $(@F)-dev $@

# The schema is the same everywhere, so the native command prints it.
windows: $(SCHEMA) | $(WINDOWS_SOURCES) $(AFTER_DEPS)
	+$(FOR_WINDOWS) binaries
	bash tools/windows/pack.sh $(WINDOWS) $(SOURCE_PACKAGES) $(WINDOWS_ZIP) $(SCHEMA)

test-windows: windows all
	BUILD="$(abspath $(BUILD))" WINDOWS_ZIP="$(abspath $(WINDOWS_ZIP))" \
		/usr/bin/python3 -B -m pytest -c /dev/null --rootdir=. -p no:cacheprovider --basetemp=$(WINDOWS)/scratch \
		tests/windows $(TEST_FLAGS)

lint-windows: | $(WINDOWS_SOURCES) $(AFTER_DEPS)
	+$(FOR_WINDOWS) lint-system
