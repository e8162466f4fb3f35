"""What all commands share: the graph that they work on, messages, results and errors."""

import io
import logging
import sys
from collections.abc import Callable
from functools import cache, wraps
from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.collector import collector_paused
from graphrec.cli.output import format_option, printable, show
from graphrec.errors import GraphrecError

if TYPE_CHECKING:
    from graphrec.graph import Graph

Function = Callable[..., Any]


class Group(click.Group):
    """The one place where an error becomes a message and an exit code."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            _refuse_dropped_options(ctx, args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A pipe on Windows, or an old locale, has an encoding that lacks the letters of many titles.
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        logger = logging.getLogger("graphrec")
        handler = _Messages()
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        try:
            return super().invoke(ctx)
        except GraphrecError as error:
            raise click.ClickException(printable(str(error), keep="\n")) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            message = f"{error.filename or 'A file'}: {error.strerror or error}"
            raise click.ClickException(printable(message)) from error
        except UnicodeEncodeError as error:
            raise click.ClickException(f"{error.object[:80]!a} is not UTF-8 text.") from error
        except MemoryError as error:
            raise click.ClickException("This machine ran out of memory.") from error
        finally:
            logger.removeHandler(handler)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def _refuse_dropped_options(context: click.Context, arguments: list[str]) -> None:
    """Refuse a repeated or empty option, of the command or any subcommand, which click would pass over."""
    given: set[str | None] = set()
    while True:
        command = context.command
        values, arguments, used = command.make_parser(context).parse_args(list(arguments))
        for option in used:
            if not isinstance(option, click.Option) or option.is_flag or option.multiple:
                continue
            if option.name in given:
                context.fail(f"{option.opts[0]} takes one value, and was given twice.")
            # An unset shell variable must not select the default, least of all the default graph.
            if values.get(option.name or "") == "":
                context.fail(f"{option.opts[0]} was given an empty value.")
            given.add(option.name)
        if not isinstance(command, click.Group) or not arguments:
            return
        name, *arguments = arguments
        if (subcommand := command.get_command(context, name)) is None:
            return
        context = subcommand.context_class(subcommand, context, name)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage(), keep="\n"), file=sys.stderr, flush=True)


def graph_options(function: Function) -> Function:
    """--home, --adopt and --scheduler, which may stand before or after the command's name."""

    def remember(context: click.Context, option: click.Parameter, value: Any) -> None:
        if value is not None and value is not False:
            context.meta[f"graphrec.{option.name}"] = value

    home = click.option(
        "--home",
        metavar="FOLDER",
        expose_value=False,
        callback=remember,
        help="The folder of the graph and its server. [default: $GRAPHREC_HOME, or your data folder]",
    )
    adopt = click.option(
        "--adopt",
        is_flag=True,
        expose_value=False,
        callback=remember,
        help="Allow building on a graph that graphrec did not load.",
    )
    return home(adopt(scheduler_option(function)))


def scheduler_option(function: Function) -> Function:
    return click.option(
        "--scheduler",
        metavar="ADDRESS",
        expose_value=False,
        callback=_use_scheduler,
        help="Run the parallel work on this Dask cluster.",
    )(function)


def refuse_graph_options(what: str) -> None:
    """For work that is done without a graph."""
    for name in ("home", "adopt"):
        if f"graphrec.{name}" in click.get_current_context().meta:
            raise click.UsageError(f"{what} uses no database, so it does not go with --{name}.")


def _use_scheduler(context: click.Context, option: click.Parameter, address: str | None) -> None:
    if address:
        from graphrec import dask_scheduler

        try:
            context.with_resource(dask_scheduler(address))
        except GraphrecError as error:
            raise click.ClickException(str(error)) from error


def pass_graph(function: Function) -> Function:
    """Give the command the `Graph` as its first argument. Its server starts only if it is used."""

    @wraps(function)
    def with_graph(*arguments: Any, **options: Any) -> Any:
        with chosen_graph() as graph:
            return function(graph, *arguments, **options)

    return graph_options(with_graph)


def shows_result(function: Function) -> Function:
    """Print the frame that the command returns, in the chosen --format."""

    @format_option
    @wraps(function)
    def with_output(*arguments: Any, output_format: str, **options: Any) -> None:
        show(function(*arguments, **options), output_format)

    return with_output


def chosen_graph() -> Graph:
    meta = click.get_current_context().meta
    return _imported_graph()(meta.get("graphrec.home"), adopt=meta.get("graphrec.adopt", False))


@cache
def _imported_graph() -> type[Graph]:
    with collector_paused():
        from graphrec.graph import Graph
    return Graph
