"""Canonical text, digests, globs and the other string work that everything else rests on."""
