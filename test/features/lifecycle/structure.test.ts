import { expect, test } from 'vitest'
import { startBot } from '../../support/bot.js'
import { plimsoll } from '../../support/cli.js'

test.each([
  ['duplicate #1', 'as a duplicate of #1.', 'duplicate', 1],
  ['Duplicate of Acme/Ship#1', 'as a duplicate of #1.', 'duplicate', 1],
  ['duplicate https://github.example/acme/ship/issues/1#issuecomment-5', 'of #1.', 'duplicate', 1],
  ['duplicate #3', 'as a duplicate of #3.', 'duplicate', undefined],
  ['duplicate #2', 'of itself', null, undefined],
  ['duplicate #99', 'There is no `#99`', null, undefined],
  ['duplicate acme/dock#1', 'only an original in this repository', null, undefined],
  ['duplicate #1 I think', 'It takes', null, undefined],
])('/close %s', async (args, reply, reason, original) => {
  const { issue, repo, say } = await startBot()
  const [, copy] = [issue(), issue(), repo.openPull('rita', { title: 'Caulk', files: { a: 'a' } })]
  expect((await say(copy, 'tom', `/close ${args}`)).join()).toContain(reply)
  expect([copy.stateReason, copy.duplicateOf?.number]).toEqual([reason, original])
})

test('a stranger who closes a stale issue links nothing', async () => {
  const { issue, say } = await startBot()
  const [, stale] = [issue(), issue('lifecycle/stale')]
  await say(stale, 'sam', '/close duplicate #1')
  expect([stale.stateReason, stale.duplicateOf]).toEqual(['not_planned', undefined])
})

const SERVERS = [
  [[], [3, 4]],
  [
    ['issueType', 'subIssuesSummary'],
    [1, 3, 4],
  ],
  [
    ['issueType', 'subIssuesSummary', 'issueDependenciesSummary', 'blockedBy'],
    [1, 2, 3, 4],
  ],
] as const

test('a sweep spares what waits for an open issue, and a GitHub that lacks the fields costs one more request', async () => {
  const { sandbox, repo, issue } = await startBot()
  const old = sandbox.daysAgo(200, () => [1, 2, 3, 4].map(() => repo.openIssue('rita', { title: 'It leaks' })))
  const [open, closed] = [issue(), issue()]
  closed.close('tom')
  old[0].subIssues.push(closed, open)
  old[1].blockedBy.push(closed, open)
  old[2].subIssues.push(closed)
  old[3].blockedBy.push(closed)
  const costs: number[] = []
  for (const [unknown, due] of SERVERS) {
    sandbox.unknownFields = [...unknown]
    const from = sandbox.requests.length
    const { stdout } = await plimsoll(['sweep', 'acme/ship', '--format', 'json'], { env: sandbox.cliEnv('maya') })
    expect(JSON.parse(stdout).actions.map(({ number }) => number)).toEqual(due)
    costs.push(sandbox.requests.length - from)
  }
  expect(costs).toEqual([costs[0], costs[0] + 1, costs[0] + 1])
})

test('the burndown shows what blocks a blocker, and names no private issue', async () => {
  const { sandbox, repo, issue } = await startBot({ config: 'labels: { types: { Task: sig/engine } }' })
  const vault = sandbox.createRepository('acme/vault')
  vault.visibility = 'PRIVATE'
  const blocker = repo.openIssue('rita', {
    title: 'Sinks',
    labels: ['release-blocker'],
    milestone: 'v2.0',
    type: 'Task',
  })
  const closed = issue()
  closed.close('tom')
  blocker.blockedBy.push(
    closed,
    repo.openIssue('rita', { title: '<b>Pump' }),
    vault.openIssue('rita', { title: 'Secret' }),
  )
  blocker.subIssues.push(issue())
  const args = ['burndown', 'acme/ship', '--milestone', 'v2.0', '--format']
  const run = async (format: string) => (await plimsoll([...args, format], { env: sandbox.cliEnv('maya') })).stdout

  expect(JSON.parse(await run('json'))).toMatchObject({
    blockers: [{ blockedBy: [{ number: 3 }], blockedByPrivate: 1, openSubIssues: 1 }],
    bySig: [{ name: 'engine', open: 1 }],
  })
  expect(await run('markdown')).toContain('/issues/3) `<b>Pump`, 1 private issue, 1 open sub-issue |')
  const page = await run('html')
  expect([/blocked by .*#3.*Pump/.test(page), /<b>Pump|Secret/.test(page)]).toEqual([true, false])
  sandbox.unknownFields = [...SERVERS[2][0]]
  expect(JSON.parse(await run('json')).blockers).toMatchObject([{ blockedBy: [], blockedByPrivate: 0 }])
})
