# make python, make test-python. See docs/python.md.

# The Python that `make deps` installs packages for, which may not be the first on the PATH.
PYTHON ?= $(firstword $(wildcard build/deps/python/bin/python3 /usr/bin/python3) python3)
PORT_PACKAGES += $(if $(filter python test-python lint-python,$(MAKECMDGOALS)),\
	python3-pip python3-hatchling python3-cffi)
PORT_PACKAGES += $(if $(filter test-python lint-python,$(MAKECMDGOALS)),\
	python3-numpy python3-tqdm python3-venv python3-pytest python3-matplotlib python3-ipython mypy git)

PYTHON_BUILD = $(BUILD)/python
# What the package holds beside its source.
PYTHON_NATIVE = $(PYTHON_BUILD)/native
PYTHON_ENV = $(PYTHON_BUILD)/env

.PHONY: python python-native test-python lint-python

$(PYTHON_NATIVE)/_ffi.py $(PYTHON_BUILD)/defaults.c &: bindings/python/declarations.py $(PUBLIC_HEADERS) | $(AFTER_DEPS)
	@mkdir -p $(PYTHON_NATIVE)
	$(PYTHON) $< include $(PYTHON_NATIVE)/_ffi.py $(PYTHON_BUILD)/defaults.c $(CC)

$(PYTHON_BUILD)/defaults.o: $(PYTHON_BUILD)/defaults.c
	$(CC) $(PUBLIC) $(CFLAGS) -fPIC -c -o $@ $<

# Both libraries as one, so that no other silt on the machine can stand in for either.
$(PYTHON_NATIVE)/lib/libsilt-python.so: $(PYTHON_BUILD)/defaults.o $(call objects_of,io) $(ENGINE)
	@mkdir -p $(@D)
	$(LINK) -shared $(LINK_IO) -Wl,-S

python-native: $(PYTHON_NATIVE)/_ffi.py $(PYTHON_NATIVE)/lib/libsilt-python.so $(SOLVERS) $(ALTERNATES)
	rm -rf $(PYTHON_NATIVE)/lib/silt && mkdir $(PYTHON_NATIVE)/lib/silt
	cp -L $(SOLVERS) $(ALTERNATES) $(PYTHON_NATIVE)/lib/silt

# pip runs a second make, which must not find this one at work in the same folder.
python: python-native | $(if $(filter test-python,$(MAKECMDGOALS)),all)
	rm -f $(BUILD)/dist/silt-*.whl
	+SILT_BUILD="$(BUILD)" $(PYTHON) -m pip wheel --quiet --no-index --no-deps --no-build-isolation -w $(BUILD)/dist .
	chmod a+r $(BUILD)/dist/silt-*.whl

# The tests see only the wheel, installed as a user would have it.
test-python: all dist python lint-python
	rm -rf $(PYTHON_ENV)
	$(PYTHON) -m venv --system-site-packages --without-pip $(PYTHON_ENV)
	$(PYTHON_ENV)/bin/python -m pip install --quiet --no-index --ignore-installed --no-deps $(BUILD)/dist/silt-*.whl
	SILT_BUILD="$(abspath $(BUILD))" $(PYTHON_ENV)/bin/python -B -m pytest $(TEST_FLAGS)

# Debian has no ruff. Unless there is one already, it comes from conda-forge.
RUFF ?= $(or $(shell command -v ruff),$(PYTHON_BUILD)/ruff/bin/ruff)

$(PYTHON_BUILD)/ruff/bin/ruff:
	@command -v micromamba >/dev/null || { echo "Install ruff, or micromamba to fetch it with." >&2; exit 1; }
	micromamba create -qy -p $(abspath $(PYTHON_BUILD))/ruff -c conda-forge --no-deps ruff=0.16

lint-python: $$(filter $(PYTHON_BUILD)/%,$$(RUFF)) | $(AFTER_DEPS)
	$(RUFF) check --no-cache .
	$(RUFF) format --no-cache --check bindings/python
	$(PYTHON) -m mypy --cache-dir $(PYTHON_BUILD)/mypy
