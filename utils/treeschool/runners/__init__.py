"""Running an answer on its cases: in this kernel, or in a process of its own."""
