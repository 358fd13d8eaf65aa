"""From a file's bytes to columns of numbers and codes.

`read` tells the format and hands the bytes to that format's module, which returns a `Sheet`: the
cells, and whatever the format declares about them. `columns` then decides what each column holds,
and guesses only where neither the study nor the format says.
"""
