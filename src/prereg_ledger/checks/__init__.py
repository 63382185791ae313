"""History in, stamps and findings out. No I/O, no clock, no printing."""
