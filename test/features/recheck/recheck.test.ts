import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeRequest } from '../../../sandbox/exchange.js'
import { GATE, gateOf, REVIEW, startReview, statusOf } from '../../support/review.js'

const CONFIG = '.github/plimsoll.yml'
const CHECK = 'plimsoll/compatibility'
const FREEZE = 'release: { freeze: { milestone: v2.0, branches: main } }\n'
const ENFORCE = 'compatibility: { enforce: true }\n'
type Story = Awaited<ReturnType<typeof startReview>>

test.each<[string, (story: Story) => unknown, string]>([
  ['an OWNERS file', ({ repo }) => repo.push('ada', { 'docs/OWNERS': 'approvers: [dan]' }), 'failure'],
  ['an alias', ({ repo }) => repo.push('ada', { OWNERS_ALIASES: 'aliases: { writers: [dan] }' }), 'failure'],
  ['a deleted status comment', ({ pull }) => pull.deleteComment('ada', statusOf(pull)), 'failure'],
  ['an edited one', ({ pull }) => pull.editComment('ada', statusOf(pull), `${statusOf(pull).body}.`), 'failure'],
  ['lost access', ({ repo }) => repo.grant('ada', 'dora', null), 'failure'],
  [
    'an allow list',
    ({ repo }) => repo.push('ada', { [CONFIG]: `${REVIEW}commands: { lgtm: { allow: [admin] } }` }),
    'failure',
  ],
  ['a freeze', ({ repo }) => repo.push('ada', { [CONFIG]: REVIEW + FREEZE }), 'failure'],
  ['an invalid config', ({ repo }) => repo.push('ada', { [CONFIG]: 'review: maybe' }), 'failure'],
  ['a request for changes', ({ pull }) => pull.review('dan', '', 'changes_requested'), 'failure'],
  ['deleted checks', ({ repo }) => repo.checkRuns.splice(0), 'success'],
])('%s reaches the gate though its webhook is lost, and once only', async (_, change, conclusion) => {
  const story = await startReview()
  const { repo, pull, pending, say, recheck } = story
  await say(pull, 'dora', '/lgtm\n/approve')
  repo.push('ada', { 'README.md': 'The base moves on.', 'api/OWNERS': 'approvers: [dan]' })
  expect([await recheck(), gateOf(pull)]).toEqual([[], 'success'])
  change(story)
  pending.length = 0
  expect([await recheck(), gateOf(pull), await recheck()]).toEqual([[1], conclusion, []])
})

test('a deleted status comment fails the gate at once', async () => {
  const { pull, say, deliver } = await startReview()
  await say(pull, 'dora', '/lgtm\n/approve')
  pull.deleteComment('ada', statusOf(pull))
  await deliver()
  expect([pull.labelNames, gateOf(pull)]).toEqual([[], 'failure'])
})

test('the compatibility check follows enforce, an acceptance, and being turned off', async () => {
  const { repo, pull, say, recheck } = await startReview({ 'go.mod': 'require (' }, { config: '' })
  const after = async (act: () => unknown) => {
    await act()
    await recheck()
    expect(await recheck()).toEqual([])
    return pull.check(CHECK)?.conclusion
  }
  expect([
    await after(() => repo.push('ada', { [CONFIG]: ENFORCE })),
    await after(() => say(pull, 'maya', '/skew-accept it is a template')),
    await after(() => pull.push('pat', { b: 'b' })),
    await after(() => pull.push('pat', { 'go.mod': 'require ( other' })),
    await after(() => say(pull, 'maya', '/skew-accept so is this')),
    await after(() => repo.grant('ada', 'maya', 'read')),
    await after(() => repo.push('ada', { [CONFIG]: 'compatibility: false' })),
  ]).toEqual(['failure', 'neutral', 'neutral', 'failure', 'neutral', 'failure', 'neutral'])
})

test('with nothing changed, it reads no diff however many are approved', async () => {
  const { sandbox, repo, say, recheck } = await startReview()
  for (const name of ['b', 'c', 'd']) {
    await say(repo.openPull('pat', { title: 'Mend', files: { [`docs/${name}/a.md`]: 'a' } }), 'dora', '/lgtm\n/approve')
  }
  const calls: string[] = []
  sandbox.network.fault = (request) => void calls.push(describeRequest(request))
  expect(await recheck()).toEqual([])
  // The config, the listing, the OWNERS files, and dora's role and access.
  expect(calls.filter((call) => !call.includes('/app/'))).toHaveLength(5)
})

