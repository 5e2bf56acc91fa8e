"""Run a notebook in a process of its own, and judge its answers from outside that process."""
