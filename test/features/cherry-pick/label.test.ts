import { expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { startBot } from '../../support/bot.js'
import { backportsIn, fixToPick } from '../../support/cherry-pick.js'
import { repliesOn } from '../../support/story.js'

const LABEL = 'cherry-pick/release-1'

async function start(config?: string) {
  const bot = await startBot({ config, labels: [LABEL] })
  const pull = fixToPick(bot.sandbox, bot.repo)
  const after = async (act: () => unknown) => {
    const before = repliesOn(pull).length
    bot.sandbox.nextSecond()
    act()
    await bot.deliver()
    return repliesOn(pull).slice(before).join('\n')
  }
  return { ...bot, pull, after }
}

test('before the merge it is a promise, which the merge keeps for whoever put it on', async () => {
  const { repo, pull, after } = await start()
  expect(await after(() => pull.addLabel('maya', LABEL))).toContain('@maya Once this merges')
  expect(await after(() => pull.merge('ada'))).toContain('is #2.')
  expect(backportsIn(repo)).toMatchObject([{ assignees: ['maya'], labelNames: ['kind/bug'] }])
})

test('after the merge it picks at once, and a second delivery says nothing more', async () => {
  const { pull, after, pending } = await start()
  await after(() => pull.merge('ada'))
  expect(await after(() => (pull.addLabel('maya', LABEL), pending.push(pending.at(-1))))).toMatch(
    /^<!--.*-->\n@maya The cherry-pick to `release-1` is #2\.$/,
  )
})

test.each<[string, (pull) => unknown, RegExp, string?]>([
  ['a triager', (pull) => pull.addLabel('tom', LABEL), /You may not use it here/],
  ['/label', (pull) => pull.comment('tom', `/label ${LABEL}`), /is set with `\/cherry-pick`/],
  ['a bot', (pull) => pull.addLabel('labeler[bot]', LABEL), /^$/],
  ['one that came off', (pull) => (pull.addLabel('maya', LABEL), pull.removeLabel('maya', LABEL)), /^$/],
  ['a missing branch', (pull) => pull.addLabel('maya', 'cherry-pick/relase-1'), /Did you mean `release-1`/],
  ['a command that is off', (pull) => pull.addLabel('maya', LABEL), /^$/, 'commands: { cherry-pick: false }'],
])('%s gets no backport', async (_, act, reply, config) => {
  const { repo, pull, after } = await start(config)
  expect(await after(() => act(pull))).toMatch(reply)
  await after(() => pull.merge('ada'))
  expect(backportsIn(repo)).toEqual([])
})

test('a backport is left for GitHub to sign, credits its authors, and closes no issue again', async () => {
  const { repo, pull, after } = await start()
  pull.push('sam', { keel: 'new\n' }, 'Fix #7\n\nCloses: acme/ship#8')
  await after(() => pull.merge('ada'))
  await after(() => pull.addLabel('maya', LABEL))
  const commits = repo.git.log('release-1..cherry-pick-1-to-release-1')
  expect(commits.map(({ author, committer }) => [author.name, committer.name])).toEqual(Array(3).fill([BOT, 'GitHub']))
  expect(commits.map(({ message }) => message.replace(/\(cherry picked from commit \w+\)\s*$/, ''))).toEqual([
    'Mend the hull\n\nCo-authored-by: rita <rita@example.com>\n',
    'Rename the mast\n\nSigned-off-by: sam\nCo-authored-by: sam <sam@example.com>\n',
    'Fix issue #7\n\nCloses issue acme/ship#8\n\nCo-authored-by: sam <sam@example.com>\n',
  ])
})
