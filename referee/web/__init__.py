"""The web page, the HTTP API behind it, and the games that they keep."""
