"""`referee watch`."""

import argparse

SUMMARY = "TODO"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""


def run(options: argparse.Namespace) -> int:
    """TODO."""
    raise NotImplementedError
