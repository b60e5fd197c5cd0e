"""A course's books: reading the record, adding to it, and keeping every page in step with it."""

from treeschool_grader.books.books import Books, open_books, read_term
from treeschool_grader.books.publishing import Outcome, finish

__all__ = ["Books", "Outcome", "finish", "open_books", "read_term"]
