"""`treeschool grade`: spreading a class over workers, and storing what they find."""
