import { afterEach, beforeEach, expect, test } from 'vitest'
import { Sandbox } from '../../sandbox/sandbox.js'
import { triggerOf } from '../../sandbox/workflow.js'

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await Sandbox.start()
})
afterEach(() => sandbox.stop())

function behindItsBase() {
  const repo = sandbox.createRepository('acme/ship', { files: { log: 'a\nb\nc\nd\ne\n', gone: 'x\n' } })
  const pull = repo.openPull('ann', { title: 'Mend', files: { log: 'A\nb\nc\nd\ne\n' } })
  pull.push('bob', { gone: null, logo: Buffer.from([0, 1]) }, 'Tidy')
  const tip = repo.push('tom', { log: 'a\nb\nc\nd\nE\n' })
  return { repo, pull, tip }
}

test('a file has its hunks and its blob, and a binary one no hunks', () => {
  const { repo, pull } = behindItsBase()
  expect(
    pull.files.map(({ filename, additions, deletions, patch }) => [filename, additions, deletions, patch]),
  ).toEqual([
    ['gone', 0, 1, '@@ -1 +0,0 @@\n-x'],
    ['log', 1, 1, '@@ -1,4 +1,4 @@\n-a\n+A\n b\n c\n d'],
    ['logo', 0, 0, undefined],
  ])
  expect(pull.files[1]?.sha).toBe(repo.git.entry(pull.headSha, 'log')?.oid)
})

test.each([
  ['merge', ['Merge pull request #1 from acme/change-1\n\nMend']],
  ['squash', ['Mend (#1)\n\n* Mend\n\n* Tidy']],
  ['rebase', ['Mend', 'Tidy']],
] as const)('%s keeps both sides, and pushes', (method, messages) => {
  const { repo, pull, tip } = behindItsBase()
  const { name, payload } = triggerOf(sandbox, () => pull.merge('tom', method))
  expect([name, payload.after, pull.state]).toEqual(['push', pull.mergeSha, 'closed'])
  expect(repo.git.read('main', 'log')?.toString()).toBe('A\nb\nc\nd\nE\n')
  expect(repo.git.log('--first-parent', `${tip}..main`).map(({ message }) => message)).toEqual(messages)
})

test('a rebase is a force-push of the same change, on which a second pull request can open', () => {
  const { repo, pull, tip } = behindItsBase()
  pull.rebase('ann')
  expect(repo.git.mergeBase('main', pull.headSha)).toBe(tip)
  expect(pull.timeline.at(-1)?.event).toBe('head_ref_force_pushed')
  const second = repo.openPull('eve', { title: 'Same head', head: pull.headSha })
  expect(second.files.map(({ filename }) => filename)).toEqual(['gone', 'log', 'logo'])
})
