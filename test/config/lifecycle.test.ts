import { expect, test } from 'vitest'
import { lifecycleFor } from '../../src/config/lifecycle.js'
import { formatProblem } from '../../src/config/problems.js'
import { DAY, HOUR } from '../../src/core/clock.js'
import { parseConfig } from '../../src/engine/config.js'
import { configOf } from '../support/backlog.js'

test('with no config, no sweep is scheduled', () => {
  expect(configOf().lifecycle).toEqual({
    enabled: false,
    every: DAY,
    staleAfter: 90,
    rottenAfter: 30,
    closeAfter: 30,
    limit: 50,
    spareUnanswered: false,
    waiting: false,
    messages: {},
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
  ['closeAfter: [30]', 'closeAfter must be a whole number of days, or false'],
  ['staleAfter: 1.5', 'staleAfter must be a whole number of days, or false'],
  ['staleAfter: true', 'staleAfter must be a whole number of days, or false'],
  ['messages: { close: [Bye] }', 'messages.close must be text'],
  ['pulls: { messages: { close: [Bye] } }', 'pulls.messages.close must be text'],
  [
    'messages: { stale: "Quiet.\\r\\n  /close" }',
    'messages.stale has a line that starts with a slash, which a bot would take for a command',
  ],
  ['waiting: { remindAfter: 0 }', 'waiting.remindAfter must be at least 1'],
  ['issues: { staleAftr: 9 }', 'issues.staleAftr is not a known key. Did you mean "staleAfter"?'],
  ['limit: -1', 'limit must be at least 0'],
  ['exempt: { label: [keep] }', 'exempt.label is not a known key. Did you mean "labels"?'],
])('%s is refused', (line, message) => {
  const { problems }: any = parseConfig('plimsoll.yml', `lifecycle:\n  ${line}`)
  expect(problems.map(formatProblem)).toEqual([`plimsoll.yml:2: lifecycle.${message}`])
})

test('an override changes only the keys that it names', () => {
  const config = configOf(`lifecycle:
  closeAfter: 7
  waiting: { label: question, closeAfter: 3 }
  exempt: { labels: security, milestones: false }
  pulls: { staleAfter: 60, waiting: { remindAfter: 5 }, exempt: { drafts: true } }
  issues: { waiting: false }`)
  expect(lifecycleFor(config, true)).toMatchObject({
    staleAfter: 60,
    closeAfter: 7,
    waiting: { label: 'question', remindAfter: 5, closeAfter: 3 },
    exempt: { labels: ['security'], milestones: false, drafts: true },
  })
  expect(lifecycleFor(config, false)).toMatchObject({ staleAfter: 90, waiting: false, exempt: { drafts: false } })
})

test.each([
  ['enabled: true, pulls: { enabled: false }', true, true, false],
  ['pulls: { enabled: true }', true, false, true],
  ['issues: { enabled: true }, pulls: { staleAfter: 9 }', true, true, false],
  ['issues: { enabled: false }', false, false, false],
])('%s: scheduled %s, for issues %s, for pulls %s', (keys, ...expected) => {
  const config = configOf(`lifecycle: { ${keys} }`)
  const kinds = [false, true].map((isPull) => lifecycleFor(config, isPull).enabled)
  expect([config.lifecycle.enabled, ...kinds]).toEqual(expected)
})
