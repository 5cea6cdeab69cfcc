import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { plimsoll } from '../support/cli.js'
import { gateOf } from '../support/review.js'
import { repliesOn, startStory } from '../support/story.js'

const CONFIG = '.github/plimsoll.yml'
const [TRACK, FREEZE, THAW] = Array.from(
  readFileSync('docs/guides/release.md', 'utf8').matchAll(/```yaml\n(.*?)```/gs),
  ([, text]) => text!,
)

test('the release that the docs walk through, with their configs', async () => {
  const { sandbox, repo, settled } = await startStory({ config: TRACK, milestones: ['v1.12', 'v1.13', 'v1.14'] })
  const env = { ...sandbox.cliEnv('maya'), PLIMSOLL_WRITES_PER_MINUTE: '0' }
  const run = (command: string, flags: string) => plimsoll([command, 'acme/ship', ...flags.split(' ')], { env })
  const open = (title: string) =>
    repo.openPull('pat', { title, body: `\`\`\`release-note\n${title}.\n\`\`\``, files: { [title]: title } })
  const start = repo.git.resolve('main')

  const [early, fix, feature] = [open('Adds a keel'), open('Mends the leak'), open('Adds a mast')]
  const [tracker, blocker, chore] = ['Release v1.13', 'It leaks', 'Paint'].map((title) =>
    repo.openIssue('maya', { title }),
  )
  blocker!.comment('tom', '/milestone v1.13\n/priority critical-urgent')
  chore!.comment('tom', '/milestone v1.13')
  early.merge('maya')
  await settled()
  tracker!.comment('tom', '/milestone v1.13\n/burndown')
  await settled()
  expect([early.milestone?.title, repliesOn(tracker!)]).toEqual([
    'v1.13',
    [expect.stringContaining('Not ready to ship')],
  ])

  repo.push('maya', { [CONFIG]: FREEZE! })
  await sandbox.until(() => gateOf(fix) === 'failure' && gateOf(feature) === 'failure')
  fix.comment('tom', '/milestone v1.13')
  await sandbox.until(() => gateOf(fix) === 'success')
  expect((await run('burndown', '--milestone v1.13 --fail-on-blockers')).code).toBe(1)
  fix.merge('maya', 'squash')
  blocker!.close('maya')
  expect((await run('burndown', '--milestone v1.13 --fail-on-blockers')).code).toBe(0)

  const { notes } = JSON.parse((await run('notes', `--from ${start} --to main --format json`)).stdout)
  expect(notes.map(({ text }) => text)).toEqual(['Adds a keel.', 'Mends the leak.'])

  repo.push('maya', {}, 'release-1.13')
  repo.push('maya', { [CONFIG]: THAW! })
  await sandbox.until(() => gateOf(feature) === 'success')
  feature.comment('maya', '/cherry-pick release-1.13')
  await settled()
  feature.merge('maya')
  await settled()
  const backport: any = repo.items.at(-1)
  await sandbox.until(() => gateOf(backport) === 'success')
  expect([feature.milestone?.title, backport.baseRef]).toEqual(['v1.14', 'release-1.13'])

  tracker!.close('maya')
  expect((await run('rollover', '--from v1.13 --to v1.14 --apply')).code).toBe(0)
  expect([tracker, blocker, chore].map((item) => item!.milestone?.title)).toEqual(['v1.13', 'v1.13', 'v1.14'])
}, 60_000)
