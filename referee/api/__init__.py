"""The public functions. Each imports its heavy parts only when it is called."""
