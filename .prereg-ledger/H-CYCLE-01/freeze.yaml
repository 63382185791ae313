format: 1
entry: freeze
id: H-CYCLE-01
path: records/h-cycle-01/plan.md
digest: sha256:29512bf1c778873f70d47351480c17b0808f66470ea4c8136d2042165250dd45
lines: 71
title: 'H-CYCLE-01: should an agent''s layers update in the golden ratio?'
state: frozen
results:
- records/h-cycle-01/scores/
- records/h-cycle-01/proofs.json
- records/h-cycle-01/scores/over_flat.csv
- records/h-cycle-01/scores/over_reversed.csv
- records/h-cycle-01/scores/over_decoys.csv
- records/h-cycle-01/scores/summary.json
