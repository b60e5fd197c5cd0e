"""Made-up students' notebooks, graded and held against what a real Jupyter kernel says of them.

The promise on trial: if `check(f)` passes when the saved notebook runs from top to bottom, a right
answer gets full points; a wrong one gains nothing; and `check_saved` agrees with the grader.

So as to judge the grader from outside, this package uses its command line, `check_saved` and the
labs' declarations. Each notebook is also graded in new interpreters, which must change no points.
"""
