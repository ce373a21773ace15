"""The description of the API, and the files that are generated from it."""
