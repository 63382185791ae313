format: 1
entry: run
commit: a259d3aa967bc20811149af259370df3c855b905
digest: sha256:21424ace9074b2c32b38cec59f4635f1ca326d9c0c0815545e35cacab5254d3d
command:
- tee
- records/s2.1/results/summary.json
started: '2027-01-04T11:48:46.814494Z'
exit_code: 0
wrote:
  records/s2.1/results/summary.json: sha256:382300517ab1edcb6508402685fc06393eeef0935c0cd3437b7ab8568b0393e6
