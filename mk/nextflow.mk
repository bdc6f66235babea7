# Nextflow, Apptainer and nf-core's tools are kept outside the checkout and shared between clones.
NEXTFLOW_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tumortracer-tools
IMAGE ?= tumortracer.sif
