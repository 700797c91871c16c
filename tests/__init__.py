"""A regular package, so that the stray `tests` package which hershey-fonts installs cannot shadow this one."""
