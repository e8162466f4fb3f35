"""`graphrec reproduce`."""

import click

COMMANDS: list[click.Command] = []
