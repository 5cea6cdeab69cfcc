import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lifecycleFor } from '../../src/config/lifecycle.js'
import { initOn, staleWorkflow } from '../support/checkout.js'

function imported(workflow: string) {
  const { config, notes } = initOn({ '.github/workflows/stale.yml': workflow })
  const [issues, pulls] = [lifecycleFor(config, false), lifecycleFor(config, true)]
  return { config, issues, pulls, notes: notes.join('\n'), isEnabled: config.lifecycle.enabled }
}

test.each([
  ['', [60, 7], [60, 7], /^$/],
  ['days-before-stale: "45", days-before-pr-stale: 10, days-before-issue-close: -1', [45, false], [10, 7], /^$/],
  ['Days-Before-Stale: 5, days-before-pr-stale: ""', [5, 7], [5, 7], /^$/],
  ['days-before-stale: -1', [false, 7], [false, 7], /^$/],
  ['days-before-stale: 0, days-before-close: 0', [1, 1], [1, 1], /days-before-close is 0, and became 1/],
  ['days-before-stale: 2.5, days-before-close: 2.5', [3, 2], [3, 2], /is 2.5, and became 3/],
  ['days-before-close: 99999', [60, false], [60, false], /became never/],
])('days: { %s }', (inputs, forIssues, forPulls, note) => {
  const { issues, pulls, notes, isEnabled } = imported(staleWorkflow(inputs))
  expect([issues, pulls].map((kind) => [kind.staleAfter, kind.closeAfter])).toEqual([forIssues, forPulls])
  expect([issues.rottenAfter, isEnabled]).toEqual([false, true])
  expect(notes).toMatch(note)
})

test('an exemption by milestone covers closed milestones too, as it did', () => {
  const { issues, pulls, isEnabled } = imported(staleWorkflow('exempt-all-issue-milestones: true'))
  expect([issues.exempt.milestones, pulls.exempt.milestones, isEnabled]).toEqual(['all', true, true])
})

test('a variant replaces the general input, even with false', () => {
  const { issues, pulls } = imported(
    staleWorkflow(
      'exempt-all-assignees: True, exempt-all-pr-assignees: false, only-labels: "a, b", only-pr-labels: c, any-of-issue-labels: d, exempt-pr-labels: "e,", exempt-draft-pr: true, close-pr-message: Bye',
    ),
  )
  expect(issues).toMatchObject({
    only: { labels: ['a', 'b'], anyLabels: ['d'] },
    exempt: { assignees: true, labels: [] },
  })
  expect(pulls).toMatchObject({
    only: { labels: ['c'], anyLabels: [] },
    exempt: { assignees: false, drafts: true, labels: ['e'] },
    messages: { close: 'Bye' },
  })
})

test.each([
  ['start-date: 2020-01-01', false],
  ['only-issue-types: Bug', false],
  ['include-only-assigned: true', false],
  ['debug-only: "${{ inputs.dry }}"', false],
  ['exempt-pr-milestones: v1', true],
  ['exempt-issue-labels: "${{ env.KEEP }}"', false],
  ['exempt-issue-labels: [a, b]', false],
  ['exempt-issue-label: pinned', false],
  ['only-labels: "a,"', false],
  ['exempt-draft-pr: yes', false],
  ['days-before-stale: 30 days', false],
  ['days-before-close: "${{ vars.DAYS }}"', false],
  ['stale-issue-label: lifecycle/rotten', false],
  ['delete-branch: true', true],
  ['exempt-assignees: ana', true],
  ['stale-pr-message: /lifecycle stale', true],
  ['stale-pr-message: "Idle for ${{ env.DAYS }}"', true],
  ['repo-token: "${{ secrets.BOT }}"', true],
])('{ %s } is named, and sweeps are on: %s', (input, expected) => {
  const { notes, isEnabled } = imported(staleWorkflow(input))
  expect(notes).toContain(input.split(':')[0])
  expect(isEnabled).toBe(expected)
})

