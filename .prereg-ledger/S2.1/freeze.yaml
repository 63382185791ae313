format: 1
entry: freeze
id: S2.1
path: records/s2.1/plan.md
digest: sha256:21424ace9074b2c32b38cec59f4635f1ca326d9c0c0815545e35cacab5254d3d
lines: 46
title: 'S2.1: do corrections change a model that may look nothing up?'
state: frozen
results:
- records/s2.1/results/
- records/s2.1/results/summary.json
