import { expect, test } from 'vitest'
import { commentFor } from '../../../src/features/lifecycle/messages.js'
import { configOf } from '../../support/backlog.js'

test.each([
  ['stale', 'an issue', ''],
  ['stale', 'a pull request', 'lifecycle: { rottenAfter: false, closeAfter: 1 }'],
  ['stale', 'an issue', 'lifecycle: { closeAfter: false }'],
  ['stale', 'an issue', 'labels: { names: { lifecycle/stale: "/close @all", lifecycle/rotten: Dormant } }'],
  ['rotten', 'an issue', ''],
  ['rotten', 'an issue', 'lifecycle: { closeAfter: false }'],
  ['close', 'a pull request', ''],
  ['close', 'an issue', 'commands: { reopen: false }'],
  ['remind', 'a pull request', 'lifecycle: { waiting: { closeAfter: 7 } }'],
  ['remind', 'an issue', 'lifecycle: { waiting: { closeAfter: false } }'],
  ['closeWaiting', 'an issue', ''],
  [
    'stale',
    'an issue',
    'lifecycle: { messages: { stale: "**Still** there?" }, pulls: { messages: { stale: Rebase. } } }',
  ],
] as const)('the %s comment on %s, with the config "%s"', (step, kind, config) => {
  const text = commentFor(
    step,
    { isPull: kind === 'a pull request', author: { login: 'rita', isBot: false } },
    configOf(config),
  )
  expect(text).not.toMatch(/^\s*\//m)
  expect(text).toMatchSnapshot()
})
