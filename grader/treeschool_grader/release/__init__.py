"""Packages that leave the course folder: the students' own, and Gradescope's."""
