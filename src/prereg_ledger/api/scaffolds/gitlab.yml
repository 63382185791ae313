prereg:
  image: python:3.12
  variables:
    GIT_DEPTH: "0"
    PREREG_SOURCE: @SOURCE@
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push"
  script:
    - python -m pip install "$PREREG_SOURCE"
    # After a force push the old tip is on no branch, so it is fetched by its id.
    - |
      if [ -n "$CI_MERGE_REQUEST_DIFF_BASE_SHA" ]; then
        prereg verify --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      else
        git fetch --quiet origin "$CI_COMMIT_BEFORE_SHA" || true
        prereg verify --trusted "$CI_COMMIT_BEFORE_SHA"
      fi
