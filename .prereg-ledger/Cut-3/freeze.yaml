format: 1
entry: freeze
id: Cut-3
path: records/cut-3/plan.md
digest: sha256:02b15e49f25434db528585833c8d174adb5e18e58876208745da5d34488d2ab5
lines: 44
title: 'Cut-3: does an agent read the sun''s height from a halo''s geometry?'
state: held
results:
- records/cut-3/results/
- records/cut-3/results/frames.csv
- records/cut-3/results/edits.json
