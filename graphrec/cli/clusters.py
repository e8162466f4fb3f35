"""`graphrec clusters`."""

import click

COMMANDS: list[click.Command] = []
