"""The hidden tests: one module for each lab, `lab_<folder name>`, which defines `LAB`."""
