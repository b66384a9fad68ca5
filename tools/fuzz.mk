# make fuzz: libFuzzer, ASan and UBSan over each reader for FUZZ_SECONDS. It needs Debian's clang and
# libclang-rt-dev. What it finds is left in build/fuzz/READER.

FUZZ_SECONDS ?= 600
FUZZ = $(BUILD)/fuzz
FUZZ_SEEDS_scene = $(wildcard examples/*.yaml plugins/*/scene.yaml) tests/released/scene.yaml tests/fuzz/seeds/animated.yaml
FUZZ_SEEDS_csv = tests/released/particles.csv $(wildcard tests/fuzz/seeds/*.csv)
FUZZ_SEEDS_ply = $(wildcard tests/fuzz/seeds/*.ply)
FUZZ_SEEDS_mtl = tests/fuzz/seeds/skin.mtl
FUZZ_SEEDS_rig = tests/io/arm.gltf
FUZZ_SEEDS_fga = tests/fuzz/seeds/swirl.fga
FUZZ_SEEDS_image = tests/fuzz/seeds/turned.jpg
FUZZ_SEEDS_hdr = $(wildcard tests/fuzz/seeds/*.hdr tests/fuzz/seeds/*.exr)
FUZZ_SEEDS_checkpoint = tests/released/frame_5.silt

.PHONY: fuzz fuzzer
fuzz: fuzz/scene fuzz/csv fuzz/ply fuzz/mtl fuzz/rig fuzz/fga fuzz/image fuzz/hdr fuzz/checkpoint \
	fuzz/web-meshes fuzz/web-rigs

fuzzer:
	$(MAKE) BUILD=$(FUZZ) CC=clang CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link' $(FUZZ)/fuzzer

$(BUILD)/fuzzer: $(call objects_of,tests/fuzz) $(BASE) $(LIBRARIES) $(SOLVERS)
	$(LINK) $(LINK_SILT) -fsanitize=fuzzer -rdynamic

fuzz/%: fuzzer
	mkdir -p $(FUZZ)/$*/corpus
	for seed in $(FUZZ_SEEDS_$*); do cp $$seed $(FUZZ)/$*/corpus/$$(echo $$seed | tr / _); done
	cp examples/anvil.obj tests/released/particles.csv $(FUZZ)/$*
	SILT_FUZZ=$* SILT_FUZZ_DIR=$(FUZZ)/$* LP_NUM_THREADS=0 $(FUZZ)/fuzzer $(FUZZ)/$*/corpus \
		-artifact_prefix=$(FUZZ)/$*/ -max_total_time=$(FUZZ_SECONDS) -timeout=20 -verbosity=0 -print_final_stats=1

# The browser's mesh readers are TypeScript, so their property tests run for that long instead.
fuzz/web-meshes: SPEC = mesh
fuzz/web-rigs: SPEC = characters
fuzz/web-meshes fuzz/web-rigs: $$(NODE_MODULES)
	cd bindings/web && BUILD="$(abspath $(BUILD))" CHROMIUM=unused FUZZ_SECONDS=$(FUZZ_SECONDS) \
		npx playwright test tests/$(SPEC).spec.ts --grep properties
