import { expect, test } from 'vitest'
import { unmetChecks } from '../../../src/features/merge/checks.js'

const flow = (id: number, workflow = 'CI', event = 'pull_request') => ({ id, workflow, event })
const run = (id: number, name: string, state: string, workflowRun?: object, publisher = 'ci[bot]') => ({
  name,
  state,
  run: { id, publisher, workflowRun },
})
const status = (name: string, state: string) => ({ name, state })
const job = { name: 'plimsoll', workflow: 'Plimsoll', runId: 9 }
const own = flow(9, 'Plimsoll')

test.each<[string, any, object]>([
  ['a re-run that passed', { results: [run(2, 'unit', 'success'), run(1, 'unit', 'failed')] }, {}],
  ['a re-run that failed', { results: [run(2, 'unit', 'failed'), run(1, 'unit', 'success')] }, { failed: ['unit'] }],
  ['a re-run under way', { results: [run(1, 'unit', 'success'), run(2, 'unit', 'running')] }, { running: ['unit'] }],
  ['a later run of the workflow', { results: [run(1, 'a', 'failed', flow(1)), run(2, 'a', 'success', flow(2))] }, {}],
  [
    'a later run that skipped the job',
    { results: [run(1, 'a', 'failed', flow(1)), run(2, 'a', 'skipped', flow(2))] },
    { failed: ['a'] },
  ],
  [
    'one name in two workflows',
    { results: [run(1, 'build', 'failed', flow(1)), run(2, 'build', 'success', flow(2, 'Docs'))] },
    { failed: ['build'] },
  ],
  [
    'one name from two Apps',
    { results: [run(1, 'a', 'failed'), run(2, 'a', 'success', undefined, 'other[bot]')] },
    { failed: ['a'] },
  ],
  ['a status and a run of one name', { results: [status('a', 'failed'), run(2, 'a', 'success')] }, { failed: ['a'] }],
  ['neutral and skipped', { results: [run(1, 'a', 'neutral'), run(2, 'b', 'skipped')] }, {}],
  ['an ignored check', { results: [status('a', 'failed')], ignoreChecks: ['a'] }, {}],
  ['an ignored workflow', { results: [run(1, 'a', 'failed', flow(1))], ignoreChecks: ['CI'] }, {}],
  [
    'an ignored check that is required',
    { results: [status('a', 'failed')], ignoreChecks: ['a'], requiredChecks: ['a'] },
    { failed: ['a'] },
  ],
  ['required checks that are silent', { requiredChecks: ['a'], requireChecks: ['b'] }, { missing: ['a', 'b'] }],
  ['a workflow with no job yet', { workflowRuns: [{ ...flow(1), state: 'running' }] }, { running: ['CI'] }],
  ['a workflow that could not start', { workflowRuns: [{ ...flow(1), state: 'failed' }] }, { failed: ['CI'] }],
  [
    'a workflow between two jobs',
    { results: [run(1, 'a', 'success', flow(1))], workflowRuns: [{ ...flow(1), state: 'running' }] },
    { running: ['CI'] },
  ],
  [
    'a workflow whose ignored job runs',
    {
      results: [run(1, 'a', 'running', flow(1))],
      workflowRuns: [{ ...flow(1), state: 'running' }],
      ignoreChecks: ['a'],
    },
    {},
  ],
  [
    'a cancelled workflow that ran again',
    {
      workflowRuns: [
        { ...flow(2), state: 'success' },
        { ...flow(1), state: 'failed' },
      ],
    },
    {},
  ],
  [
    "the Action's own job",
    { job, results: [run(1, 'plimsoll', 'running', own)], workflowRuns: [{ ...own, id: 10, state: 'running' }] },
    {},
  ],
  ['its own job under a name', { job, results: [run(1, 'Triage', 'running', own)] }, {}],
  [
    'another job of its workflow',
    { job, results: [run(1, 'plimsoll', 'running', own), run(2, 'unit', 'running', own)] },
    { running: ['unit'] },
  ],
  [
    'its namesake in another workflow',
    { job, results: [run(1, 'plimsoll', 'failed', flow(1))] },
    { failed: ['plimsoll'] },
  ],
  [
    "its gate in two workflows' suites",
    { results: [run(1, 'plimsoll/merge-gate', 'failed', flow(1)), run(2, 'plimsoll/merge-gate', 'success', own)] },
    {},
  ],
])('%s', (_, given, unmet) => {
  const all = { results: [], workflowRuns: [], requiredChecks: [], requireChecks: [], ignoreChecks: [], ...given }
  expect(unmetChecks(all, all, given.job)).toMatchObject({ failed: [], running: [], missing: [], ...unmet })
})
