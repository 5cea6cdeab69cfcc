import { expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { HEADING_KEYS } from '../../../src/features/triage-report/report.js'
import { startBot } from '../../support/bot.js'
import { plimsoll } from '../../support/cli.js'

const ASKED = 'triage/needs-information'

async function start(config?: string) {
  const { sandbox, repo } = await startBot({ config })
  const triage = (flags: string[] = [], login = 'maya') =>
    plimsoll(['triage', 'acme/ship', ...flags], { env: sandbox.cliEnv(login) })
  const json = async (flags: string[] = [], login = 'maya') =>
    JSON.parse((await triage([...flags, '--format', 'json'], login)).stdout)
  const ago = <T>(days: number, act: () => T) => sandbox.daysAgo(days, act)
  const open = (days: number, by = 'rita', labels = []) =>
    ago(days, () => repo.openIssue(by, { title: 'It leaks', labels }))
  const reads = () => sandbox.requests.filter(({ kind }) => kind === 'read').length
  return { sandbox, repo, triage, json, ago, open, reads }
}

const listed = (report) =>
  Object.fromEntries(
    HEADING_KEYS.filter((key) => report[key].length > 0).map((key) => [key, report[key].map(({ number }) => number)]),
  )

test('lists each item once, longest wait first, in three reads', async () => {
  const { repo, triage, json, ago, open, reads } = await start('labels:\n  require: [kind]\n')
  open(3, 'rita', ['release-blocker'])
  open(5)
  open(200)
  const asked = open(30, 'rita', [ASKED])
  ago(29, () => asked.comment('tom', 'Which version?'))
  ago(2, () => asked.comment('rita', '1.13'))
  const pull = ago(9, () => repo.openPull('maya', { title: 'Mend | `it` @ada', files: { a: 'a' } }))
  ago(9, () => ['ada', 'acme/core'].map((name) => pull.requestReview('maya', name)))
  open(8, 'tom')

  const report = await json()
  expect(listed(report)).toEqual({
    blockers: [1],
    unanswered: [3, 2],
    answered: [4],
    awaitingReview: [5],
    untriaged: [6],
  })
  expect(report.metrics).toMatchObject({ opened: 5, closed: 0, firstReply: { count: 4, waiting: 3, medianHours: 72 } })
  expect(reads()).toBe(3)
  expect((await triage()).stdout).toContain(
    '| [#5](https://github.example/acme/ship/pull/5) `` Mend \\| `it` @ada `` | 9 days | `ada`, `acme/core` |',
  )
})

test('the trend counts what was closed, and a close without a reply is a wait', async () => {
  const { json, ago, open, repo } = await start()
  const [early, rotted, replied] = [open(300), open(150), open(20, 'rita', ['Area/Hull'])]
  ago(200, () => early.close(BOT))
  ago(10, () => rotted.close(BOT))
  ago(19, () => replied.comment('tom', 'Fixed.'))
  ago(1, () => [replied.close('tom'), early.comment('sam', 'Me too.')])
  const pull = ago(40, () => repo.openPull('rita', { title: 'Mend', files: { a: 'a' }, draft: true }))
  ago(32, () => pull.setDraft('rita', false))
  ago(30, () => [pull.review('maya', '', 'approved'), pull.merge('maya')])

  const { metrics } = await json()
  expect(metrics).toMatchObject({ opened: 2, closed: 3, firstReply: { count: 3, medianHours: 48, p90Hours: 140 * 24 } })
  expect(metrics.weeks.reduce((sum, { closed }) => sum + closed, 0)).toBe(3)
  expect(new Set(metrics.weeks.map(({ start }) => new Date(start).getUTCDay()))).toEqual(new Set([1]))
  expect((await json(['--since', '15d'])).metrics).toMatchObject({ opened: 0, closed: 2, firstReply: { count: 1 } })
  expect((await json(['--label', 'area/hull'])).metrics).toMatchObject({ opened: 1, closed: 1 })
  expect((await json(['--label', 'area/hull', '--label', 'sig/engine'])).metrics.opened).toBe(0)
})

test('the team is whoever can triage: a private member is, and a collaborator who only reads is not', async () => {
  const { repo, json, open } = await start('triagers: [team:support, user:una]\n')
  repo.owner.members.push('tom', 'tess')
  repo.owner.teams.support = ['tess']
  repo.roles.reed = 'read'
  for (const login of ['tom', 'tess', 'una', 'reed']) open(5).comment(login, 'Thanks.')
  expect(await json()).toMatchObject({ unanswered: [{ number: 4 }], teamGuessed: [] })
})

test('a token that may not list the team goes by the badges, and says so', async () => {
  const { json, triage, open } = await start()
  for (const login of ['maya', 'sam']) open(5).comment(login, 'Thanks.')
  expect(await json([], 'tom')).toMatchObject({ unanswered: [{ number: 2 }], teamGuessed: ['acme/ship'] })
  expect((await triage([], 'tom')).stdout).toContain('may not list everyone')
})

test('long threads are read further, and together', async () => {
  const { json, ago, open, reads } = await start('lifecycle:\n  waiting: {}\n')
  const chatter = (item, amount: number) => Array.from({ length: amount }, () => item.comment('sam', 'Me too.'))
  for (let index = 0; index < 10; index++) {
    const [late, never, answered] = [open(9), open(9), open(9, 'rita', [ASKED])]
    ago(8, () => [chatter(late, 120), chatter(never, 30)])
    ago(7, () => late.comment('tom', 'On it.'))
    ago(7, () => [
      answered.comment('tom', 'Logs?'),
      answered.comment('rita', 'Here.'),
      answered.removeLabel(BOT, ASKED),
    ])
    ago(6, () => chatter(answered, 20))
  }
  const thirds = (first: number) => Array.from({ length: 10 }, (_, at) => first + 3 * at)
  expect([listed(await json()), reads()]).toEqual([{ unanswered: thirds(2), answered: thirds(3) }, 6])
})

test('a page that GitHub cuts off is halved, and nothing is lost', async () => {
  const { sandbox, json, open } = await start()
  for (let index = 0; index < 60; index++) open(5)
  sandbox.network.fault = ({ body }) => (body.variables?.size > 25 ? { status: 502 } : undefined)
  expect((await json()).unanswered).toHaveLength(60)
})

test.each([
  [['--since', '2026-02-30'], /must be a date/],
  [['--since', 'lately'], /must be a date/],
  [['--since', '2999-01-01'], /in the future/],
  [['--since', '999999999d'], /over 3650 days/],
  [['--label', ' '], /must name a label/],
  [['acme/sh*'], /stands only for a whole name/],
  [['acme'], /write it as OWNER\/REPO/],
])('%j is refused before any request', async (args, message) => {
  const { code, stderr } = await plimsoll(['triage', 'acme/ship', ...args])
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)])
})

