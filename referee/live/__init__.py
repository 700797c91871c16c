"""From frames to new ink on a sheet. It knows no rules."""
