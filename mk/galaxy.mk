# Galaxy and planemo take 1.5 GB, so they are kept outside the checkout and shared between clones.
GALAXY_VERSION := 26.1.2
PLANEMO_VERSION := 0.75.47
GALAXY_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tumortracer-tools
export GALAXY_ENV := $(GALAXY_CACHE)/galaxy-$(GALAXY_VERSION)
export PLANEMO_ENV := $(GALAXY_CACHE)/planemo-$(PLANEMO_VERSION)
GALAXY_UV := $(GALAXY_CACHE)/uv/bin/uv

.PHONY: lint-galaxy test-galaxy

$(GALAXY_UV):
	python3 -m venv $(GALAXY_CACHE)/uv
	$(GALAXY_CACHE)/uv/bin/pip install --quiet uv

# Galaxy pins one release of certifi, which not every index serves.
$(GALAXY_ENV)/installed: | $(GALAXY_UV)
	$(GALAXY_UV) venv --quiet --clear --python python3 $(@D)
	echo certifi > $(@D)/overrides.txt
	$(GALAXY_UV) pip install --quiet --compile-bytecode --python $(@D) \
		--override $(@D)/overrides.txt galaxy==$(GALAXY_VERSION)
	touch $@

$(PLANEMO_ENV)/installed: | $(GALAXY_UV)
	$(GALAXY_UV) venv --quiet --clear --python python3 $(@D)
	$(GALAXY_UV) pip install --quiet --python $(@D) planemo==$(PLANEMO_VERSION)
	touch $@

lint-galaxy: $(PLANEMO_ENV)/installed
	$(PLANEMO_ENV)/bin/planemo lint --fail_level warn --report_level warn galaxy/tools
	$(PLANEMO_ENV)/bin/planemo workflow_lint --fail_level warn --report_level warn galaxy/workflows

# IMAGE, APPTAINER_TOOL and WITH_TOOLS come from nextflow.mk.
test-galaxy: install $(GALAXY_ENV)/installed $(PLANEMO_ENV)/installed $(IMAGE) $(APPTAINER_TOOL)
	$(WITH_TOOLS) TUMORTRACER_IMAGE=$(abspath $(IMAGE)) pytest -m galaxy tests/galaxy
