"""The numbers that adapting depends on. An adapted model keeps them in its provenance."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AdaptSettings:
    folds: int = 5  # of the cross-validation by patient
    min_patients: int = 40  # with a combination of inputs, for it to be adapted
    min_site_patients: int = 5  # of a site, for the local learner to know it
    min_feature_patients: int = 3  # with a feature, so that no coefficient tells of one patient
    min_added_patients: int = 25  # of a new site
    min_known_sites: int = 3  # to tell a new site from; fewer cannot stand for all the others
    inverse_penalty: float = 15  # scikit-learn's C, for features whose variances add up to 1
    min_parent_weight: float = 0.1  # its evidence counts less the more overconfident it proves
    max_parent_weight: float = 0.9  # under 1, since the learner repeats some of that evidence
    local_weight: float = 0.4  # more would draw in tumours of the sites that the lab lacks
    added_share: float = 2.5  # a new site's prior, in multiples of the median site's
    local_mix_share: float = 0.9  # of the prior, with --local-mix; the rest keeps all sites open
    min_gain: float = 1  # in standard errors of held-out accuracy, for a change to be kept
    surest_calls: int = 20  # calls that are still made where no threshold makes calls 95% right
    misspelling: float = 0.8  # difflib's similarity from which a label is a known one, mistyped


SETTINGS = AdaptSettings()
