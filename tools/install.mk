# make install, make uninstall, make dist. The build directory is laid out as a prefix is, and the
# command finds its libraries, solvers and scenes relative to itself.

PREFIX ?= /usr/local
ROOT = "$(DESTDIR)$(PREFIX)"
SCENES = $(wildcard examples/*.*)
fill_in = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@PREFIX@|$(subst $() ,\\ ,$1)|' \
	-e 's|@LINK_SYSTEM@|$(call system_libraries,$(LINK_SYSTEM))|' -e 's|@LINK_IO@|$(call system_libraries,$(LINK_IO))|'

.PHONY: install uninstall dist check-install

$(BUILD)/lib/pkgconfig/%.pc: tools/%.pc.in include/silt/base.h $(BUILD)/optional.txt
	@mkdir -p $(@D)
	$(call fill_in,$${pcfiledir}/../..) $< > $@

$(BUILD)/include/silt/%.h: include/silt/%.h
	@mkdir -p $(@D)
	cp $< $@

# The tools are called only in ways that macOS's know too.
install: all static
	install -d $(foreach d,bin include/silt lib/silt lib/pkgconfig lib/cmake/silt share/man/man1 \
		share/doc/silt/plots share/silt/bench share/silt/examples,$(ROOT)/$d)
	install $(COMMAND) $(EMBED) $(BUILD)/bin/silt-wasm $(ROOT)/bin
	install $(SOLVERS) $(ALTERNATES) $(ROOT)/lib/silt
	install -m644 $(PUBLIC_HEADERS) $(ROOT)/include/silt
	install $(SHARED_LIBRARIES) $(ROOT)/lib
	install -m644 $(STATIC) $(ROOT)/lib
	install -m644 $(CMAKE_PACKAGE) $(ROOT)/lib/cmake/silt
	for name in silt silt-io; do \
		ln -sf $(call shared_library,$${name}) $(ROOT)/lib/$(call link_name,$${name}) && \
		$(call fill_in,$(PREFIX)) tools/$$name.pc.in > $(ROOT)/lib/pkgconfig/$$name.pc || exit; \
	done
	$(call fill_in,$(PREFIX)) docs/silt.1 > $(ROOT)/share/man/man1/silt.1
	install -m644 LICENSE docs/*.md $(ROOT)/share/doc/silt
	install -m644 docs/plots/* $(ROOT)/share/doc/silt/plots
	install -m644 $(SCHEMA) $(ROOT)/share/silt
	install -m644 examples/bench/* $(ROOT)/share/silt/bench
	install -m644 $(SCENES) $(ROOT)/share/silt/examples
	for folder in $(filter-out $(SCENES),$(wildcard examples/* plugins/*)); do \
		install -d $(ROOT)/share/silt/$$folder && \
		find $$folder -maxdepth 1 -type f ! -name '*.so' ! -name '*.glsl.h' -exec cp {} $(ROOT)/share/silt/$$folder \; || exit; \
	done
	-[ -n "$(DESTDIR)" ] || [ "$$(id -u)" != 0 ] || [ $(SYSTEM) != linux ] || ldconfig

# Solvers that others have put in lib/silt are left there.
uninstall:
	rm -f $(ROOT)/bin/silt $(ROOT)/bin/silt-embed $(ROOT)/bin/silt-wasm $(ROOT)/share/man/man1/silt.1 \
		$(ROOT)/lib/pkgconfig/silt.pc $(ROOT)/lib/pkgconfig/silt-io.pc \
		$(foreach file,$(call in_prefix,$(SOLVERS) $(ALTERNATES) $(SHARED_LIBRARIES) $(LIBRARIES) $(STATIC)),$(ROOT)/$(file))
	rm -rf $(ROOT)/include/silt $(ROOT)/lib/cmake/silt $(ROOT)/share/silt $(ROOT)/share/doc/silt
	rmdir $(ROOT)/lib/silt 2>/dev/null || true

DISTRIBUTED = Makefile pyproject.toml README.md CONTRIBUTING.md LICENSE .ci .clang-format .clang-tidy .gitignore \
	app base bindings core docs engine examples gl include io plugins shaders solvers tests tools
dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/silt-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --exclude='*.so' --exclude='*.glsl.h' \
		--exclude='*.wasm' --exclude=node_modules --exclude=__pycache__ \
		--transform 's|^|silt-$(VERSION)/|S' $(DISTRIBUTED)

check-install: dist | $(AFTER_DEPS)
	bash tests/install/packages.sh
	bash tools/check-install.sh $(BUILD)/silt-$(VERSION).tar.gz
