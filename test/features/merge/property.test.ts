import fc from 'fast-check'
import { expect, test } from 'vitest'
import { reportCheck } from '../../../sandbox/ci.js'
import { isMerged, MERGE, startMerging } from '../../support/merge.js'

const ACTS = ['push', 'hold', 'unhold', 'approve', 'press', 'cancel', 'reject', 'start', 'fail', 'pass'] as const

const step = fc.record({
  act: fc.constantFrom(...ACTS, 'approve', 'approve', 'pass', 'pass', 'unhold'),
  /** Whether the webhooks so far are handled now, or wait behind what comes next. */
  delivers: fc.boolean(),
  /** The request, counted from here, at which GitHub fails once, or the process dies. */
  trouble: fc.option(
    fc.record({ at: fc.nat(12), kind: fc.constantFrom('before', 'after', 'death before', 'death after') }),
    { freq: 2 },
  ),
})

test('only a commit that is approved and green merges, and one that stays so does', { timeout: 120_000 }, async () => {
  const bot = await startMerging({ config: MERGE.replace('squash', 'squash, requireChecks: unit') })
  const { sandbox, repo, pending, attempt, clock, forget } = bot
  const outcomes = { merged: 0, open: 0 }
  let files = 0

  const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 12 }), async (steps) => {
    sandbox.network.fault = () => undefined
    const path = `${++files}.txt`
    const pull = repo.openPull('pat', { title: 'Mend the hull', files: { [path]: 'a\n' } })
    await bot.deliver()

    // What people have said and CI has found, whatever Plimsoll has heard of it.
    const truth = { approved: '', isHeld: false, isRejected: false, green: '' }
    const mayMerge = () =>
      truth.approved === pull.headSha && truth.green === pull.headSha && !truth.isHeld && !truth.isRejected
    const say = (login: string, body: string, now: Partial<typeof truth>) => {
      pull.comment(login, body)
      Object.assign(truth, now)
    }
    const report = (conclusion?: string) => {
      reportCheck(repo, pull.headSha, 'unit', conclusion)
      truth.green = conclusion === 'success' ? pull.headSha : ''
    }
    const acts = {
      push: () => pull.push('pat', { [path]: `${++files}\n` }),
      hold: () => say('tom', '/hold', { isHeld: true }),
      unhold: () => say('tom', '/unhold', { isHeld: false }),
      approve: () => say('rosa', '/lgtm\n/approve', { approved: pull.headSha, isRejected: false }),
      press() {
        pull.review('rosa', '', 'approved')
        Object.assign(truth, { approved: pull.headSha, isRejected: false })
      },
      cancel: () => say('rosa', '/lgtm cancel', { approved: '' }),
      reject() {
        pull.review('rosa', '', 'changes_requested')
        truth.isRejected = true
      },
      start: () => report(),
      fail: () => report('failure'),
      pass: () => report('success'),
    }

    /** A process that has died gets no further request through, and its delivery runs again with nothing cached. */
    async function deliver(trouble?: { at: number; kind: string } | null) {
      let [requests, isDead] = [0, false]
      sandbox.network.fault = ({ kind }) => {
        if (isDead) return { status: 503 }
        if (kind === 'auth' || requests++ !== trouble?.at) return undefined
        isDead = trouble.kind.startsWith('death')
        return { when: trouble.kind.endsWith('after') ? 'after' : 'before' }
      }
      while (pending.length > 0) {
        const next = pending.shift()
        const failed = await attempt(next).then(
          () => false,
          () => true,
        )
        if (!failed && !isDead) continue
        isDead = false
        forget()
        await attempt(next, { isRepeat: true })
      }
    }

    for (const { act, delivers, trouble } of steps) {
      if (isMerged(pull)) break
      acts[act]()
      sandbox.nextSecond()
      clock.advance(1000)
      // Plimsoll refuses an approval of a head that it has not seen, so a push is always heard of.
      if (delivers || act === 'push') await deliver(trouble)
      expect(isMerged(pull) && !mayMerge()).toBe(false)
    }
    await deliver()
    expect(isMerged(pull)).toBe(mayMerge())
    outcomes[isMerged(pull) ? 'merged' : 'open']++
    pull.close('pat')
    pending.splice(0)
  })
  await fc.assert(property, { seed: 16, numRuns: Number(process.env.MERGE_RUNS ?? 30), endOnFailure: true })
  expect(Math.min(outcomes.merged, outcomes.open)).toBeGreaterThan(3)
})
