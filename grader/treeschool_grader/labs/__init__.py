"""The hidden tests: one module a lab, `lab_<folder name>`, whose `LAB` declares it."""
