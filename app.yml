# The GitHub App's manifest: the least that Plimsoll needs.
name: Plimsoll
description: Release triage by slash command, lifecycle sweeps, and compatibility warnings on pull requests.
public: false

default_permissions:
  metadata: read # a commenter's role in the repository
  contents: read # the config, and the files that a pull request changes. /cherry-pick, merging and release.draft need write
  issues: write # label, comment on, close and reopen issues; create labels
  pull_requests: write # the same on pull requests, which GitHub grants separately
  checks: write # the check runs: compatibility, config and the merge gate
  merge_queues: read # hear when a merge queue wants a verdict
  members: read # `member` and `team:` in `allow` and `triagers`

default_events:
  - issues # commands in a body, needs-* labels, revival
  - issue_comment # commands, on issues and pull requests
  - pull_request # automatic labels, compatibility, the merge gate and cherry-picks
  - pull_request_review # commands in a review
  - pull_request_review_comment # commands in a review thread
  - check_run # the Re-run button, and merging when CI finishes
  - check_suite # the Re-run all button
  - merge_group # verdicts for a merge queue
  - push # rechecks pull requests when the config, CODEOWNERS or an OWNERS file changes, or a branch is forced
  - release # tells pull requests and issues of a published release, with release.notify
  - member # rechecks them when a collaborator's access changes
  - membership # or someone leaves a team
  - organization # or the organisation
  - team # or a team's access changes
  - label # drops the cached list of labels
  - milestone # drops the cached list of milestones
