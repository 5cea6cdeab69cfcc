import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decide } from '../../../src/features/lifecycle/decide.js'
import { gather } from '../../../src/features/lifecycle/gather.js'
import { APP, configOf, did, labeled, onDay, openItem, said, unlabeled } from '../../support/backlog.js'

const LABEL = 'question'
const days = fc.integer({ min: 1, max: 12 })
const settings = fc.record({
  staleAfter: days,
  rottenAfter: days,
  closeAfter: days,
  spareUnanswered: fc.boolean(),
  pulls: fc.record({ waiting: fc.record({ label: fc.constant(LABEL), remindAfter: days, closeAfter: days }) }),
})
const move = fc.record({
  wait: fc.oneof(fc.constant(0), days),
  what: fc.constantFrom(...Array(10).fill('sweep'), 'ask', 'ask', 'unask', 'push', 'rita', 'omar', 'tom', 'ci[bot]'),
  sweeper: fc.constantFrom(APP, 'maya'),
  isCutOff: fc.constantFrom(true, false, false, false),
  /** How many acts the listing shows. */
  keep: fc.integer({ min: 1, max: 8 }),
})
const reader: any = { roleOf: async (login: string) => (['maya', 'tom'].includes(login) ? 'triage' : 'read') }

test('with waiting and spareUnanswered, no step comes early, twice, unannounced or after an answer', async () => {
  const seen = { waiting: 0, idle: 0 }
  const live = async (lifecycle, moves) => {
    const config = configOf(`lifecycle: ${JSON.stringify(lifecycle)}`)
    const { remindAfter, closeAfter } = lifecycle.pulls.waiting
    const history: any[] = []
    let [day, head, activeOn, hasReply] = [0, 0, 0, false]
    let asked: any
    const item = () => openItem([...history], { head: `sha${head}` })
    const judge = async (keep: number): Promise<any> => {
      const latest = { ...item(), history: history.slice(-keep), isHistoryWhole: history.length <= keep }
      const [backlog, now] = [{ withWholeHistory: async () => item() }, new Date(onDay(day))]
      return decide((await gather(latest, config, { reader, backlog }, now)) as any, config, now)
    }

    for (const { wait, what, sweeper, isCutOff, keep } of moves) {
      day += wait + 1 / 64
      if (what === 'ask' && !asked && history.push(labeled(day, 'tom', LABEL))) asked = { on: day }
      if (what === 'unask' && asked && history.push(unlabeled(day, 'tom', LABEL))) asked = undefined
      if (what === 'push') {
        head++
        // After a reminder, a push need leave no date.
        if (!asked?.remindedOn) history.push(did(day, 'rita', 'force-push'))
      }
      if (['rita', 'omar', 'tom', 'ci[bot]'].includes(what)) history.push(said(day, what))
      if (['rita', 'omar', 'tom'].includes(what)) activeOn = day
      if (asked && ['rita', 'push'].includes(what)) asked.isAnswered = true
      hasReply ||= what === 'tom'
      if (what !== 'sweep') continue

      const { action, plan = [] } = await judge(keep)
      const effects = plan.flatMap((effect) => effect.effects ?? effect)
      const isPermitted = asked
        ? {
            remind: !asked.isAnswered && !asked.remindedOn && day - asked.on >= remindAfter,
            close: !asked.isAnswered && day - asked.remindedOn >= closeAfter,
          }
        : Object.fromEntries(
            ['stale', 'rotten', 'close'].map((step) => [
              step,
              (hasReply || !lifecycle.spareUnanswered) && day - activeOn >= lifecycle.staleAfter,
            ]),
          )
      expect([action, !action || action === 'revive' || isPermitted[action]]).toEqual([action, true])
      expect(effects.some(({ remove }) => remove?.includes(LABEL))).toBe(asked?.isAnswered === true)
      const isLapse = asked !== undefined && action === 'close'
      expect(isLapse && effects[0].kind).toBe(isLapse && (asked.isTold ? 'close' : 'comment'))

      for (const { kind, body, add = [], remove = [] } of effects.slice(0, isCutOff ? 1 : 9)) {
        if (kind === 'comment') history.push(said(day, sweeper, body))
        if (kind === 'comment' && asked)
          Object.assign(asked, action === 'remind' ? { remindedOn: day } : { isTold: true })
        history.push(...add.map((label) => labeled(day, sweeper, label)))
        history.push(...remove.map((label) => unlabeled(day, sweeper, label)))
        if (remove.includes(LABEL)) asked = undefined
        if (kind !== 'close') continue
        seen[asked ? 'waiting' : 'idle']++
        history.push(did(day, 'tom', 'reopened'))
        if (!asked) return
        asked = { on: day }
      }
      expect(isCutOff ? undefined : (await judge(keep)).action).toBeUndefined()
    }
  }
  await fc.assert(fc.asyncProperty(settings, fc.array(move, { minLength: 15, maxLength: 40 }), live), { numRuns: 300 })
  expect(seen.waiting).toBeGreaterThan(50)
  expect(seen.idle).toBeGreaterThan(5)
})
