# Everything that a release uploads, in dist/. See docs/containers.md.
VERSION := $(shell sed -n 's/^__version__ = "\(.*\)"/\1/p' python/tumortracer_tools/version.py)
TAG := tumortracer.localhost/tumortracer-tools:$(VERSION)
DOCKER ?= docker
CONDA ?= conda
CHANNELS ?= conda-forge bioconda
RELEASES := release-python release-conda release-apptainer release-docker release-galaxy

.PHONY: release committed $(RELEASES)

release: $(RELEASES)
	cd dist && find . -type f -not -name SHA256SUMS -not -path '*/.cache/*' \
		| sort | xargs sha256sum > SHA256SUMS

# The conda package is built from the last commit, and the others must hold the same.
committed:
	@test -z "$$(git status --porcelain)" || { echo "Commit your changes first." >&2; exit 1; }
	mkdir -p dist

release-python: committed | $(GALAXY_UV)
	$(GALAXY_UV) build --quiet --no-create-gitignore --out-dir dist

release-conda: committed
	$(CONDA) build --no-anaconda-upload --override-channels \
		$(addprefix --channel ,$(CHANNELS)) --output-folder dist/conda containers/conda

release-apptainer: committed $(IMAGE)
	cp $(IMAGE) dist/tumortracer-$(VERSION).sif

release-docker: committed
	$(DOCKER) build $(DOCKER_OPTIONS) --file containers/Dockerfile --tag $(TAG) .
	$(DOCKER) save --output dist/tumortracer-$(VERSION).docker.tar $(TAG)
	gzip --force dist/tumortracer-$(VERSION).docker.tar

release-galaxy: committed
	git archive --output dist/tumortracer-$(VERSION).toolshed.tar.gz HEAD:galaxy/tools
	cp galaxy/workflows/*.gxwf.yml dist/
