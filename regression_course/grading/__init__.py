"""Grade a class: collect the notebooks, run each one in a sandbox, and report."""
