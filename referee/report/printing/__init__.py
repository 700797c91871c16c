"""Boards and booklets to print. A page is a list of lines and words in millimetres, which `formats` writes out."""
