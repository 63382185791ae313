# Settings for prereg-ledger. Unlike the entries beside it, this file may be edited.

# Set to false only if pull requests are never squashed.
squash_merges: true

# A file here that no record claims is reported.
results:
- results/
