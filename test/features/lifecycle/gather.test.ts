import { expect, test } from 'vitest'
import { GitHubError } from '../../../src/core/errors.js'
import { decide } from '../../../src/features/lifecycle/decide.js'
import { gather } from '../../../src/features/lifecycle/gather.js'
import { configOf, did, labeled, onDay, openItem, STALE, said, warned } from '../../support/backlog.js'

const config = configOf('lifecycle: { spareUnanswered: true }')
const crowd = Array.from({ length: 30 }, (_, index) => said(1, `fan${index}`))

test.each([
  ['a comment with triage', [said(1, 'omar'), said(2, 'maya')], 'stale', 2],
  ['a review', [did(1, 'maya', 'review', { body: '' })], 'stale', 1],
  ['an outsider, twice', [said(1, 'omar'), said(2, 'omar')], undefined, 1],
  ['the author or a bot', [said(1, 'rita'), said(2, 'ci[bot]')], undefined, 0],
  ['a label alone', [labeled(1, 'maya', 'kind/bug')], undefined, 0],
  ["a sweep under a maintainer's token", [warned(90, 'maya', 'stale'), labeled(90, 'maya', STALE)], undefined, 1],
  ['an item that is not due', [said(190, 'maya')], undefined, 0],
  ['a failed lookup', [said(1, 'down')], undefined, 1],
  ['a crowd', crowd, undefined, 20],
  ['a maintainer in a crowd', [...crowd, said(2, 'maya'), labeled(2, 'maya', 'kind/bug')], 'stale', 1],
])('spareUnanswered: %s', async (_, history, action, lookups) => {
  const asked = new Set()
  const roleOf = async (login: string) => {
    asked.add(login)
    if (login === 'down') throw new GitHubError('Bad gateway', 502)
    return ['maya', 'rita'].includes(login) ? 'triage' : 'read'
  }
  const now = new Date(onDay(200))
  const latest = openItem(history, { history: history.slice(-1), isHistoryWhole: false })
  const sources: any = { reader: { roleOf }, backlog: { withWholeHistory: async () => openItem(history) } }
  const facts: any = await gather(latest, config, sources, now)
  expect([decide(facts, config, now).action, asked.size]).toEqual([action, lookups])
})
