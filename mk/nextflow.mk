# Nextflow, Apptainer and nf-core's tools are kept outside the checkout and shared between clones.
NEXTFLOW_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tumortracer-tools
NEXTFLOW_BIN := $(NEXTFLOW_CACHE)/nextflow-24.10.0
STRICT_PARSER := $(NEXTFLOW_CACHE)/nf-lang-25.04.0
APPTAINER_BIN := $(NEXTFLOW_CACHE)/apptainer/bin
NF_CORE_BIN := $(NEXTFLOW_CACHE)/nf-core-4.2.1/bin
IMAGE ?= tumortracer.sif

# A nextflow or apptainer that is on PATH already is used as it is.
NEXTFLOW_TOOL := $(if $(shell command -v nextflow),,$(NEXTFLOW_BIN)/nextflow)
APPTAINER_TOOL := $(if $(shell command -v apptainer),,$(APPTAINER_BIN)/apptainer)
WITH_TOOLS := PATH="$(abspath $(VENV))/bin:$$PATH:$(NEXTFLOW_BIN):$(APPTAINER_BIN):$(NF_CORE_BIN)"
IMAGE_SOURCES := pyproject.toml requirements.lock containers/tumortracer.def containers/install.sh \
	$(shell find python -type f -not -name '*.pyc')

.PHONY: image lint-nextflow test-nextflow test-container

$(NEXTFLOW_BIN)/nextflow:
	mvn --batch-mode --quiet --file tests/nextflow/engine/pom.xml \
		dependency:copy-dependencies -DoutputDirectory=$(@D)/lib
	cp tests/nextflow/engine/nextflow $@

$(STRICT_PARSER)/installed:
	mvn --batch-mode --quiet --file tests/nextflow/strict/pom.xml \
		dependency:copy-dependencies -DoutputDirectory=$(@D)
	touch $@

$(APPTAINER_BIN)/apptainer:
	micromamba create --yes --quiet --prefix $(dir $(@D)) --channel conda-forge apptainer=1.4

$(NF_CORE_BIN)/nf-core:
	python3 -m venv $(dir $(@D))
	$(@D)/pip install --quiet nf-core==4.2.1

image: $(IMAGE)

$(IMAGE): $(IMAGE_SOURCES) | $(APPTAINER_TOOL)
	$(WITH_TOOLS) containers/build_image.sh $@ $(NEXTFLOW_CACHE)/debian-12

lint-nextflow: $(NF_CORE_BIN)/nf-core $(NEXTFLOW_TOOL) $(STRICT_PARSER)/installed
	java -cp '$(STRICT_PARSER)/*' tests/nextflow/strict/StrictSyntax.java \
		$$(git ls-files '*.nf' '*.config' ':!nf-test.config')
	$(WITH_TOOLS) unshare --map-root-user --net $(NF_CORE_BIN)/python tests/nextflow/nf_core_lint.py

# `nextflow lint` runs only with Nextflow 25.04 or newer, and the modules' tests only with nf-test.
test-nextflow: install $(NEXTFLOW_TOOL) $(NF_CORE_BIN)/nf-core
	$(WITH_TOOLS) pytest -m nextflow tests/nextflow

test-container: install $(IMAGE) $(NEXTFLOW_TOOL) $(APPTAINER_TOOL) $(NF_CORE_BIN)/nf-core
	$(WITH_TOOLS) TUMORTRACER_IMAGE=$(abspath $(IMAGE)) pytest -m container tests/container
