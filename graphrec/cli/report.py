"""`graphrec report`."""

import click

COMMANDS: list[click.Command] = []
