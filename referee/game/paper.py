"""The sizes of paper that the referee knows by name, as width and height in millimetres."""

A4_MM = (210.0, 297.0)
LETTER_MM = (215.9, 279.4)
A5_MM = (148.0, 210.0)
