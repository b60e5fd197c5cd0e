"""Do the bars of the two capstones give one verdict with every version of the libraries?"""
