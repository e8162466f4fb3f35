"""Refuses the command lines in which click would drop something without a word."""

import click


def refuse_dropped_options(context: click.Context, arguments: list[str]) -> None:
    """Follow the line from the main command to the last subcommand, and look at each option on the way."""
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
