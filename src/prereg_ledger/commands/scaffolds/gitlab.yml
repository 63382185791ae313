prereg:
  image: python:3.12
  variables:
    GIT_DEPTH: "0"
    SOURCE: @SOURCE@
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push"
  script:
    - python -m pip install "${SOURCE:?Set the variable PREREG_SOURCE to git+URL of prereg-ledger}"
    # After a force push the old tip is on no branch, so it is fetched by its id.
    - |
      if [ -n "$CI_MERGE_REQUEST_DIFF_BASE_SHA" ]; then
        prereg verify --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
      else
        git fetch --quiet origin "$CI_COMMIT_BEFORE_SHA" || true
        prereg verify --trusted "$CI_COMMIT_BEFORE_SHA"
      fi
