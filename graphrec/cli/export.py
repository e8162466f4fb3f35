"""`graphrec export`."""

import click

COMMANDS: list[click.Command] = []
