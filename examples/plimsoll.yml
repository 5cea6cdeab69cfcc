name: Plimsoll

on:
  issues:
    # GitHub Enterprise Server may lack typed and untyped: delete them there
    types:
      [opened, edited, reopened, labeled, unlabeled, assigned, unassigned, milestoned, demilestoned, typed, untyped]
  issue_comment:
    types: [created, edited, deleted]
  pull_request_target: # a public repository must allow this event: see Settings, Actions, Policies
    types:
      - opened
      - edited
      - closed
      - reopened
      - synchronize
      - stacked # GitHub Enterprise Server lacks this type: delete the line there
      - ready_for_review
      - converted_to_draft
      - review_requested
      - labeled
      - unlabeled
      - assigned
      - unassigned
      - milestoned
      - demilestoned
  pull_request_review:
    types: [submitted, edited, dismissed]
  pull_request_review_comment:
    types: [created, edited]
  merge_group:
  release: # for release.notify
    types: [published, released]
  push: # a change to the config or to the owners updates the open pull requests
    branches: ["**"]
    paths: [.github/plimsoll.yml, .github/plimsoll.yaml, "**/CODEOWNERS", "**/OWNERS", OWNERS_ALIASES]
  schedule: # in a private repository, these two cost at least 750 Actions minutes a month
    - cron: "17 * * * *" # checks the pull requests that no event could
    - cron: "47 3 * * *" # sweeps too, or previews until lifecycle.enabled is set
  workflow_dispatch:
    inputs:
      command:
        description: "Such as: sweep --limit 10"
        required: true

permissions:
  contents: read
  issues: write
  pull-requests: write
  checks: write
  statuses: write

# One item's runs go one at a time. Without `queue`, a newer run cancels the one that waits, and its command with it.
concurrency:
  group: plimsoll-${{ github.event.issue.number || github.event.pull_request.number || github.event.merge_group.head_sha || github.event.after || 'repository' }}
  queue: max # GitHub Enterprise Server lacks this key: delete the whole block there

jobs:
  plimsoll:
    runs-on: ubuntu-latest
    steps:
      - uses: plimsoll-bot/plimsoll@v0
        with:
          command: ${{ inputs.command }}
