import { nodeAt } from '../policy/formats/yaml.js'
import { entriesAt, oneDocument, oneOrMany, textsAt } from './checkout.js'

export const WORKFLOW_PATHS = ['.github/workflows/plimsoll.yml', '.github/workflows/plimsoll.yaml'] as const

/** `OWNER/REPO@vMAJOR`, from a package.json. */
export function actionReference({ repository, version }: { repository: { url: string }; version: string }): string {
  const name = repository.url
    .replace(/\.git$/, '')
    .split(/[/:]/)
    .slice(-2)
    .join('/')
  return `${name}@v${version.split('.')[0]}`
}

export function workflowText(action: string): string {
  return `name: Plimsoll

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

# One item's runs go one at a time. Without \`queue\`, a newer run cancels the one that waits, and its command with it.
concurrency:
  group: plimsoll-\${{ github.event.issue.number || github.event.pull_request.number || github.event.merge_group.head_sha || github.event.after || 'repository' }}
  queue: max # GitHub Enterprise Server lacks this key: delete the whole block there

jobs:
  plimsoll:
    runs-on: ubuntu-latest
    steps:
      - uses: ${action}
        with:
          command: \${{ inputs.command }}
`
}

/** Public repositories block it, unless an Actions policy allows it. */
export const BLOCKED_EVENT = 'pull_request_target'

/** The events that start a workflow. Throws a `FormatError` for a file that is not YAML. */
export function triggersOf(workflow: string): string[] {
  const on = nodeAt(oneDocument(workflow), 'on')
  const names = on?.kind === 'map' ? entriesAt(on).map(([name]) => name) : textsAt(on)
  // Anything else is no event, and must not reach a shell.
  return names.filter((name) => /^[a-z_]+$/.test(name))
}

/** A policy blocks every event that it leaves out, in every workflow unless it names some. `gh` fills in the braces. */
export function allowCommand(path: string, triggers: readonly string[], repository = '{owner}/{repo}'): string {
  const policy = {
    name: 'Plimsoll',
    enforcement: 'active',
    conditions: { workflow_path: { include: [path], exclude: [] } },
    rules: [{ type: 'restrict_action_events', parameters: { allowed_events: triggers } }],
  }
  return `echo '${JSON.stringify(policy)}' | gh api -X POST 'repos/${repository}/actions/policies' --input -`
}

/** What a workflow must still get before it can keep a draft release. */
export function lacksForDrafts(workflow: string): string[] {
  const root = oneDocument(workflow)
  const jobs = entriesAt(root, 'jobs').map(([, job]) => job)
  const mayWrite = jobs.some((job) => {
    const granted = nodeAt(job, 'permissions') ?? nodeAt(root, 'permissions')
    const hasOwnToken = oneOrMany(nodeAt(job, 'steps')).some((step) => nodeAt(step, 'with', 'token'))
    return hasOwnToken || textsAt(granted).includes('write-all') || textsAt(granted, 'contents').includes('write')
  })
  const hearsMerges = [BLOCKED_EVENT, 'pull_request'].some((event) =>
    textsAt(root, 'on', event, 'types').includes('closed'),
  )
  return [
    ...(mayWrite ? [] : ['the permission "contents: write"']),
    ...(hearsMerges ? [] : [`the type "closed" of ${BLOCKED_EVENT}`]),
  ]
}
