import { MERGE_GATE } from '../core/check.js'
import type { Project } from './project.js'
import type { StaleImport } from './stale.js'
import type { StaleSettings } from './stale-step.js'
import type { Survey } from './survey.js'
import { type Mapping, yamlLines } from './yaml-text.js'

/** No comment holds text from the repository, so only values need quoting. */
export function configText({ names, paths, stale, project, packages, hasOwners, codeOwners }: Survey): string {
  return [
    '# Every key is optional. After an edit, run: plimsoll config check',
    'version: 1',
    '',
    `# The check ${MERGE_GATE}. It blocks nothing until branch protection or a ruleset requires it.`,
    'gate: true',
    '',
    ...(hasOwners ? REVIEW : codeOwners.length > 0 ? REVIEW_BY_CODE_OWNERS : []),
    'labels:',
    '  size: true # size/XS to size/XXL',
    ...commented("This repository's own names for standard labels.", { names: Object.fromEntries(names) }),
    ...commented('Labels for pull requests, by the files that they change.', { paths: Object.fromEntries(paths) }),
    '',
    'lifecycle:',
    ...(stale ? importedLifecycle(stale) : NEW_LIFECYCLE),
    '',
    'compatibility:',
    ...compatibility(project),
    '',
    ...(packages.size > 0 ? release(packages) : []),
  ].join('\n')
}

function commented(comment: string, keys: Mapping): string[] {
  const lines = yamlLines(keys, '  ')
  return lines.length > 0 ? [`  # ${comment}`, ...lines] : []
}

function release(packages: Survey['packages']): string[] {
  const comment = 'Each has its own versions and notes: plimsoll release -C . --package NAME'
  return ['release:', ...commented(comment, { packages: Object.fromEntries(packages) }), '']
}

const REVIEW = [
  'review:',
  '  enabled: false # true: /lgtm and /approve by the OWNERS files, whose labels then need no entry in labels.paths',
  '',
]

const REVIEW_BY_CODE_OWNERS = [
  'review:',
  '  enabled: false # true: the gate waits until a code owner of each changed file has approved',
  '',
]

const NEW_LIFECYCLE = [
  '  enabled: false # true: stale after 90 idle days, rotten 30 later, closed 30 after that',
  '  spareUnanswered: true # never age what no maintainer has answered',
]

function importedLifecycle({ isEnabled, issues, pulls }: StaleImport): string[] {
  return [
    isEnabled
      ? '  enabled: true'
      : '  enabled: false # not all of actions/stale was carried over: preview a sweep first',
    '  rottenAfter: false # stale, then closed, as with actions/stale',
    ...yamlLines({ issues: sweepKeys(issues), pulls: sweepKeys(pulls) }, '  '),
  ]
}

function sweepKeys(sweep: StaleSettings | undefined): Mapping | false {
  if (!sweep) return false
  const { staleAfter, closeAfter, only, exempt, messages } = sweep
  const { labels, milestones, assignees, drafts } = exempt
  return {
    staleAfter,
    closeAfter,
    only,
    exempt: {
      labels,
      milestones: milestones ? 'all' : undefined,
      assignees: assignees || undefined,
      drafts: drafts || undefined,
    },
    messages,
  }
}

function compatibility({ oldestCluster, servesApi, api, docs }: Project): string[] {
  return [
    '  enforce: false # true: a breaking finding fails the check',
    ...(oldestCluster
      ? commented("The oldest supported cluster, from the chart's kubeVersion.", {
          kubernetes: { oldest: oldestCluster },
        })
      : [
          '  # If this runs on Kubernetes, which is the oldest cluster that you support?',
          '  # kubernetes: { oldest: "1.30" }',
        ]),
    ...commented(
      servesApi
        ? 'An APIService is shipped, so k8s.io/apiserver must suit the oldest cluster.'
        : 'No APIService was found. Set this to true if the project runs an aggregated API server.',
      { servesApi },
    ),
    ...commented('A change to the API that leaves the docs alone gets a notice.', {
      apiDocs: api.length > 0 && docs.length > 0 ? { api, docs } : undefined,
    }),
  ]
}
