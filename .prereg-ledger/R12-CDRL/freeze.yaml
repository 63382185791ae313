format: 1
entry: freeze
id: R12-CDRL
path: records/r12-cdrl/plan.md
digest: sha256:3828e6206b3f6b8c11ff022b87023ab5ad39c078d92ad8cf32c3b23b30beb921
lines: 52
title: 'R12 CDRL: do shortened histories teach a network more?'
state: frozen
results:
- records/r12-cdrl/results/
- records/r12-cdrl/results/seed_*/eval.json
