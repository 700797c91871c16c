"""What each spot of ink on the flattened sheet is."""
