import fc from 'fast-check'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { DAY } from '../../../src/core/clock.js'
import { burndownComment } from '../../../src/features/burndown/comment.js'
import { mermaidChart } from '../../../src/features/burndown/mermaid.js'
import { type Burndown, readinessOf } from '../../../src/features/burndown/report.js'

const seriesOf = (counts: number[]) =>
  counts.map((open, day) => ({ date: new Date(Date.UTC(2030, 0, 1) + day * DAY).toISOString().slice(0, 10), open }))
const item = (number: number, more = {}, site = 'https://github.com') => ({
  number,
  type: 'issue' as const,
  title: 'The winch jams',
  url: `${site}/acme/ship/issues/${number}`,
  state: 'open' as const,
  author: 'rita',
  owners: [],
  createdAt: '2029-12-01T00:00:00.000Z',
  lastActivityAt: '2029-12-15T00:00:00.000Z',
  ageDays: 34,
  idleDays: 20,
  milestone: 'v2.0',
  backports: [],
  reopenedAt: null,
  linkedPulls: [],
  blockedBy: [],
  blockedByPrivate: 0,
  openSubIssues: 0,
  ...more,
})
const many = (amount: number, more = {}, site?: string) =>
  Array.from({ length: amount }, (_, index) => item(index + 1, more, site))
const report = (more = {}): Burndown => ({
  repository: 'acme/ship',
  milestone: 'v2.0',
  milestoneUrl: 'https://github.com/acme/ship/milestone/1',
  milestoneState: 'open',
  dueOn: '2030-01-06',
  generatedAt: '2030-01-04T09:30:00.000Z',
  open: 3,
  closed: 2,
  blockerLabels: ['release-blocker'],
  hasBlockerLabel: true,
  blockers: [],
  unscheduled: [],
  breaking: [],
  unassigned: [],
  untriaged: [],
  quiet: [],
  quietAfterDays: 14,
  byPriority: [],
  bySig: [],
  series: seriesOf([2, 5, 4, 3]),
  ...more,
})

test.each([
  [{}, 'clear', '3 of 5 items are open. It is due in 2 days, on 2030-01-06.'],
  [{ open: 0, closed: 0, dueOn: null }, 'clear', 'The milestone is empty.'],
  [{ open: 1, milestoneState: 'closed' }, 'clear', '1 of 3 items is open. The milestone is closed.'],
  [
    { breaking: [{}], dueOn: '2030-01-04' },
    'at-risk',
    'In the way: 1 breaking change that nobody has accepted. 3 of 5 items are open. It is due today.',
  ],
  [
    { unscheduled: many(2), dueOn: '2030-01-03' },
    'blocked',
    'In the way: 2 blockers in no milestone. 3 of 5 items are open. It was due 1 day ago, on 2030-01-03.',
  ],
])('gives a verdict, case %#', (more, status, detail) => {
  expect(readinessOf(report(more))).toMatchObject({ status, detail })
})

test('a whole report', () => {
  const linkedPulls = [item(8), item(9, { url: 'https://github.com/acme/dock/pull/9', state: 'merged' })]
  const comment = burndownComment(
    report({
      blockers: [
        item(1, { owners: ['maya', 'tom'], idleDays: 0, reopenedAt: '2030-01-02T10:00:00.000Z', linkedPulls }),
      ],
      unscheduled: [item(2)],
      breaking: [
        item(3, { mergedAt: null, inMilestone: true }),
        item(4, { mergedAt: '2030-01-03T00:00:00.000Z', inMilestone: false }),
      ],
      unassigned: [item(5)],
      untriaged: [item(5)],
      quiet: [item(5)],
      byPriority: [
        { name: 'P0', open: 1, closed: 2 },
        { name: null, open: 2, closed: 0 },
      ],
      bySig: [{ name: 'node', open: 3, closed: 2 }],
    }),
  )
  expect(comment).toMatchSnapshot()
})

test('one that is too long loses whole sections, names them, and keeps its chart', () => {
  const items = many(1000, { title: 'x'.repeat(256), owners: Array(8).fill('y'.repeat(39)) })
  const comment = burndownComment(report({ blockers: items, unscheduled: items, untriaged: items, quiet: items }))
  expect(comment.length).toBeLessThan(65_536)
  expect(comment.match(/^### .*|^And .*/gm)).toEqual([
    '### Open blockers (1000)',
    'And 950 more.',
    '### Blockers in no milestone (1000)',
    'And 950 more.',
    '### Open items by day',
  ])
  expect(comment).toContain('too long for a comment.** Left out: Untriaged (1000) and Quiet for 14 days (1000).')
})

test('on Enterprise Server, only twenty blockers are linked', () => {
  const items = many(40, {}, 'https://git.example')
  expect(burndownComment(report({ blockers: items })).match(/https:/g)).toHaveLength(20)
  expect(burndownComment(report({ quiet: items }))).not.toContain('https:')
})

test("users' text stays in code spans, and out of the chart", () => {
  const text = fc.string({
    unit: fc.constantFrom('@sam ', '#1 ', '`', '```', '|', '\\', '\n', '<b>', '"', '](', '/close', 'Z'),
  })
  const outline = (title: string) => {
    const tallies = [{ name: title, open: 1, closed: 0 }]
    const comment = burndownComment(report({ milestone: title, blockers: [item(1, { title })], bySig: tallies }))
    return new MarkdownIt({ html: true }).render(comment).replace(/<code>[^<]*<\/code>/g, '')
  }
  fc.assert(fc.property(text, (title) => outline(title) === outline('plain')))
})

test('a chart has at most 61 points, evenly spaced in whole days, and ends today', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 4000 }), fc.constantFrom(null, '2029-01-01', '2031-01-01'), (days, dueOn) => {
      const chart = mermaidChart({ series: seriesOf(Array.from({ length: days }, (_, day) => day + 1)), dueOn }) ?? ''
      const points = JSON.parse(/line (.*)/.exec(chart)![1]!)
      const [, from, to] = /x-axis ".*" (-?\d+) --> (-?\d+)/.exec(chart)!
      expect(points.length).toBeLessThanOrEqual(61)
      expect(points.at(-1)).toBe(days)
      expect((Number(to) - Number(from)) % (points.length - 1)).toBe(0)
    }),
    { numRuns: 30 },
  )
})
