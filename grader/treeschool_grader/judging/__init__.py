"""Running the judge over a class's attempts, and keeping its results."""
