import { describe, expect, test } from 'vitest'
import { decide } from '../../../src/features/lifecycle/decide.js'
import {
  APP,
  configOf,
  did,
  HEAD,
  labeled,
  onDay,
  openItem,
  ROTTEN,
  STALE,
  said,
  unlabeled,
  warned,
} from '../../support/backlog.js'

const SECONDS = 1 / 86_400
const staled = (by = APP, head?: string) => [warned(90, by, 'stale', head), labeled(90, by, STALE)]
const rotted = (by = APP, head?: string) => [
  ...staled(by, head),
  warned(120, by, 'rotten', head),
  labeled(120, by, ROTTEN),
  unlabeled(120, by, STALE),
]

/** Maya has triage, and rita has not. */
function decision(day, history, { config = '', ...details } = {}) {
  const facts = { item: openItem(history, details), sweepers: ['maya'] }
  return decide(facts, configOf(`robots: [old-robot]\n${config}`), new Date(onDay(day)))
}

/** The action and its writes, as in "rotten: comment labels". */
function outcome(...args: Parameters<typeof decision>) {
  const { action, plan } = decision(...args) as any
  const writes = plan?.flatMap((effect) => effect.effects ?? effect).map(({ kind }) => kind)
  return action ? `${action}: ${writes.join(' ')}` : 'nothing'
}

const [NOTHING, REVIVE] = ['nothing', 'revive: labels']
const [WARN, ROT, CLOSE] = ['stale: comment labels', 'rotten: comment labels', 'close: comment close']

function table(rows: [title: string, day: number, history: any[], expected: string, details?: object][]) {
  test.each(rows.map(([title, day, history, expected, details]) => ({ title, day, history, expected, details })))(
    '$title',
    ({ day, history, expected, details }) => expect(outcome(day, history, details)).toBe(expected),
  )
}

describe('the clocks', () => {
  const lifecycle = (keys: string) => ({ config: `lifecycle: { ${keys} }` })
  table([
    ['a second short of 90 idle days', 90 - SECONDS, [], NOTHING],
    ['90 idle days', 90, [], WARN],
    ['a second short of 30 days stale', 120 - SECONDS, staled(), NOTHING],
    ['30 days stale', 120, staled(), ROT],
    ['a second short of 30 days rotten', 150 - SECONDS, rotted(), NOTHING],
    ['30 days rotten', 150, rotted(), CLOSE],
    ['R12: an item that was never swept is only marked, however old', 400, [], WARN],
    ['R12: and then waits from its label', 429, [warned(400, APP, 'stale'), labeled(400, APP, STALE)], NOTHING],
    ['an item that has been stale for years still rots first', 900, staled(), ROT],
    ['staleAfter: false marks nothing', 900, [], NOTHING, lifecycle('staleAfter: false')],
    ['but ages what a person marked', 35, [labeled(5, 'maya', STALE)], ROT, lifecycle('staleAfter: false')],
    ['rottenAfter: false waits closeAfter', 99, staled(), NOTHING, lifecycle('rottenAfter: false, closeAfter: 10')],
    ['and then closes', 100, staled(), CLOSE, lifecycle('rottenAfter: false, closeAfter: 10')],
    ['closeAfter: false never closes', 900, rotted(), NOTHING, lifecycle('closeAfter: false')],
    ['nor with no rotten stage', 900, staled(), NOTHING, lifecycle('rottenAfter: false, closeAfter: false')],
    ['a label with no date gets its warning first', 900, [], ROT, { labels: [ROTTEN] }],
    ['and waits from that', 929, [warned(900, APP, 'rotten')], NOTHING, { labels: [ROTTEN] }],
    ['before it is closed', 930, [warned(900, APP, 'rotten')], CLOSE, { labels: [ROTTEN] }],
    [
      'a label put back starts a new wait',
      125,
      [...staled(), unlabeled(100, 'ci[bot]', STALE), labeled(100, 'ci[bot]', STALE)],
      NOTHING,
    ],
  ])

  test('R14: the close is "not planned", and comes after its comment', () => {
    const effects = [
      { kind: 'comment', body: expect.any(String) },
      { kind: 'close', reason: 'not_planned' },
    ]
    expect(decision(151, rotted())).toMatchObject({ plan: [{ kind: 'sequence', effects }] })
  })

  test('a decision says why, and when', () => {
    expect(decision(30, [said(10, 'omar')])).toEqual({
      reason: 'idle since 11 January 2026; last person: omar (commented)',
      next: 'stale',
      dueAt: onDay(100),
    })
  })
})

