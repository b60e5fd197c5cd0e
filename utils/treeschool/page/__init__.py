"""The toolkit inside the website's pages, where Python has NumPy, and no IPython or threads."""
