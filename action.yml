name: prereg verify
description: Check that each pre-registered prediction came before its result.

inputs:
  base:
    description: The base of a pull request, to find order that a squash would lose.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  trusted:
    description: A commit or a saved JSON report, to find rewritten history. On a push, the tip that it replaced.
    default: ${{ github.event_name == 'push' && github.event.before || '' }}
  strict:
    description: Whether warnings fail too.
    default: "false"
  tsa-roots:
    description: A PEM or DER file with the timestamp roots that you trust.
    default: ""
  sarif-file:
    description: Also write the findings to this file as SARIF.
    default: ""
  working-directory:
    description: The clone to check.
    default: "."

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install prereg-ledger
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/prereg"
        PATH="$RUNNER_TEMP/prereg/bin:$RUNNER_TEMP/prereg/Scripts:$PATH"
        cd "$GITHUB_ACTION_PATH"
        python -m pip install --quiet ".[parquet,timestamp]"
    - name: Verify
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        TRUSTED: ${{ inputs.trusted }}
        STRICT: ${{ inputs.strict }}
        ROOTS: ${{ inputs.tsa-roots }}
        SARIF: ${{ inputs.sarif-file }}
      run: |
        PATH="$RUNNER_TEMP/prereg/bin:$RUNNER_TEMP/prereg/Scripts:$PATH"
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --unshallow origin "$(git rev-parse HEAD)" || true
        fi
        if [[ $BASE = origin/* ]] && ! git cat-file -e "$BASE" 2>/dev/null; then
          git fetch --quiet origin "refs/heads/${BASE#origin/}:refs/remotes/$BASE" || true
        fi
        # After a force push the old tip is on no branch, so it is fetched by its id.
        if [[ $TRUSTED =~ ^[0-9a-f]{40,64}$ && $TRUSTED =~ [^0] ]] && ! git cat-file -e "$TRUSTED" 2>/dev/null; then
          git fetch --quiet origin "$TRUSTED" || true
        fi
        command=(prereg-ledger verify ${BASE:+"--base=$BASE"} ${TRUSTED:+"--trusted=$TRUSTED"} ${ROOTS:+"--tsa-roots=$ROOTS"})
        if [ "$STRICT" = true ]; then command+=(--strict); fi
        if [ -n "$SARIF" ]; then "${command[@]}" --format sarif --output="$SARIF" || true; fi
        "${command[@]}" --format github