describe('activity', () => {
  const acts = [
    ['comment', { body: 'Still here.' }],
    ['review', { body: '' }],
    ['labeled', { label: 'kind/bug' }],
    ['unlabeled', { label: 'kind/bug' }],
    ...['commit', 'force-push', 'reopened', 'renamed', 'assignee', 'milestone'].map((kind) => [kind, {}]),
    ...['ready', 'draft', 'review-request'].map((kind) => [kind, {}]),
  ] as [string, object][]

  test.each(acts)(
    "a person's %s restarts the clock and revives; a bot's or a robot's does neither",
    (kind, details) => {
      const by = (login: string) => [
        outcome(100, [did(50, login, kind, details)]),
        outcome(150, [...rotted(), did(130, login, kind, details)]),
      ]
      expect(by('omar')).toEqual([NOTHING, REVIVE])
      expect(by('ci[bot]')).toEqual([WARN, CLOSE])
      expect(by('Old-Robot')).toEqual([WARN, CLOSE])
    },
  )

  const answered = [...staled(), said(95, 'omar')]
  const revived = (by: string, day = 121) => [...answered, unlabeled(day, by, STALE)]
  const lateComment = [labeled(90, APP, STALE), warned(90 + 40 * SECONDS, APP, 'stale')]
  const command = said(10, 'maya', 'Nothing for weeks.\r\n/lifecycle stale')
  table([
    ['R8: an answer that no webhook told of revives', 121, answered, REVIVE],
    ['R8: and the idle time counts from the answer', 184, revived(APP), NOTHING],
    ['R8: to the day', 185, revived(APP), WARN],
    ['an answer found late is not followed by a new warning at once', 300, revived(APP, 300), NOTHING],
    ["R9: the bot's own late comment is not activity", 91, lateComment, NOTHING],
    ['R9: nor does it move the clock', 120, lateComment, ROT],
    [
      'an answer between the comment and the label',
      91,
      [warned(90, APP, 'stale'), said(90, 'omar'), labeled(90, APP, STALE)],
      REVIVE,
    ],
    [
      'an answer that came while the sweep was about to comment',
      91,
      [said(90 - 9 * SECONDS, 'omar'), ...staled()],
      REVIVE,
    ],
    ['a person who takes the label off restarts the clock', 189, [...staled(), unlabeled(100, 'maya', STALE)], NOTHING],
    [
      'even if another robot left both on',
      150,
      [labeled(90, 'old-robot', STALE), labeled(120, 'old-robot', ROTTEN), unlabeled(130, 'maya', STALE)],
      REVIVE,
    ],
    ["a person's label is a warning, not activity", 40, [labeled(10, 'maya', STALE)], ROT],
    [
      'and so is their swap of labels',
      70,
      [labeled(10, 'maya', STALE), labeled(40, 'maya', ROTTEN), unlabeled(40, 'maya', STALE)],
      CLOSE,
    ],
    [
      'in either order',
      70,
      [labeled(10, 'maya', STALE), unlabeled(40, 'maya', STALE), labeled(40, 'maya', ROTTEN)],
      CLOSE,
    ],
    ["another robot's label keeps its clock", 40, [labeled(10, 'old-robot', STALE), said(10.1, 'old-robot')], ROT],
    ['the command that led to the label is not an answer', 40, [command, labeled(10, APP, STALE)], ROT],
    ['even when GitHub lists it second', 40, [labeled(10, APP, STALE), command], ROT],
    ['but any other comment in that second is', 40, [labeled(10, APP, STALE), said(10, 'omar')], REVIVE],
    [
      'a reopened item that is still rotten is revived',
      200,
      [...rotted(), warned(150, APP, 'close'), did(160, 'rita', 'reopened')],
      REVIVE,
    ],
  ])
})

describe("a sweep under a person's token", () => {
  table([
    ['is not activity when it warns', 120, staled('maya'), ROT],
    ['or swaps the labels', 150, rotted('maya'), CLOSE],
    ['or finishes a swap', 150, [...rotted().slice(0, -1), unlabeled(125, 'maya', STALE)], CLOSE],
    ['or revives', 185, [...staled('maya'), said(95, 'omar'), unlabeled(121, 'maya', STALE)], WARN],
    ["while that person's own words are", 120, [...staled('maya'), said(100, 'maya')], REVIVE],
    [
      'a marker from someone without triage is just a comment',
      150,
      [...rotted(), warned(140, 'rita', 'close')],
      REVIVE,
    ],
    ['and stands in for no warning', 100, [warned(5, 'rita', 'stale')], WARN],
    [
      'a quoted marker is just a comment',
      120,
      [...staled(), said(95, 'maya', `> ${(staled()[0] as any).body}`)],
      REVIVE,
    ],
  ])
})

