# Builds the package from this checkout's last commit; see docs/containers.md.
{% set project = load_file_data("../../pyproject.toml", from_recipe_dir=True)["project"] %}
{% set version = load_file_regex(load_file="../../python/tumortracer_tools/version.py", regex_pattern='__version__ = "(.+)"', from_recipe_dir=True)[1] %}

package:
  name: {{ project["name"] }}
  version: {{ version }}

source:
  git_url: ../..

build:
  noarch: python
  number: 0
  script: python -m pip install . --no-deps --no-build-isolation
  entry_points:
    - tumortracer = tumortracer_tools.cli:main

requirements:
  host:
    - hatchling >=1.27
    - pip
    - python {{ project["requires-python"] }}
  run:
    - python {{ project["requires-python"] }}
    {% for requirement in project["dependencies"] %}
    - {{ requirement | replace("matplotlib", "matplotlib-base") | replace("zlib-ng", "python-zlib-ng") | replace(">=", " >=") }}
    {% endfor %}

test:
  commands:
    - tumortracer run --example --pdf --outdir demo

about:
  summary: {{ project["description"] }}
  license: {{ project["license"] }}
  license_file: {{ project["license-files"] }}
