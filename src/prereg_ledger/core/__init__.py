"""A repository's past as plain data, and the questions that can be asked of it."""
