"""Everything that prints or draws a result. It knows nothing of detection."""
