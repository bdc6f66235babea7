"""Name a tumour's tissue of origin from somatic calls, copy number and expression.

import tumortracer_tools as tt
features = tt.featurize(calls="tumour.vcf.gz", reference="genome.fa")
predictions = tt.load_model("default").predict(features)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tumortracer_tools.errors import InputError
from tumortracer_tools.version import __version__ as __version__

__all__ = ["Cohort", "InputError", "Model", "adapt", "evaluate", "featurize", "load_model", "train"]

# Imported on first use, so that `tumortracer --help` loads no heavy library.
_MODULES = {
    "Cohort": "features.cohort",
    "Model": "library.model",
    "adapt": "library.adapt",
    "evaluate": "evaluation.evaluate",
    "featurize": "features.featurize",
    "load_model": "library.model",
    "train": "library.train",
}

if TYPE_CHECKING:
    from tumortracer_tools.evaluation.evaluate import evaluate
    from tumortracer_tools.features.cohort import Cohort
    from tumortracer_tools.features.featurize import featurize
    from tumortracer_tools.library.adapt import adapt
    from tumortracer_tools.library.model import Model, load_model
    from tumortracer_tools.library.train import train
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
