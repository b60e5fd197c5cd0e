"""The course as a static website, in which the reader's browser runs and checks their code."""
