"""The ``evaluate`` commands."""

import typer

app = typer.Typer(help="Measure a model on a labelled corpus.")
