format: 1
entry: run
commit: 7bff97a1b793f966e5a1766ba9852957fc6ef72e
digest: sha256:8504010e6cfebfaa1b3caa7f46ee896cc49620f65a4a5ab6f4e0ba7ab070319c
command:
- sh
- -c
- python -m benchmarks --peers "$PEERS" --long-history "$GIT_CLONE" --audit "$SHOHIN" --keep "$INPUTS" --json records/speed-2/results/figures.json
started: '2027-01-04T13:04:30.759313Z'
exit_code: 0
wrote:
  records/speed-2/results/figures.json: sha256:ce286c21da8fbac776c84c279c06b801357d370b679f7f3e15b103f49151f9d3
