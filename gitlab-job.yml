# A job that has the council review each merge request. docs/pull-requests.md shows how to include it.
council-review:
  # Go is used only if COUNCIL_REVISION is no release with a helper to download.
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  needs: []
  # Two jobs at once could each post the same finding.
  resource_group: council-review-$CI_MERGE_REQUEST_IID
  # The job has keys, so it gets neither the merge request's files nor the project's default scripts.
  variables:
    GIT_STRATEGY: none
  before_script: []
  after_script: []
  cache: []
  script:
    - council=$(mktemp -d)
    - git -C "$council" init --quiet
    - git -C "$council" fetch --quiet --depth 1 "${COUNCIL_SOURCE:?}" "${COUNCIL_REVISION:?}"
    - git -C "$council" checkout --quiet FETCH_HEAD
    - sh "$council/scripts/council" ci
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
