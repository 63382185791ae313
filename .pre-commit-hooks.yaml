# always_run, because the framework skips a hook with `files:` when a file is deleted.
- id: prereg-verify
  name: prereg (frozen records are intact)
  description: Block a commit that damages a frozen record, a ledger entry or a result.
  entry: prereg-commit-hook
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
- id: prereg-push
  name: prereg (the pushed history holds)
  description: Block a push with an undisclosed error, or one that rewrites what the remote knew.
  entry: prereg-ledger hook pre-push
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
