import { expect, test } from 'vitest'
import { actorOf } from '../../../src/core/actor.js'
import { BUILT_IN_COMMANDS } from '../../../src/features/registry.js'
import { callText } from '../../../src/framework/commands/parse.js'
import { pastCommands } from '../../../src/framework/commands/past.js'
import { validConfig } from '../../support/config.js'

test.each([
  ['each command, in order', '', 'sam', '/hold\r\nHm\r\n/kind bug', ['/hold', '/kind bug']],
  ['another name for one', '', 'sam', '/cherrypick v1', ['/cherry-pick v1']],
  ['no typo, quotation or unknown command', '', 'sam', '/priorty x\n/retest\n> /hold', []],
  ['none that is off', 'commands: { hold: false }', 'sam', '/hold\n/lgtm', []],
  ['none of a bot', '', 'sync[bot]', '/hold', []],
  ['those of a listed bot', 'robots: [sync]', 'sync[bot]', '/hold', ['/hold']],
  ['fifty', '', 'sam', '/hold\n'.repeat(50), Array(50).fill('/hold')],
  ['none past the limit, typos included', '', 'sam', `${'/hold\n'.repeat(50)}/priorty`, []],
])('a past post gives %s', (_, config, login, body, expected) => {
  const found = pastCommands([{ author: actorOf(login), body }], {
    commands: BUILT_IN_COMMANDS,
    config: validConfig(config),
  })
  expect(found.map(({ call }) => callText(call))).toEqual(expected)
})
