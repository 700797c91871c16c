"""From the sheet's segmentation to shots: each dot, its mark, and the mirror between them."""
