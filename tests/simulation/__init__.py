"""Researchers, honest and not, who play random studies through the real commands."""
