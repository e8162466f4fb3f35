"""`graphrec content`."""

import click

COMMANDS: list[click.Command] = []
