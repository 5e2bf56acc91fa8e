"""Grade a class: collect the notebooks, run each one confined, and report."""
