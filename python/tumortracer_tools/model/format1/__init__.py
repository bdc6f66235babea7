"""The migration of format 1, whose encoders and calibration were code, to a typed manifest."""

from typing import Any

import msgspec

from tumortracer_tools.model.manifest import FORMAT_VERSION, Manifest

from .calibration import ensemble


def migrate(old: dict[str, Any]) -> Manifest:
    schema, calibration = old["schema"], old["calibration"]
    if old["method"] == "ensemble":
        method = msgspec.to_builtins(ensemble(schema, calibration, old["classes"]))
    else:
        method = {"name": old["method"], "mean_spectrum": schema.get("usual_spectrum")}
        method |= schema | calibration
    return msgspec.convert(old | {"format": FORMAT_VERSION, "method": method}, Manifest)
