"""Evidence from outside the commit graph: signatures and timestamps."""
