import msgspec

from tumortracer_tools.model.model import StoredModel


def changed(model, **parts):
    """A copy with these parts of its manifest replaced."""
    return StoredModel(msgspec.structs.replace(model.manifest, **parts), model.graphs)
