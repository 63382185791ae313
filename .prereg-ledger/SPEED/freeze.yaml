format: 1
entry: freeze
id: SPEED
path: records/speed/plan.md
digest: sha256:3ac2e26d271bd50bcf1f4880bc1adc2c62b3aaba648ee462ab37a2ac45249351
lines: 59
title: 'SPEED: does prereg-ledger 0.1.0 meet its speed targets?'
state: frozen
results:
- records/speed/results/
- records/speed/results/figures.json
