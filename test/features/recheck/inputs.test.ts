import { expect, test } from 'vitest'
import type { Pull } from '../../../sandbox/pull.js'
import { gateOf, REVIEW, startReview } from '../../support/review.js'

const CHECK = 'plimsoll/compatibility'
const CONFIG = '.github/plimsoll.yml'
const ENFORCE = 'compatibility: { enforce: true }\n'
const BROKEN = { 'go.mod': 'require (' }
const verdictOf = (pull: Pull) => pull.check(CHECK)?.conclusion

test('a base that is rewound brings its commit into the compatibility check', async () => {
  const { repo, deliver, recheck } = await startReview(undefined, { config: ENFORCE })
  const good = repo.git.resolve('main')!
  repo.push('maya', BROKEN)
  const pull = repo.openPull('pat', { title: 'Other', files: { a: 'a' } })
  await deliver()
  expect([await recheck(), verdictOf(pull)]).toEqual([[], 'success'])
  repo.git.setRef('refs/heads/main', good)
  Object.assign(pull, { baseSha: good, files: repo.git.changes(good, pull.headSha) })
  expect([await recheck(), verdictOf(pull)]).toEqual([[pull.number], 'failure'])
})

test('dismissing a review ends its acceptance at once', async () => {
  const { pull, deliver } = await startReview(BROKEN, { config: ENFORCE })
  const review = pull.review('maya', '/skew-accept fine', 'approved')
  await deliver()
  expect(verdictOf(pull)).toBe('neutral')
  pull.dismissReview('ada', review)
  await deliver()
  expect(verdictOf(pull)).toBe('failure')
})

test.each([
  ['starts a thread on an earlier commit', undefined, []],
  ['replies in such a thread', 7, ['lgtm']],
])('an inline /lgtm that %s', async (_, in_reply_to_id, labels) => {
  const { pull, deliver } = await startReview()
  const original_commit_id = pull.headSha
  pull.push('pat', { 'docs/a.md': 'unseen\n' })
  await deliver()
  pull.replyInThread('dora', '/lgtm', { original_commit_id, in_reply_to_id })
  await deliver()
  expect(pull.labelNames.filter((name) => name === 'lgtm')).toEqual(labels)
})

test("turning on enforce fails a queued pull request's commit in the queue", async () => {
  const { repo, pull, deliver, recheck } = await startReview(BROKEN, { config: '' })
  const sha = pull.enqueue('ada')
  const queued = () => repo.checkRuns.findLast((run) => run.name === CHECK && run.headSha === sha)?.conclusion
  await deliver()
  expect(queued()).toBe('neutral')
  repo.push('ada', { [CONFIG]: ENFORCE })
  await recheck()
  expect(queued()).toBe('failure')
})

test("a stack whose base is gone does not stop the others' recheck", async () => {
  const { repo, pull, deliver, recheck } = await startReview(BROKEN, { config: '' })
  repo.push('ada', { a: 'a' }, 'layer')
  const top = repo.openPull('pat', { title: 'Top', base: 'layer', files: { b: 'b' } })
  await deliver()
  Object.defineProperties(top, { stack: { value: [top] }, trunk: { value: 'deleted' } })
  repo.push('ada', { [CONFIG]: ENFORCE })
  expect(new Set(await recheck())).toEqual(new Set([pull.number, top.number]))
  expect(verdictOf(pull)).toBe('failure')
})

test('an acceptance that cannot be looked up counts as out of date', async () => {
  const { sandbox, pull, deliver, recheck } = await startReview(BROKEN, { config: ENFORCE })
  pull.replyInThread('maya', '/skew-accept fine')
  await deliver()
  pull.dismissReview('ada', pull.review('tom', '', 'approved'))
  await deliver()
  expect([await recheck(), verdictOf(pull)]).toEqual([[], 'neutral'])
  sandbox.network.fault = ({ url }) =>
    /collaborators|pulls\/.*comments/.test(url.pathname) ? { status: 403 } : undefined
  expect(await recheck()).toEqual([pull.number])
})

test.each([
  ['gate: true', REVIEW, '/lgtm\n/approve', 'approved', 'success'],
  ['', 'gate: true', '/hold', 'do-not-merge/hold', 'failure'],
])('from %j, after a lost push of %j, %j follows the new config', async (config, pushed, command, label, gate) => {
  const { repo, pull, say, pending } = await startReview(undefined, { config })
  repo.push('ada', { [CONFIG]: pushed })
  pending.length = 0
  await say(pull, command === '/hold' ? 'tom' : 'dora', command)
  expect([pull.labelNames.includes(label), gateOf(pull)]).toEqual([true, gate])
})
