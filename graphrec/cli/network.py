"""`graphrec network`."""

import click

COMMANDS: list[click.Command] = []
