import { dateIn, itemOf, SAMPLE, seriesOf } from '../../scripts/sample-burndown.js'
import type { Burndown } from '../../src/features/burndown/report.js'

export const AWKWARD = `</title></style><img src=x onerror="boom()"> & \u202e${'unbroken'.repeat(24)}`

const NO_ITEMS = { blockers: [], unscheduled: [], breaking: [], unassigned: [], untriaged: [], quiet: [] }
const many = Array.from({ length: 1000 }, (_, at) => itemOf(at + 1, `The winch jams, case ${at + 1}`))
const awkward = { ...itemOf(1, AWKWARD, [AWKWARD]), url: 'javascript:boom()' }

/** The shapes of report that the page must get right. */
export const REPORTS: Record<string, Burndown> = {
  usual: SAMPLE,
  empty: { ...SAMPLE, ...NO_ITEMS, open: 0, closed: 0, byPriority: [], bySig: [], series: [] },
  'one day': { ...SAMPLE, ...NO_ITEMS, open: 1, closed: 0, dueOn: null, series: seriesOf([1]) },
  'no due date': { ...SAMPLE, dueOn: null },
  'due today': { ...SAMPLE, dueOn: dateIn(0) },
  overdue: { ...SAMPLE, dueOn: dateIn(-11) },
  'long overdue': { ...SAMPLE, dueOn: dateIn(-1200) },
  'due in decades': { ...SAMPLE, dueOn: '2099-12-31' },
  finished: {
    ...SAMPLE,
    ...NO_ITEMS,
    open: 0,
    milestoneState: 'closed',
    dueOn: dateIn(-1),
    series: seriesOf([3, 2, 0]),
  },
  'years of 1,000 items': {
    ...SAMPLE,
    open: 1000,
    blockers: many.slice(0, 100),
    unassigned: many,
    quiet: many,
    series: seriesOf([
      ...Array.from({ length: 1500 }, (_, at) => Math.round(at * 0.63 + 60 * Math.sin(at / 60))),
      1000,
    ]),
  },
  awkward: {
    ...SAMPLE,
    milestone: AWKWARD,
    blockers: [{ ...awkward, linkedPulls: [{ ...awkward, url: 'https://github.example/"><b>/x/pull/1' }] }],
    quiet: [awkward],
    bySig: [{ name: AWKWARD, open: 1, closed: 0 }],
  },
}
