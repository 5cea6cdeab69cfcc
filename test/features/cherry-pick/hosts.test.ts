import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Sandbox } from '../../../sandbox/sandbox.js'
import { ACTIONS, runStep, triggerOf } from '../../../sandbox/workflow.js'
import { backportsIn, branchesOf, fixToPick } from '../../support/cherry-pick.js'
import { repliesOn, startStory } from '../../support/story.js'

const CONFIG = 'labels: { paths: { area/rigging: [spar] } }'
const LABELS = ['area/rigging', 'kind/bug']

test('the server opens the backport at the merge, with its own labels and checks', async () => {
  const { sandbox, repo, settled } = await startStory({ config: CONFIG })
  const pull = fixToPick(sandbox, repo)
  pull.comment('maya', '/cherry-pick release-1')
  await settled()
  pull.merge('maya', 'rebase')
  await settled()
  expect(repliesOn(pull)).toEqual([expect.stringContaining('Once this merges'), expect.stringContaining('is #2.')])
  const [backport] = backportsIn(repo)
  expect([backport?.labelNames, backport?.check('plimsoll/compatibility')?.conclusion]).toEqual([LABELS, 'success'])
})

test('the Action says what its workflow lacks, and picks once it has it', async () => {
  const sandbox = await Sandbox.start()
  try {
    const bundle = join(sandbox.directory, 'index.mjs')
    execFileSync('npm', ['run', '--silent', 'build:action', '--', bundle])
    const repo = sandbox.createRepository('acme/ship', {
      roles: { maya: 'write' },
      files: { '.github/plimsoll.yml': CONFIG },
    })
    const pull = fixToPick(sandbox, repo)
    const on = (act: () => unknown) => runStep(sandbox, repo, bundle, triggerOf(sandbox, act))
    const ask = () => on(() => pull.comment('maya', '/cherry-pick release-1'))

    await ask()
    repo.withheld.add('contents')
    const raised: any[] = []
    sandbox.webhooks.raise = (_name, _lane, payload) => void raised.push(structuredClone(payload()))
    pull.merge('maya')
    await runStep(sandbox, repo, bundle, { name: 'pull_request_target', payload: raised.at(-1) })
    expect(pull.comments.at(-1)?.body).toContain("needs `contents: write`. Add it to the workflow's `permissions`.")

    repo.withheld.clear()
    expect(await ask()).toMatchObject({ code: 0, summary: expect.stringContaining('cherry-pick to `release-1`') })
    const [backport] = backportsIn(repo)
    expect([backport?.author, backport?.labelNames]).toEqual([ACTIONS, LABELS])
    expect(backport?.check('plimsoll/compatibility')?.conclusion).toBe('success')
    expect(branchesOf(repo)).toEqual(['cherry-pick-1-to-release-1', 'main', 'release-1'])
  } finally {
    await sandbox.stop()
  }
}, 60_000)
