prereg:
  stage: .post  # Every pipeline has this stage, and it starts no pipeline by itself.
  needs: []
  # Join every pipeline. The pipeline's own rules say which ones there are.
  rules:
    - if: $CI_PIPELINE_SOURCE
  inherit:
    default: [tags]
  image: python:3.12
  variables:
    GIT_STRATEGY: clone
    GIT_DEPTH: "0"
    PREREG_REQUIREMENT: @SOURCE@
  script:
    - python -m pip install "${PREREG_REQUIREMENT:?Set the variable PREREG_SOURCE to git+URL of prereg-ledger}"
    # After a force push the old tip is on no branch, so it is fetched by its id.
    - |
      if [ -n "$CI_MERGE_REQUEST_DIFF_BASE_SHA" ]; then
        prereg verify --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
      else
        git fetch --quiet origin "$CI_COMMIT_BEFORE_SHA" || true
        prereg verify --trusted "$CI_COMMIT_BEFORE_SHA"
      fi
