"""From the sheet's segmentation to each player's shapes."""
