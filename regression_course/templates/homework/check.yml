name: Check the homework

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install ./course-package
      - run: course check ./*.ipynb --junit results.xml
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: results
          path: results.xml