describe('pushes', () => {
  const [same, moved] = [{ head: HEAD }, { head: 'b2' }]
  const revived = (by: string) => [...staled(by, HEAD), unlabeled(121, by, STALE)]
  table([
    ['the head that was warned about ages', 150, rotted(APP, HEAD), CLOSE, same],
    ['another head revives, though no commit is newer', 150, rotted(APP, HEAD), REVIVE, moved],
    ['and the idle time then counts from the revival', 210, revived(APP), NOTHING, moved],
    ["under a person's token too", 211, revived('maya'), WARN, moved],
    ['a commit dated in the future is no push', 120, [...staled(APP, HEAD), did(100, 'rita', 'commit')], ROT, same],
    [
      'a push after a closing notice stops the close',
      151,
      [labeled(120, 'maya', ROTTEN), warned(150, APP, 'close', HEAD)],
      REVIVE,
      moved,
    ],
  ])

  test('the warning records the head', () => {
    const { plan } = decision(90, [], same) as any
    expect(plan[0].effects[0].body).toMatch(/^<!-- plimsoll:v1 sweep step=stale head=a1 -->\n/)
  })
})

describe('a step that was cut off', () => {
  table([
    ['gets its stale label and no second comment', 91, staled().slice(0, 1), 'stale: labels'],
    ['gets its rotten label', 121, rotted().slice(0, 3), 'rotten: labels'],
    ['loses its stale label', 121, rotted().slice(0, 4), 'rotten: labels'],
    ['is closed', 151, [...rotted(), warned(150, APP, 'close')], 'close: close'],
    ['waits from the label, not the comment', 139, [warned(90, APP, 'stale'), labeled(110, APP, STALE)], NOTHING],
    ['is dropped after an answer', 100, [warned(90, APP, 'stale'), said(92, 'omar')], NOTHING],
    ['and then needs a new comment', 182, [warned(90, APP, 'stale'), said(92, 'omar')], WARN],
    ['does not close after an answer', 152, [...rotted(), warned(150, APP, 'close'), said(151, 'omar')], REVIVE],
    ['is not a finished one that a bot undid', 101, [...staled(), unlabeled(100, 'ci[bot]', STALE)], NOTHING],
    ['or that a bot reopened', 161, [...rotted(), warned(150, APP, 'close'), did(160, 'ci[bot]', 'reopened')], CLOSE],
  ])
})

describe('a robot that takes the label off', () => {
  const bare = [...staled(), unlabeled(91, 'ci[bot]', STALE)]
  const bareAgain = [
    ...bare,
    warned(121, APP, 'rotten'),
    labeled(121, APP, ROTTEN),
    unlabeled(122, 'old-robot', ROTTEN),
  ]
  table([
    ['brings no second warning', 120, bare, NOTHING],
    ['and does not stop the ageing', 121, bare, ROT],
    ['whose next step can be finished', 122, [...bare, warned(121, APP, 'rotten')], 'rotten: labels'],
    ['the close waits from the removal', 152 - SECONDS, bareAgain, NOTHING],
    ['and puts back the label that lets anyone reopen', 152, bareAgain, 'close: comment close labels'],
    ['an answer still stops it', 200, [...bareAgain, said(130, 'omar')], NOTHING],
    ['and both warnings are then due again', 220, [...bareAgain, said(130, 'omar')], WARN],
    [
      'an undated push stops it',
      152,
      [...rotted(APP, HEAD), unlabeled(122, 'ci[bot]', ROTTEN)],
      NOTHING,
      { head: 'b2' },
    ],
    ['its own label was no warning', 200, [labeled(120, 'ci[bot]', ROTTEN), unlabeled(121, 'ci[bot]', ROTTEN)], WARN],
  ])
})

describe('a pull request that fixes the issue', () => {
  const fix = (opened: number, closed?: number) => ({
    fixes: [{ name: 'acme/ship#2', openedAt: onDay(opened), closedAt: closed && onDay(closed) }],
  })
  const reminded = [labeled(10, 'maya', 'triage/needs-information'), warned(30, APP, 'remind')]
  const revived = [...rotted(), unlabeled(131, APP, ROTTEN)]
  table([
    ['spares it', 900, [], NOTHING, fix(5)],
    ['only while it is open', 900, [], WARN, fix(5, 899)],
    ['revives it', 150, rotted(), REVIVE, fix(130)],
    ['even if it is older than its link', 150, rotted(), REVIVE, fix(5)],
    ['leaves a label that someone set knowing of it', 900, [labeled(10, 'maya', ROTTEN)], NOTHING, fix(5)],
    ['but not one from before', 900, [labeled(10, 'maya', ROTTEN)], REVIVE, fix(15)],
    ['once closed, leaves both warnings to be given again', 200, revived, WARN, fix(130, 199)],
    ['stops the wait for the author', 44, reminded, NOTHING, { ...fix(5), config: 'lifecycle: { waiting: {} }' }],
  ])
})