test("an issue's type counts as its label, where GitHub has types", async () => {
  const { sandbox, repo, json, ago } = await start('labels: { require: kind, names: { kind/bug: bug } }')
  const typed = (by: string, type: string) => ago(3, () => repo.openIssue(by, { title: 'It leaks', type }))
  const [, , , closed] = [typed('tom', 'Bug'), typed('tom', 'Task'), typed('rita', 'Bug'), typed('rita', 'Bug')]
  closed.close('tom')
  expect(listed(await json())).toEqual({ unanswered: [3], untriaged: [2] })
  const bugs = await json(['--label', 'kind/bug'])
  expect(bugs).toMatchObject({ unanswered: [{ labels: ['bug'] }], untriaged: [] })
  expect(bugs.metrics.weeks.reduce((sum, week) => sum + week.closed, 0)).toBe(1)
  sandbox.unknownFields = ['issueType', 'subIssuesSummary']
  expect(listed(await json()).untriaged).toEqual([1, 2])
})

test('a label that no item has gets a warning, and one whose items need nothing does not', async () => {
  const { triage, open } = await start()
  open(200, 'maya', ['kind/bug'])
  expect(await triage(['--label', 'kind/bgu'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('"kind/bgu"'),
  })
  expect((await triage(['--label', 'kind/bug'])).stderr).toBe('')
})
