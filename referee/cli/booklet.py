"""`referee booklet`: the rules, boards of rising difficulty and a score sheet."""

import argparse

from referee.cli.printing import add_order_arguments, destination, order_from, save

SUMMARY = "Make a PDF booklet to print: the rules, 25 boards from easy to hard, and a score sheet."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add_order_arguments(parser, "a .pdf file")


def run(options: argparse.Namespace) -> int:
    """Deal the boards and save the booklet."""
    folder, name = destination(options.out, (".pdf",))
    from referee.report.printing.order import booklet

    return save(booklet(order_from(options)), folder, name)
