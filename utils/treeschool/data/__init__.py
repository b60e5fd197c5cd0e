"""The course's tables. Origins, credits and licences are in docs/data.md.

Each loader returns a fresh pandas DataFrame whose last column is the one to predict.
pandas is imported only when a loader is called, so that `import treeschool` stays quick.
"""

from treeschool.data.prepare import split_rows, to_numbers
from treeschool.data.real import adult, diamonds, flights, mushrooms, penguins
from treeschool.data.small import animals, five_rows, toy_mushrooms

__all__ = [
    "adult",
    "animals",
    "diamonds",
    "five_rows",
    "flights",
    "mushrooms",
    "penguins",
    "split_rows",
    "to_numbers",
    "toy_mushrooms",
]
