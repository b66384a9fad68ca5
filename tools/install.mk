# make install, make uninstall, make dist. The build directory is laid out as a prefix is, and the
# command finds its libraries, solvers and scenes relative to itself.

PREFIX ?= /usr/local
ROOT = "$(DESTDIR)$(PREFIX)"
SCENES = $(filter-out %/bench %/embed %/farm,$(wildcard examples/*))
fill_in = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@PREFIX@|$(subst $() ,\\ ,$1)|'

.PHONY: install uninstall dist check-install

$(BUILD)/lib/pkgconfig/%.pc: tools/%.pc.in include/silt/base.h
	@mkdir -p $(@D)
	$(call fill_in,$${pcfiledir}/../..) $< > $@

$(BUILD)/include/silt/%.h: include/silt/%.h
	@mkdir -p $(@D)
	cp $< $@

install: all
	install -d $(foreach d,bin include/silt lib/silt lib/pkgconfig share/man/man1 share/doc/silt,$(ROOT)/$d)
	install $(BUILD)/silt $(EMBED) $(BUILD)/bin/silt-wasm $(ROOT)/bin
	install $(SOLVERS) $(ALTERNATES) $(ROOT)/lib/silt
	install -m644 $(PUBLIC_HEADERS) $(ROOT)/include/silt
	for name in silt silt-io; do \
		install $(BUILD)/lib/lib$$name.so.$(SOVERSION) $(ROOT)/lib && \
		ln -sf lib$$name.so.$(SOVERSION) $(ROOT)/lib/lib$$name.so && \
		$(call fill_in,$(PREFIX)) tools/$$name.pc.in > $(ROOT)/lib/pkgconfig/$$name.pc || exit; \
	done
	$(call fill_in,$(PREFIX)) docs/silt.1 > $(ROOT)/share/man/man1/silt.1
	install -m644 LICENSE docs/*.md $(ROOT)/share/doc/silt
	install -Dm644 -t $(ROOT)/share/doc/silt/plots docs/plots/*
	install -Dm644 -t $(ROOT)/share/silt/bench examples/bench/*
	install -Dm644 -t $(ROOT)/share/silt/examples $(SCENES)
	for folder in $(filter-out $(SCENES),$(wildcard examples/* plugins/*)); do \
		install -d $(ROOT)/share/silt/$$folder && \
		find $$folder -maxdepth 1 -type f ! -name '*.so' ! -name '*.glsl.h' -exec cp {} $(ROOT)/share/silt/$$folder \; || exit; \
	done
	-[ -n "$(DESTDIR)" ] || [ "$$(id -u)" != 0 ] || ldconfig

# Solvers that others have put in lib/silt are left there.
uninstall:
	rm -f $(ROOT)/bin/silt $(ROOT)/bin/silt-embed $(ROOT)/bin/silt-wasm $(ROOT)/share/man/man1/silt.1 \
		$(foreach so,$(notdir $(SOLVERS) $(ALTERNATES)),$(ROOT)/lib/silt/$(so)) \
		$(foreach name,silt silt-io,$(ROOT)/lib/lib$(name).so $(ROOT)/lib/lib$(name).so.$(SOVERSION) \
		$(ROOT)/lib/pkgconfig/$(name).pc)
	rm -rf $(ROOT)/include/silt $(ROOT)/share/silt $(ROOT)/share/doc/silt
	[ ! -d $(ROOT)/lib/silt ] || rmdir --ignore-fail-on-non-empty $(ROOT)/lib/silt

DISTRIBUTED = Makefile README.md CONTRIBUTING.md LICENSE .ci .clang-format .clang-tidy .gitignore \
	app base bindings core docs engine examples gl include io plugins shaders solvers tests tools
dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/silt-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --exclude='*.so' --exclude='*.glsl.h' \
		--exclude='*.wasm' --exclude=node_modules \
		--transform 's|^|silt-$(VERSION)/|S' $(DISTRIBUTED)

check-install: dist
	bash tools/check-install.sh $(BUILD)/silt-$(VERSION).tar.gz
