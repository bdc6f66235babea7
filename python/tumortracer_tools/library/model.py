"""The model that users hold, which predicts, explains and saves itself."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from tumortracer_tools.features.cohort import Features, as_cohort
from tumortracer_tools.features.frames import PathOrFrame
from tumortracer_tools.features.options import Clinical, PathLike
from tumortracer_tools.model import file
from tumortracer_tools.model.model import StoredModel
from tumortracer_tools.model.predict import predict

if TYPE_CHECKING:
    from .explanation import Explanation


@dataclass(repr=False)
class Model(StoredModel):
    def predict(
        self, features: Features, samples: PathOrFrame | None = None, **clinical: Unpack[Clinical]
    ) -> pd.DataFrame:
        """Name each sample's tissue of origin.

        Args:
            features: What `featurize` returns, paths of feature tables, or a list of either.
            samples: A sheet of what is known of the patients, as a path or a DataFrame.
            **clinical: For a single sample, the sheet's columns as keywords: `sex`, `age`,
                `biopsy_site`, `histology`, `excluded_sites` and `stains`.

        Returns:
            The columns of predictions.tsv. Only a row whose `called` is "yes" is an answer.
        """
        return predict(self, as_cohort(features, samples, **clinical))

    def explain(
        self, features: Features, samples: PathOrFrame | None = None, **clinical: Unpack[Clinical]
    ) -> "Explanation":
        """Make each tumour's report. The parameters are those of `predict`.

        Returns:
            The reports by sample, which a notebook shows and `write` saves.
        """
        from .explanation import Explanation  # slow to import

        return Explanation(self, as_cohort(features, samples, **clinical))

    def save(self, path: PathLike) -> None:
        """Write the model to the one file `path`, which `load_model` opens."""
        file.save_model(self, Path(path))


def load_model(name_or_path: PathLike = "default", threads: int = 1) -> Model:
    """Open a model.

    Args:
        name_or_path: "default", "tumortracer-pm", "tumortracer-pm-cn", "toome", or a file from
            `train` or `adapt`.
        threads: How many threads prediction may use. They change no result.

    Returns:
        The model, with `predict`, `explain` and `save`.
    """
    return Model(**vars(file.load_model(name_or_path, threads)))
