"""The `planner` command: a thin shell over the library."""

import io
import sys
from importlib import metadata
from typing import Annotated

import typer

import planner
from planner.cli import batches, classroom, editor, lessons, paths, review
from planner.cli.terminal import tell

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(metadata.version("planner"))
        raise typer.Exit


@app.callback()
def overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Shortest paths among polygons, and worksheets that teach how A* finds them.

    Exit status: 0 done, 1 no path exists, 2 input refused.

    Example: planner worksheet example:puzzle -o sheet.pdf --solution key.pdf
    """


def examples() -> None:
    """List the example problems. Any command reads one as example:NAME.

    Example: planner examples
    """
    for name, file in planner.examples().items():
        print(f"example:{name:<24} {file}")


for command in (
    paths.solve,
    lessons.trace,
    lessons.worksheet,
    batches.route,
    batches.matrix,
    paths.convert,
    review.review,
    classroom.generate,
    classroom.class_set,
    classroom.mark,
    editor.serve,
    examples,
):
    app.command()(command)


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="planner")
    except planner.InputError as error:
        tell(f"planner: {error}")
        sys.exit(2)
