"""JupyterLab as `course start` runs it. Nothing here changes a setting of the user."""
