import { describe, expect, test } from 'vitest'
import { GATE, gateOf, startReview } from '../../support/review.js'

const frozen = (freeze: string) => startReview(undefined, { config: `release: { freeze: ${freeze} }` })

describe('a freeze', () => {
  test('says how to ask for an exception, which the milestone grants', async () => {
    const { pull, say, deliver } = await frozen('{ milestone: v2.0, branches: [main] }')
    expect(pull.check(GATE)?.summary).toMatchSnapshot()
    const seen = [gateOf(pull)]
    for (const [login, body] of [
      ['pat', '/milestone v2.0'],
      ['tom', '/milestone Winter Refit'],
      ['tom', '/milestone v2.0'],
    ]) {
      await say(pull, login!, body!)
      seen.push(gateOf(pull))
    }
    pull.setMilestone('tom', null)
    await deliver()
    expect([...seen, gateOf(pull)]).toEqual(['failure', 'failure', 'failure', 'success', 'failure'])
  })

  test.each([
    ['{ milestone: v2.0, branches: ["release-*"] }', 'success'],
    ['[{ milestone: v1.0, branches: release-1.0 }, { milestone: v2.0, branches: "ma*" }]', 'failure'],
  ])('of %s gives a pull request to main %s', async (freeze, conclusion) => {
    expect(gateOf((await frozen(freeze)).pull)).toBe(conclusion)
  })

  test.each([
    ['', '', 'success'],
    ['', null, 'success'],
    ['review: { enabled: true }', '', 'success'],
    // A shared config that can no longer be read looks the same.
    ['review: { enabled: true }', null, 'failure'],
  ])('beside %j, in a config that becomes %j, leaves %s', async (rest, next, conclusion) => {
    const config = `release: { freeze: { milestone: v2.0, branches: main } }\n${rest}`
    const { repo, pull, recheck } = await startReview(undefined, { config })
    repo.push('ada', { '.github/plimsoll.yml': next })
    expect([await recheck(), gateOf(pull), await recheck()]).toEqual([[1], conclusion, []])
  })

  test('that is deleted leaves a gate that still follows holds and titles', async () => {
    const { repo, pull, say, recheck } = await frozen('{ milestone: v2.0, branches: main }')
    repo.push('ada', { '.github/plimsoll.yml': '' })
    await recheck()
    const seen = []
    for (const body of ['/hold', '/unhold', '/retitle WIP: mend', '/retitle Mend']) {
      await say(pull, 'tom', body)
      seen.push(gateOf(pull))
    }
    expect(seen).toEqual(['failure', 'success', 'failure', 'success'])
  })

  test('whose push was lost holds the next pull request all the same', async () => {
    const { repo, pending, deliver } = await startReview(undefined, { config: '' })
    repo.push('ada', { '.github/plimsoll.yml': 'release: { freeze: { milestone: v2.0, branches: main } }' })
    pending.length = 0
    const pull = repo.openPull('pat', { title: 'Late', files: { b: 'b' } })
    await deliver()
    expect(gateOf(pull)).toBe('failure')
  })

  test('catches a pull request that is already in the merge queue', async () => {
    const { repo, pull, deliver } = await startReview(undefined, { config: 'gate: true' })
    repo.push('ada', { '.github/plimsoll.yml': 'release: { freeze: { milestone: v2.0, branches: main } }' })
    const sha = pull.enqueue('ada')
    await deliver()
    expect(repo.checkRuns.findLast((run) => run.name === GATE && run.headSha === sha)?.conclusion).toBe('failure')
  })
})

describe('release.milestones', () => {
  test.each<[string, (pull) => unknown, string | undefined]>([
    ['{ main: V2.0, "*": Winter Refit }', (pull) => pull.merge('ada'), 'v2.0'],
    ['{ "ma*": Winter Refit }', (pull) => pull.merge('ada', 'squash'), 'Winter Refit'],
    ['{ main: v2.0 }', (pull) => [pull.setMilestone('tom', 'Winter Refit'), pull.merge('ada')], 'Winter Refit'],
    ['{ main: v2.0 }', (pull) => [pull.merge('ada'), pull.setMilestone('tom', 'Winter Refit')], 'Winter Refit'],
    ['{ main: v2.0 }', (pull) => pull.close('ada'), undefined],
    ['{ release-1.0: v2.0 }', (pull) => pull.merge('ada'), undefined],
  ])('%s and %s give %s', async (milestones, act, title) => {
    const { pull, deliver } = await startReview(undefined, { config: `release: { milestones: ${milestones} }` })
    act(pull)
    await deliver()
    expect(pull.milestone?.title).toBe(title)
  })

  test('a title such as 1.30 is read as written, and one that is not there is logged', async () => {
    const { pull, deliver, logs } = await startReview(undefined, { config: 'release: { milestones: { main: 1.30 } }' })
    pull.merge('ada')
    await deliver()
    expect([pull.milestone, logs]).toEqual([null, [expect.objectContaining({ milestone: '1.30' })]])
  })
})

test('release.blockers take triage', async () => {
  const { issue, say } = await startReview(undefined, { config: 'release: { blockers: [area/hull] }' })
  const item = issue()
  await say(item, 'sam', '/area hull\n/area deck')
  expect(item.labelNames).toEqual(['area/deck'])
})
