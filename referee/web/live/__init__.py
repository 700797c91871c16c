"""Live refereeing on the page."""
