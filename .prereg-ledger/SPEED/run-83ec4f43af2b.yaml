format: 1
entry: run
commit: a53a091aaf20fd5b029192acbea2312fec549244
digest: sha256:3ac2e26d271bd50bcf1f4880bc1adc2c62b3aaba648ee462ab37a2ac45249351
command:
- sh
- -c
- python -m benchmarks --peers "$PEERS" --long-history "$GIT_CLONE" --audit "$SHOHIN" --keep "$INPUTS" --json records/speed/results/figures.json
started: '2027-01-04T12:34:42.942499Z'
exit_code: 0
wrote:
  records/speed/results/figures.json: sha256:82b3fa89eaea88c1b9015e44d534c4e95b71e41322a46afb56fcc1275590daa4
