format: 1
entry: freeze
id: SPEED-2
path: records/speed-2/plan.md
digest: sha256:8504010e6cfebfaa1b3caa7f46ee896cc49620f65a4a5ab6f4e0ba7ab070319c
lines: 60
title: 'SPEED-2: are the same targets met once blobs are read in batches?'
state: frozen
results:
- records/speed-2/results/
- records/speed-2/results/figures.json
