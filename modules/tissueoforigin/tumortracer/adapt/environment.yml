---
# No public channel has the package. `local` is where `conda build` puts it.
channels:
  - conda-forge
  - bioconda
dependencies:
  - local::tumortracer-tools=0.3.0
