import { expect, test } from '@jest/globals'
import { formatProblem } from '../../src/config/problems.js'
import { DAY, HOUR } from '../../src/core/clock.js'
import { parseConfig } from '../../src/features/parse-config.js'
import { configOf } from '../support/backlog.js'

test('with no config, no sweep is scheduled', () => {
  expect(configOf().lifecycle).toEqual({
    enabled: false,
    every: DAY,
    staleAfter: 90,
    rottenAfter: 30,
    closeAfter: 30,
    limit: 50,
    only: { labels: [], anyLabels: [] },
    exempt: { labels: [], milestones: true, assignees: false, drafts: false, authors: [] },
  })
})

test.each([
  ['60m', HOUR],
  ['6 H', 6 * HOUR],
  ['7d', 7 * DAY],
])('every: %s', (written, ms) => {
  expect(configOf(`lifecycle:\n  every: ${written}`).lifecycle.every).toBe(ms)
})

test.each([
  ['every: 59m', 'every must be at least 1h'],
  ['every: 24', 'every must be a number with m, h or d, such as 24h'],
  ['every: daily', 'every must be a number with m, h or d, such as 24h'],
  ['closeAfter: 0', 'closeAfter must be at least 1'],
  ['closeAfter: -1', 'closeAfter must be at least 1'],
  ['closeAfter: "false"', 'closeAfter must be a whole number of days, or false'],
  ['closeAfter: [30]', 'closeAfter must be a whole number of days, or false'],
  ['staleAfter: 1.5', 'staleAfter must be a whole number of days, or false'],
  ['staleAfter: true', 'staleAfter must be a whole number of days, or false'],
  ['enabled: "false"', 'enabled must be true or false, without quotes'],
  ['limit: -1', 'limit must be at least 0'],
  ['exempt: { label: [keep] }', 'exempt.label is not a known key. Did you mean "labels"?'],
])('%s is refused', (line, message) => {
  const { problems }: any = parseConfig('plimsoll.yml', `lifecycle:\n  ${line}`)
  expect(problems.map(formatProblem)).toEqual([`plimsoll.yml:2: lifecycle.${message}`])
})
