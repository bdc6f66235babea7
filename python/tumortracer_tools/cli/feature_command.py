"""What every command that writes a feature table does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.kinds import Kind


def write_features(kind: Kind, paths: Sequence[Path], output: Path, **settings: Any) -> None:
    from tumortracer_tools.features.inputs import make_table
    from tumortracer_tools.features.table_file import write_table
    from tumortracer_tools.output import whole_file
    from tumortracer_tools.progress import working

    with whole_file(output) as draft, working(f"Making the table of {kind}"):
        table = make_table(kind, paths, FeatureOptions(**settings))
        write_table(table, draft)
    click.echo(table.summary(), err=True)
