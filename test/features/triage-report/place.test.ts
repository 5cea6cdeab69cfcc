import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DAY } from '../../../src/core/clock.js'
import { firstReplyOf } from '../../../src/features/triage-report/compile.js'
import { placeOf } from '../../../src/features/triage-report/place.js'
import { Team } from '../../../src/features/triage-report/team.js'
import { APP, configOf, did, HEAD, labeled, onDay, openItem, said, unlabeled, warned } from '../../support/backlog.js'

const ASKED = 'triage/needs-information'
const reviewed = (day: number, login: string, verdict?: 'approve' | 'object') =>
  did(day, login, 'review', { body: '', verdict })
const pushed = (day: number, login = 'rita') => did(day, login, 'commit')

/** The heading, the day on which the wait began, and the reviewers or the missing labels. */
function place(history, { config = '', ...details }: any = {}) {
  const parsed = configOf(config)
  const posts = history.filter((act) => 'body' in act).map((act) => ({ ...act, author: act.actor }))
  const thread = {
    ...openItem(history),
    lists: [{ kind: 'comments', posts, next: null }],
    verdicts: posts
      .filter(({ verdict }) => verdict)
      .map((post) => ({ ...post, isApproval: post.verdict === 'approve' })),
    requested: [],
    assignees: [],
    ...details,
  }
  const found = placeOf(thread, new Team(['Maya', 'tom', 'helper'], parsed), parsed)
  const names = found?.reviewers ?? found?.missing ?? []
  return found ? [found.heading, (found.since - onDay(0)) / DAY, ...names].join(' ') : 'nowhere'
}

const by = (login: string) => ({ author: { login, isBot: login.endsWith('[bot]') } })
const KIND = { config: 'labels: { require: [kind, sig] }' }
const asked = [said(1, 'maya'), labeled(1, 'maya', ASKED)]

test.each([
  ['a blocker, whatever else fits', [labeled(2, 'tom', 'release-blocker')], KIND, 'blockers 0'],
  ['nothing said', [], KIND, 'unanswered 0'],
  ['bots and passers-by', [said(1, APP), said(2, 'sam'), said(3, 'rita')], {}, 'unanswered 0'],
  ['a robot with access', [said(1, 'helper')], { config: 'robots: [helper]' }, 'unanswered 0'],
  ["a sweep with a maintainer's token", [warned(90, 'maya', 'stale')], {}, 'unanswered 0'],
  ['a label and no word', [labeled(1, 'maya', 'kind/bug')], {}, 'unanswered 0'],
  ['a reply', [said(1, 'maya')], {}, 'nowhere'],
  ["the team's own", [], by('tom'), 'nowhere'],
  ["a bot's", [], by('ci[bot]'), 'nowhere'],
  ['a missing label', [said(1, 'maya'), labeled(1, 'maya', 'sig/node')], KIND, 'untriaged 0 kind'],
  ['no answer yet', [...asked, said(2, 'sam')], {}, 'nowhere'],
  ['an answer', [...asked, said(3, 'rita')], KIND, 'answered 3'],
  ['an answer, and then a nudge', [...asked, said(3, 'rita'), said(9, 'rita')], {}, 'answered 3'],
  ['an answer that got a reply', [...asked, said(3, 'rita'), said(4, 'tom')], {}, 'nowhere'],
  ['a second answer', [...asked, said(3, 'rita'), said(4, 'tom'), said(6, 'rita')], {}, 'answered 6'],
  ['an answer, and another label', [...asked, said(3, 'rita'), labeled(4, 'tom', 'sig/a')], {}, 'answered 3'],
  ['the label taken off by Plimsoll', [...asked, said(3, 'rita'), unlabeled(3, APP, ASKED)], {}, 'answered 3'],
  ['the label taken off by the team', [...asked, said(3, 'rita'), unlabeled(4, 'tom', ASKED)], {}, 'nowhere'],
  [
    'a waiting label of their own',
    [said(1, 'maya'), labeled(1, 'maya', 'more info'), said(2, 'rita')],
    { config: 'lifecycle: { waiting: { label: More Info } }' },
    'answered 2',
  ],
])('an issue with %s', (_, history, details, expected) => {
  expect(place(history, details)).toBe(expected)
})

