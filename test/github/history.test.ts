import { expect, test } from 'vitest'
import { historyFields, historyOf } from '../../src/github/read/history.js'
import { did, onDay, said } from '../support/backlog.js'

const timelinePage = (events: any[], isWhole = true) => ({ events, cursor: null, isWhole })
const page = (nodes: unknown[]) => ({ pageInfo: { hasPreviousPage: false, startCursor: null }, nodes })
const DATE = '2026-01-01T00:00:00Z'

test.each([
  ['AssignedEvent', 'assignee'],
  ['UnassignedEvent', 'assignee'],
  ['MilestonedEvent', 'milestone'],
  ['DemilestonedEvent', 'milestone'],
  ['RenamedTitleEvent', 'renamed'],
  ['ReopenedEvent', 'reopened'],
  ['HeadRefForcePushedEvent', 'force-push'],
])("a deleted account's %s is a person's event", (__typename, kind) => {
  const { events } = historyFields.timelineItems.parse(
    page([{ __typename, createdAt: DATE, actor: null, milestoneTitle: 'v1' }, null]),
  )
  expect(events).toMatchObject([did(0, 'ghost', kind)])
})

test.each([
  ['a bot that commits through the API', 'renovate[bot]', { name: 'GitHub', user: null }, 'renovate[bot]'],
  ["a person who rebases a bot's commit", 'renovate[bot]', { name: 'Rita R', user: { login: 'rita' } }, 'rita'],
  ['someone with no account', 'Rita R', { name: 'Rita R', user: null }, 'Rita R'],
])('the actor of a commit by %s', (_title, name, committer, login) => {
  const commit = { committedDate: DATE, author: { name, user: null }, committer }
  const { events } = historyFields.timelineItems.parse(page([{ __typename: 'PullRequestCommit', commit }]))
  expect(events).toEqual([did(0, login, 'commit')])
})

test('a review that was never submitted is no event', () => {
  expect(historyFields.reviews.parse(page([{ submittedAt: null, author: null, body: '' }])).events).toEqual([])
})

test("a commit's date is kept between the event before it and the item's last update", () => {
  const timeline = timelinePage([said(50, 'ci[bot]'), did(10, 'rita', 'commit'), did(9000, 'rita', 'commit')])
  expect(historyOf(timeline, timelinePage([]), onDay(60)).history.map(({ at }) => at)).toEqual([50, 50, 60].map(onDay))
})

test('the history stops where either list gives out', () => {
  const reviews = timelinePage([did(20, 'lint[bot]', 'review'), did(40, 'lint[bot]', 'review')], false)
  expect(historyOf(timelinePage([said(10, 'omar'), said(30, 'omar')]), reviews, onDay(40))).toEqual({
    history: [said(30, 'omar'), did(40, 'lint[bot]', 'review')],
    isHistoryWhole: false,
  })
})