describe("a pull request under another robot's rotten label", () => {
  const marked = [labeled(120, 'old-robot', ROTTEN)]
  const rewarned = [...marked, warned(150, APP, 'rotten', HEAD)]
  table([
    ['is closed if nothing has changed', 150, marked, CLOSE, { head: HEAD }],
    ['is warned if an old commit may have been pushed', 150, marked, ROT, { head: HEAD, updatedAt: onDay(140) }],
    ['then waits again', 179, rewarned, NOTHING, { head: HEAD }],
    ['and is closed', 180, rewarned, CLOSE, { head: HEAD }],
    ['unless its head moves', 180, rewarned, REVIVE, { head: 'b2' }],
  ])
})

describe('exemptions', () => {
  const exempt = (keys: string) => `lifecycle: { exempt: { ${keys} } }`
  const only = (keys: string) => `lifecycle: { only: { ${keys} } }`
  const standard = ['lifecycle/frozen', 'release-blocker', 'Help Wanted', 'good first issue', 'triage/accepted']
  const priorities = ['critical-urgent', 'important-soon', 'important-longterm'].map((name) => `priority/${name}`)
  const spaced = exempt('labels: [needs design, "Status: Blocked"]')

  test.each([
    ...[...standard, ...priorities].map((label) => [{ labels: [label], config: spaced }, true]),
    [{ labels: ['priority/backlog'] }, false],
    [{ labels: ['P0'], config: 'labels: { names: { priority/critical-urgent: P0 } }' }, true],
    [{ isLocked: true }, true],
    [{ milestone: 'open' }, true],
    [{ milestone: 'closed' }, false],
    [{ milestone: 'closed', config: exempt('milestones: all') }, true],
    [{ milestone: 'open', config: exempt('milestones: false') }, false],
    [{ isAssigned: true, isDraft: true }, false],
    [{ isAssigned: true, config: exempt('assignees: true') }, true],
    [{ isDraft: true, config: exempt('drafts: true') }, true],
    [{ config: exempt('authors: ["@Rita"]') }, true],
    [{ config: exempt('authors: [omar]') }, false],
    [{ author: { login: 'renovate[bot]', isBot: true }, config: exempt('authors: renovate') }, true],
    [{ labels: ['a'], config: only('labels: [a, b]') }, true],
    [{ labels: ['A', 'b'], config: only('labels: [a, b]') }, false],
    [{ labels: ['c'], config: only('anyLabels: [a, b]') }, true],
    [{ labels: ['b'], config: only('anyLabels: [a, b]') }, false],
  ] as [any, boolean][])('%j is spared: %s', ({ labels = [], ...details }, isSpared) => {
    expect(outcome(200, [], { ...details, labels })).toBe(isSpared ? NOTHING : WARN)
    expect(outcome(200, rotted(), { ...details, labels: [...labels, ROTTEN] })).toBe(isSpared ? NOTHING : CLOSE)
  })

  table([
    ['R15: a label with a space', 200, [], NOTHING, { head: HEAD, labels: ['needs design'], config: spaced }],
    ['R15: a label with a colon', 200, [], NOTHING, { head: HEAD, labels: ['Status: Blocked'], config: spaced }],
    ['an exempt item is still revived', 100, [...staled(), labeled(95, 'maya', 'help wanted')], REVIVE],
    ['a locked one is not', 100, [...staled(), said(95, 'maya')], NOTHING, { isLocked: true }],
    ['nor one outside `only`', 100, [...staled(), said(95, 'maya')], NOTHING, { config: only('labels: a') }],
    [
      'every name of a renamed label is read',
      120,
      [labeled(90, APP, 'No-Activity')],
      ROT,
      { config: 'labels: { names: { lifecycle/stale: [Stale, no-activity] } }' },
    ],
  ])
})

describe('issues and pull requests apart', () => {
  const config = 'lifecycle: { issues: false, pulls: { staleAfter: 10 } }'
  table([
    ['a pull request has its own clock', 10, [], WARN, { config, head: HEAD }],
    ['an issue is left alone', 900, [], NOTHING, { config }],
    ['and not even revived', 100, [...staled(), said(95, 'omar')], NOTHING, { config }],
  ])
})

