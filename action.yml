name: claude-council
description: Has several vendors' models review a pull request, and posts what they find. It needs no checkout.
branding:
  icon: users
  color: purple

inputs:
  flags:
    description: Flags of `council review`, such as `--strict --budget 2`. They follow `--post --fail-on-block`.
    default: ""
  pull-request:
    description: The number of the pull request, for an event that has none.
    default: ""
  github-token:
    description: The token that reads the pull request and posts to it.
    default: ${{ github.token }}

outputs:
  outcome:
    description: One of pass, block, inconclusive, empty and unreviewed.
    value: ${{ steps.review.outputs.outcome }}
  blockers:
    description: How many findings block.
    value: ${{ steps.review.outputs.blockers }}
  report:
    description: The path of the whole report, in Markdown, or nothing.
    value: ${{ steps.review.outputs.report }}

runs:
  using: composite
  # The workspace may hold the pull request's own files, so Go is only ever run in the action's directory.
  steps:
    - id: helper
      name: Download the helper, or build it with the runner's Go
      shell: bash
      working-directory: ${{ github.action_path }}
      run: sh scripts/council version || echo "missing=true" >>"$GITHUB_OUTPUT"

    - if: steps.helper.outputs.missing == 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - if: steps.helper.outputs.missing == 'true'
      name: Build the helper
      shell: bash
      working-directory: ${{ github.action_path }}
      run: sh scripts/council version

    - id: review
      name: Review
      shell: bash
      env:
        COUNCIL_FLAGS: ${{ inputs.flags }}
        NUMBER: ${{ inputs.pull-request }}
        GITHUB_TOKEN: ${{ inputs.github-token }}
      run: sh "$GITHUB_ACTION_PATH/scripts/council" ci ${NUMBER:+"$NUMBER"}
