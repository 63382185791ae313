"""Records: their front matter, their prose and their appended blocks."""