const person = fc.constantFrom('dora', 'dan', 'rosa', 'maya')
const step = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.tuple(
      fc.constant('say'),
      person,
      fc.constantFrom('/lgtm\n/approve', '/lgtm\n/approve', '/lgtm', '/approve cancel', '/hold', '/unhold'),
    ),
  },
  { weight: 1, arbitrary: fc.tuple(fc.constant('push'), fc.constantFrom('docs/a.md', 'docs/b.md'), fc.constant('')) },
  {
    weight: 2,
    arbitrary: fc.tuple(
      fc.constant('review'),
      person,
      fc.constantFrom('approved', 'button', 'changes_requested', 'dismiss'),
    ),
  },
  { weight: 2, arbitrary: fc.tuple(fc.constant('grant'), person, fc.constantFrom('', 'read', 'write')) },
  {
    weight: 2,
    arbitrary: fc.tuple(
      fc.constant('base'),
      fc.constant('docs/OWNERS'),
      fc.constantFrom('', 'approvers: [dan]', 'approvers: [writers]'),
    ),
  },
  {
    weight: 2,
    arbitrary: fc.tuple(
      fc.constant('base'),
      fc.constant(CONFIG),
      fc.constantFrom(REVIEW, REVIEW + FREEZE, 'gate: true', 'gate: maybe'),
    ),
  },
  {
    weight: 2,
    arbitrary: fc.tuple(
      fc.constant('codeowners'),
      fc.constant(''),
      fc.constantFrom('* @dora @maya', '* @maya', '* @acme/none'),
    ),
  },
  { weight: 1, arbitrary: fc.tuple(fc.constantFrom('expire', 'uncomment'), fc.constant(''), fc.constant('')) },
)

function play({ repo, pull, sandbox }: Story, [kind, who, what]: readonly [string, string, string]) {
  sandbox.nextSecond()
  const own = pull.reviews.findLast(({ by }) => by === who)
  if (kind === 'say') pull.comment(who, what)
  else if (kind === 'push') pull.push('pat', { [who]: `${sandbox.nextId()}` })
  else if (kind === 'grant') repo.grant('ada', who, (what || null) as any)
  else if (kind === 'base') repo.push('ada', { [who]: what })
  else if (kind === 'codeowners') repo.push('ada', { OWNERS: '', 'docs/OWNERS': '', CODEOWNERS: what })
  else if (kind === 'expire') repo.checkRuns.splice(0)
  else if (kind === 'uncomment') for (const each of [statusOf(pull)].filter(Boolean)) pull.deleteComment('ada', each)
  else if (what === 'button') pull.review(who, '', 'approved')
  else if (what !== 'dismiss') pull.review(who, what === 'approved' ? '/lgtm' : '', what as any)
  else if (own) pull.dismissReview('ada', own)
}

test('after any events, some of them lost, the published gate is the verdict worked out afresh', async () => {
  const seen = new Set<string | undefined>()
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(step, fc.nat(3)), { minLength: 4, maxLength: 10 }), async (steps) => {
      const story = await startReview()
      const { repo, pull, pending, deliver, recheck, say } = story
      await say(pull, 'dora', '/lgtm\n/approve')
      const shown = () => ({ ...pull.check(GATE), id: 0, startedAt: 0, completedAt: 0, labels: pull.labelNames })
      for (const [next, luck] of steps) {
        play(story, next)
        if (luck === 0) pending.length = 0
        if (luck < 2) {
          await deliver()
          continue
        }
        await recheck()
        const published = shown()
        repo.rerun('ada', pull.check(GATE)!)
        await deliver()
        expect([published, await recheck()]).toEqual([shown(), []])
        seen.add(published.conclusion)
      }
    }),
    { numRuns: Number(process.env.RUNS ?? 12) },
  )
  expect(seen).toEqual(new Set(['success', 'failure']))
}, 600_000)
