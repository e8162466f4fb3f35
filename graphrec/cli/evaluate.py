"""`graphrec evaluate`."""

import click

COMMANDS: list[click.Command] = []
