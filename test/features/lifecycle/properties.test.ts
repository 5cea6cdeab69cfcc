import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decide } from '../../../src/features/lifecycle/decide.js'
import { gather } from '../../../src/features/lifecycle/gather.js'
import { APP, configOf, did, labeled, onDay, openItem, ROTTEN, STALE, said, unlabeled } from '../../support/backlog.js'

const days = fc.oneof(
  { weight: 5, arbitrary: fc.integer({ min: 1, max: 20 }) },
  { weight: 1, arbitrary: fc.constant(false) },
)
const clocks = { staleAfter: days, rottenAfter: days, closeAfter: days }
const settings = fc.record({ ...clocks, pulls: fc.record(clocks, { requiredKeys: [] }) })
const move = fc.record({
  wait: fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 25 })),
  what: fc.constantFrom(...Array(12).fill('sweep'), 'comment', 'push', 'bot', 'bot', 'mark', 'unmark'),
  sweeper: fc.constantFrom(APP, 'maya'),
  /** How many writes a sweep makes before it is cut off. */
  writes: fc.constantFrom(1, 2, 9, 9, 9),
})
const lives = fc.tuple(settings, fc.array(move, { minLength: 10, maxLength: 40 }))

/** Plays a pull request's life, keeping its own account of what happened for `check` to hold each sweep against. */
function live([written, moves], check) {
  const config = configOf(`lifecycle: ${JSON.stringify(written)}`)
  const lifecycle = { ...written, ...written.pulls }
  const history: any[] = []
  const truth = { day: 0, activeOn: 0, head: 0, since: {} as any, comments: [] as string[] }
  const item = () => openItem([...history], { head: `sha${truth.head}` })
  const has = (label: string) => item().labels.includes(label)
  const judge = () => decide({ item: item(), sweepers: ['maya'] }, config, new Date(onDay(truth.day))) as any
  const active = () => Object.assign(truth, { activeOn: truth.day, since: {}, comments: [] })
  const mark = (by: string, label: string) => {
    history.push(labeled(truth.day, by, label))
    truth.since[label] = truth.day
  }

  for (const { wait, what, sweeper, writes } of moves) {
    // A quarter of an hour at least, and exact in binary.
    truth.day += wait + 1 / 64
    if (what === 'bot') history.push(said(truth.day, 'ci[bot]'))
    if (what === 'comment' && active()) history.push(said(truth.day, 'omar'))
    // After a sweep's comment, even a push that leaves no date behind must stop the ageing. It cannot date the idleness.
    if (what === 'push') {
      if (truth.comments.length === 0 && active()) history.push(did(truth.day, 'rita', 'commit'))
      Object.assign(truth, { head: truth.head + 1, since: {}, comments: [] })
    }
    // A label set by hand after a cut-off warning passes for that sweep's own, and at worst is taken off again.
    const isWarningLast = history.findLast((act) => act.label || act.body?.startsWith('<!--'))?.body !== undefined
    if (what === 'mark' && item().labels.length === 0 && !isWarningLast) mark('tom', STALE)
    if (what === 'unmark' && item().labels.length > 0) {
      // After an answer, this is just what a sweep under their token would do.
      if (Object.keys(truth.since).length > 0) active()
      history.push(...item().labels.map((label) => unlabeled(truth.day, 'tom', label)))
    }
    if (what !== 'sweep') continue

    const decision = judge()
    const before = { ...structuredClone(truth), item: item() }
    const effects = (decision.plan ?? []).flatMap((effect) => effect.effects ?? effect)
    let isClosed = false
    const steps = effects.flatMap(({ kind, body, add, remove }) => {
      if (kind === 'close') return () => (isClosed = true)
      if (kind === 'comment')
        return () => history.push(said(truth.day, sweeper, body)) && truth.comments.push(decision.action)
      return [
        ...add.filter((label) => !has(label)).map((label) => () => mark(sweeper, label)),
        ...remove.filter(has).map((label) => () => history.push(unlabeled(truth.day, sweeper, label))),
      ]
    })
    for (const step of steps.slice(0, writes)) step()
    check({
      ...before,
      lifecycle,
      config,
      decision,
      comments: truth.comments,
      again: writes >= steps.length && !isClosed ? judge() : {},
    })
    if (isClosed) return true
  }
  return false
}

test('nothing is closed without every warning and its full wait, or after activity', () => {
  let closed = 0
  const isSafe = ({ decision: { action }, day, activeOn, since, comments, lifecycle, again }) => {
    // `since` holds only the labels that came after the last activity.
    const waited = (from, wait) => wait !== false && day - from >= wait
    const lastLabel = lifecycle.rottenAfter === false ? STALE : ROTTEN
    const isDue = {
      stale: waited(activeOn, lifecycle.staleAfter),
      rotten: waited(since[STALE], lifecycle.rottenAfter),
      close: STALE in since && waited(since[lastLabel], lifecycle.closeAfter),
    }
    const isAgeing = action in isDue
    expect({
      isEarly: isAgeing && !isDue[action],
      isUnannounced: isAgeing && !comments.includes(action),
      isRepeated: new Set(comments).size < comments.length,
      secondSweep: again.action,
    }).toEqual({ isEarly: false, isUnannounced: false, isRepeated: false, secondSweep: undefined })
  }
  fc.assert(
    fc.property(lives, (life) => void (closed += Number(live(life, isSafe)))),
    { numRuns: 400 },
  )
  expect(closed).toBeGreaterThan(100)
})

test('a label is taken off exactly when there was activity after it', () => {
  const revivesRightly = ({ decision, item, since }) =>
    expect(decision.action === 'revive').toBe(item.labels.length > 0 && item.labels.every((label) => !(label in since)))
  fc.assert(
    fc.property(lives, (life) => void live(life, revivesRightly)),
    { numRuns: 400 },
  )
})

test('where gathering is content with the latest acts, the whole history gives the same plan', async () => {
  let shortcuts = 0
  const reader: any = { roleOf: async () => 'triage' }
  const agrees = async (life, keep: number) => {
    const sweeps: any[] = []
    live(life, (seen) => sweeps.push(seen))
    for (const { item, config, day, decision } of sweeps.filter((seen) => seen.item.history.length > keep)) {
      const latest = { ...item, history: item.history.slice(-keep), isHistoryWhole: false }
      const facts: any = await gather(
        latest,
        config,
        { reader, backlog: { withWholeHistory: async () => item } },
        new Date(onDay(day)),
      )
      shortcuts += Number(facts.item === latest)
      expect((decide(facts, config, new Date(onDay(day))) as any).plan).toEqual(decision.plan)
    }
  }
  await fc.assert(fc.asyncProperty(lives, fc.integer({ min: 1, max: 8 }), agrees), { numRuns: 400 })
  expect(shortcuts).toBeGreaterThan(50)
})
