"""The games in millimetres: no pixels and no I/O."""