const OWNERS = { config: 'review: { enabled: true }' }
const [MAYA, BOTH] = [{ requested: ['maya'] }, { requested: ['maya', 'acme/core'] }]
const noted = said(1, 'tom', '/kind bug')

test.each([
  ['no reply, since it became ready', [did(5, 'rita', 'ready')], { ...MAYA, readyAt: onDay(5) }, 'unanswered 5'],
  ['a draft', [], { ...MAYA, isDraft: true }, 'nowhere'],
  ['work in progress', [noted], { ...MAYA, title: '[WIP] Caulk the hull' }, 'nowhere'],
  ["a bot's, with nobody asked", [], by('renovate[bot]'), 'awaitingReview 0'],
  ['only an assignee', [noted], { assignees: ['rita', 'maya'] }, 'awaitingReview 0 maya'],
  ['requests', [noted], BOTH, 'awaitingReview 0 maya acme/core'],
  ["a bystander's remark", [said(2, 'tom')], MAYA, 'awaitingReview 0 maya'],
  ["the reviewer's question", [said(2, 'maya')], MAYA, 'nowhere'],
  ['a question that was answered', [reviewed(2, 'maya'), said(4, 'rita')], {}, 'awaitingReview 4 maya'],
  ['changes requested', [reviewed(2, 'tom', 'object')], MAYA, 'nowhere'],
  ['changes made', [reviewed(2, 'tom', 'object'), pushed(5), pushed(7)], MAYA, 'awaitingReview 5 maya tom'],
  ["the reviewer's own push", [reviewed(2, 'tom', 'object'), pushed(5, 'tom')], {}, 'nowhere'],
  ['a retest', [reviewed(2, 'tom', 'object'), said(5, 'rita', '/retest')], {}, 'nowhere'],
  ["an outsider's objection", [noted, reviewed(2, 'sam', 'object')], MAYA, 'awaitingReview 0 maya'],
  ['one approval of two', [reviewed(2, 'tom', 'approve')], MAYA, 'awaitingReview 0 maya'],
  ['an approval, and thanks', [reviewed(2, 'tom', 'approve'), said(3, 'tom'), said(4, 'rita')], {}, 'nowhere'],
  [
    'an approver asked again',
    [reviewed(2, 'maya', 'approve'), did(6, 'rita', 'review-request')],
    MAYA,
    'awaitingReview 6 maya',
  ],
  ['/lgtm, and no approver yet', [said(2, 'tom', '/lgtm'), labeled(2, APP, 'lgtm')], OWNERS, 'awaitingReview 2'],
  [
    'an /lgtm that a push took away',
    [said(2, 'tom', '/lgtm'), labeled(2, APP, 'lgtm'), pushed(4), unlabeled(4, APP, 'lgtm')],
    OWNERS,
    'awaitingReview 4 tom',
  ],
  ['both labels', [noted, labeled(2, APP, 'lgtm'), labeled(2, APP, 'approved')], MAYA, 'nowhere'],
  ['a wait for its author', [said(1, 'tom'), labeled(1, 'tom', ASKED)], MAYA, 'nowhere'],
])('a pull request with %s', (_, history, details, expected) => {
  expect(place(history, { isPull: true, head: HEAD, ...details })).toBe(expected)
})

test('the percentiles are waits that someone had, and those that go on count', () => {
  const waits = [1, 2, 3, 4].map((days) => ({ from: 0, to: days * DAY }))
  const { groups, ...figures } = firstReplyOf([...waits, { from: 0, to: undefined }], 50 * DAY)
  expect(figures).toEqual({ count: 5, waiting: 1, medianHours: 72, p90Hours: 1200 })
  expect(groups.map(({ ended, waiting }) => `${ended}+${waiting}`).join(' ')).toBe('0+0 0+0 2+0 2+0 0+0 0+1')
})

test('ignoring an item never improves the percentiles', () => {
  const wait = fc
    .tuple(fc.nat(90), fc.nat(90))
    .map((days) => ({ from: Math.min(...days) * DAY, to: Math.max(...days) * DAY }))
  fc.assert(
    fc.property(wait, fc.array(wait), (one, rest) => {
      const [replied, ignored] = [one, { ...one, to: undefined }].map((each) => firstReplyOf([each, ...rest], 90 * DAY))
      return ignored.medianHours >= replied.medianHours && ignored.p90Hours >= replied.p90Hours
    }),
  )
})