test('steps that share the kinds between them are merged', () => {
  const { config, issues, pulls, isEnabled } = imported(
    staleWorkflow(
      'days-before-pr-stale: -1, days-before-pr-close: -1, stale-issue-label: idle',
      'days-before-issue-stale: -1, days-before-issue-close: -1, days-before-stale: 9',
    ),
  )
  expect([issues.staleAfter, pulls.staleAfter, isEnabled]).toEqual([60, 9, true])
  expect(config.labels.names).toEqual({ 'lifecycle/stale': ['idle', 'Stale'] })
})

test.each([
  ['two steps for one kind', staleWorkflow('days-before-stale: -1', ''), /another step's were/],
  ['a label that people set', staleWorkflow('days-before-issue-stale: -1, stale-issue-label: info'), /both mean/],
  ['no schedule', staleWorkflow('').replace('schedule', 'push'), /no schedule/],
  ['a condition', `${staleWorkflow('')}        if: false\n`, /condition/],
  ['a repeated input', staleWorkflow('only-labels: a, only-labels: b'), /not read: .*already/],
])('sweeps stay off with %s', (_name, workflow, note) => {
  expect(imported(workflow)).toMatchObject({ isEnabled: false, notes: expect.stringMatching(note) })
})

const UNKNOWN = '1'.repeat(40)

test.each([
  ['v3.0.1', true],
  ['releases/v1', true],
  ['v10', false],
  ['98ed4cb500039dbcccf4bd9bedada4d0187f2757', true],
  ['98ed4cb500039dbcccf4bd9bedada4d0187f2757 # v9', true],
  ['3a9db7e6a41a89f618792c92c0e97cc736e1b13f # v10.0.0', false],
  [`${UNKNOWN} # v3.0.19`, true],
  [`${UNKNOWN} # tag=v2`, true],
  [`${UNKNOWN} # ratchet:actions/stale@v3`, true],
  [`${UNKNOWN} #3.0.1`, true],
  [`${UNKNOWN} # runs 2 times`, false],
  [UNKNOWN, false],
])('actions/stale@%s leaves a kind with no stale message alone: %s', (ref, isLeftAlone) => {
  const { issues, pulls, isEnabled } = imported(staleWorkflow('stale-issue-message: Idle').replace('@v9', `@${ref}`))
  expect([isEnabled, issues.staleAfter, issues.isLeftAlone, pulls.isLeftAlone]).toEqual([true, 60, false, isLeftAlone])
})

test('with nothing to import, unanswered items are spared', () => {
  expect(initOn({}).config.lifecycle).toMatchObject({ enabled: false, spareUnanswered: true })
})

test('any text gives a valid config, and a label arrives as it was or is named', () => {
  const awkward = fc.constantFrom('true', 'null', '1.30', '<<', '__proto__', 'a: #b', '*a', '\u2028x\u0085', '-1', '"')
  const texts = fc.oneof(awkward, fc.string(), fc.string({ unit: 'binary' }))
  fc.assert(
    fc.property(texts, texts, (label, other) => {
      const [a, b] = [JSON.stringify(label), JSON.stringify(other)]
      const { config, notes } = initOn({
        '.github/workflows/stale.yml': staleWorkflow(
          `exempt-issue-labels: ${a}, stale-pr-label: ${b}, stale-issue-message: ${b}, days-before-close: ${b}`,
        ),
        '.github/labeler.yml': `${a}: ${b}`,
        '.github/ISSUE_TEMPLATE/bug.yml': `labels: [${a}, bug]`,
        [`${other}/OWNERS`]: `labels: [${b}]`,
      })
      const wanted = new Set(label.split(',').flatMap((name) => name.trim() || []))
      const isNamed = notes.some((note) => /^(exempt-issue-labels|not read)/.test(note))
      expect(isNamed || lifecycleFor(config, false).exempt.labels.join() === [...wanted].join()).toBe(true)
    }),
  )
})