describe('waiting for the author', () => {
  const WAITING = 'triage/needs-information'
  const on = { config: 'lifecycle: { waiting: {} }' }
  const moved = { ...on, head: 'b2' }
  const asked = labeled(10, 'maya', WAITING)
  const reminded = (head?: string) => [asked, warned(30, 'maya', 'remind', head)]
  const closed = [...reminded(), warned(44, APP, 'closeWaiting')]
  const released = (day: number) => [asked, said(12, 'rita'), unlabeled(day, 'maya', WAITING)]
  const REMIND = 'remind: comment'
  table([
    ['is off unless set', 50, [asked], NOTHING],
    ['a second short of the reminder', 24 - SECONDS, [asked], NOTHING, on],
    ['the reminder', 24, [asked], REMIND, on],
    ['comes first however old the label is', 900, [asked], REMIND, on],
    ['or if it has no date', 1, [], REMIND, { ...on, labels: [WAITING] }],
    ['the close waits from the reminder', 44 - SECONDS, reminded(), NOTHING, on],
    ['and then comes', 44, reminded(), CLOSE, on],
    ['with no second comment if it was cut off', 45, closed, 'close: close', on],
    ['a forged reminder is none', 44, [asked, warned(30, 'omar', 'remind')], REMIND, on],
    ["the author's comment ends it", 44, [...reminded(), said(40, 'Rita')], REVIVE, on],
    ['as does marking it ready', 44, [...reminded(), did(40, 'rita', 'ready')], REVIVE, on],
    ['or asking for a review', 44, [...reminded(), did(40, 'rita', 'review-request')], REVIVE, on],
    ['but not one from before the label', 24, [said(9, 'rita'), asked], REMIND, on],
    ['nor the command that asked for it', 24, [asked, said(10, 'rita', '/triage needs-information')], REMIND, on],
    ["nor anyone else's", 44, [...reminded(), said(40, 'maya')], CLOSE, on],
    ['an undated push ends it', 44, reminded(HEAD), REVIVE, moved],
    ['and so does one under a bare name', 44, [...reminded(HEAD), did(40, 'Rita R.', 'commit')], REVIVE, moved],
    ["but not a maintainer's", 44, [...reminded(HEAD), did(40, 'maya', 'commit')], CLOSE, moved],
    ['reopening starts it again', 63, [...closed, did(50, APP, 'reopened')], NOTHING, on],
    ['from the reminder', 64, [...closed, did(50, APP, 'reopened')], REMIND, on],
    ['and keeps an answer', 64, [...closed, said(50, 'rita', '/reopen'), did(50, APP, 'reopened')], REVIVE, on],
    [
      'no other clock runs',
      20,
      [labeled(1, 'maya', ROTTEN), labeled(10, APP, WAITING)],
      NOTHING,
      { config: 'lifecycle: { closeAfter: 1, waiting: {} }' },
    ],
    ['a default exemption does not stop it', 44, reminded(), CLOSE, { ...on, labels: [WAITING, 'help wanted'] }],
    ['frozen does', 44, reminded(), NOTHING, { ...on, labels: [WAITING, 'lifecycle/frozen'] }],
    ['idle time counts from the answer', 102, released(20), WARN, on],
    ['but no warning follows the revival at once', 300, released(300), NOTHING, on],
  ])
})

describe('activity around a label that comes long after the last warning', () => {
  const cutOff = [...staled(), warned(120, APP, 'rotten')]
  const swap = (by: string) => [labeled(121, by, ROTTEN), unlabeled(121, by, STALE)]
  const before = 121 - SECONDS
  const byHand = (...between) => [...staled(APP, HEAD), ...between, ...swap('maya')]
  table([
    [
      'an answer crosses the sweep that finishes the step',
      160,
      [...cutOff, said(before, 'rita'), ...swap(APP)],
      REVIVE,
    ],
    ['a command asks for the label', 160, [...cutOff, said(before, 'maya', '/lifecycle rotten'), ...swap(APP)], CLOSE],
    ['a person comments, then sets the label', 160, [...cutOff, said(before, 'maya'), ...swap('maya')], CLOSE],
    ['the head has moved, and nothing says when', 160, byHand(), REVIVE, { head: 'b2' }],
    ['the head moved before the label', 160, byHand(did(100, 'rita', 'commit')), CLOSE, { head: 'b2' }],
    ['the head has not moved', 160, byHand(), CLOSE, { head: HEAD }],
  ])
})
