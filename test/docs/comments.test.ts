import { expect, test } from 'vitest'
import { commandsFor } from '../../src/features/registry.js'
import { recognize } from '../../src/framework/commands/recognize.js'
import { startBot } from '../support/bot.js'
import { validConfig } from '../support/config.js'
import { blocksOf, SPANS } from './pages.js'

const ALL_ON = { review: { enabled: true }, releaseNotes: { required: true }, labels: { prefixes: ['wg'] } }
const engines = (node) => ({ 'package.json': `{ "name": "ship", "engines": { "node": ">=${node}" } }` })

function isCommand(line, settings) {
  const config = validConfig(JSON.stringify(settings))
  return recognize({ body: line }, commandsFor(config), config).some((found) => 'command' in found)
}

const pages = [...new Set(blocksOf('comment').map(({ page }) => page))]

test.each(pages)('the bot carries out each command in the comments of %s', async (name) => {
  const blocks = blocksOf('comment').filter(({ page }) => page === name)
  const settings = Object.assign({}, ...blocks.map(({ config }) => config), ALL_ON)
  const { sandbox, repo, deliver, say } = await startBot({
    config: JSON.stringify(settings),
    files: engines(18),
    labels: ['area/storage', 'sig/node', 'release-blocker', 'needs design'],
    milestones: ['v1.13', 'Spring Cleanup'],
    roles: { octocat: 'write' },
  })
  for (const minor of [11, 12, 13]) repo.git.setRef(`refs/heads/release-1.${minor}`, repo.git.resolve('main'))
  const pull = repo.openPull('pat', { title: 'Retry a mount', files: engines(20) })
  await deliver()
  // A review in the very second of the push would be refused.
  sandbox.age(1)

  for (const line of blocks.flatMap(({ text }) => text.match(/^\/.*/gm))) {
    pull.setMilestone('ada', 'v1.13')
    expect([line, isCommand(line, settings)]).toEqual([line, true])
    expect((await say(pull, 'ada', line)).join()).not.toContain(`\`${line}\`: `)
  }
})

test("every command that the prose names is one of Plimsoll's", () => {
  const isOther = /^\/(healthz|readyz|metrics|data|v\d|cherrypick\/)$/
  const named = SPANS.filter(({ page }) => !/from-prow|CONTRIBUTING/.test(page)).filter(
    ({ text }) => /^\/[a-z][a-z\d-]*( |$)/.test(text) && !isOther.test(text),
  )
  expect(named.length).toBeGreaterThan(0)
  const names = [...new Set(named.map(({ text }) => text.split(' ')[0]))]
  expect(names.filter((name) => !isCommand(name, ALL_ON))).toEqual([])
})
