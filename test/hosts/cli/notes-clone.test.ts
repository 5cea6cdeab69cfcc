import { expect, test } from 'vitest'
import { noteBlock } from '../../../src/features/release-notes/note.js'
import { plimsoll } from '../../support/cli.js'
import { Repository } from '../../support/repository.js'

const engines = (node: number) => ({ 'package.json': `{ "name": "ship", "engines": { "node": ">=${node}" } }` })

function released(files = {}) {
  const repo = Repository.create()
  repo.commit({ ...engines(18), ...files })
  repo.git('tag', '-am', 'Release', 'v1.0.0')
  const say = (...paragraphs: string[]) => {
    repo.git('commit', '--allow-empty', '--cleanup=verbatim', '-m', paragraphs.join('\n\n'))
    return repo.git('rev-parse', 'HEAD')
  }
  const merge = (number: number, ...paragraphs: string[]) => {
    const work = repo.git('commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-m', `Work on ${number}`)
    const message = [`Merge pull request #${number} from a/b`, ...paragraphs].join('\n\n')
    repo.git('merge', '--no-ff', '--cleanup=verbatim', '-m', message, work)
    return work
  }
  return { repo, say, merge }
}

const notes = ({ path }, from = 'v1.0.0', to = 'HEAD', ...flags: string[]) =>
  plimsoll(['notes', '-C', path, '--from', from, '--to', to, ...flags])
const json = async (repo, from = 'v1.0.0', to = 'HEAD') =>
  JSON.parse((await notes(repo, from, to, '--format', 'json')).stdout)
const told = (report) => [...report.notes, ...report.missing].map(({ pull, text }) => [pull, text])

test('the changelog, from a work tree or a bare clone', async () => {
  const { repo, say, merge } = released()
  merge(
    1,
    'Fix the winch',
    noteBlock('The winch no longer jams.\r\n\r\n- Thanks, @ana!\r\n# <b>Really</b>'),
    '/kind bug',
  )
  merge(2, 'Add retries', noteBlock('Adds `--retries`.'), '/kind bug feature')
  merge(3, 'Drop the keel', noteBlock('ACTION REQUIRED: use `--hull`.'), '/kind feature deprecation')
  merge(4, 'Tidy up', noteBlock('NONE'))
  say('Oil the ::hinges ##[error] \u001b[2J(#5)')
  say('Paint it (#6)', noteBlock('It is red.'))
  repo.commit(engines(20))
  repo.git('commit', '--amend', '-m', 'Need Node 20 (#7)')

  const result = await notes(repo)
  expect(result).toMatchObject({ code: 0, stderr: '' })
  expect(result.stdout).toMatchSnapshot()
  expect(await notes(repo.clone('--bare'))).toEqual(result)
})

test('a release branch lists what it merged from the trunk, and a backport once', async () => {
  const { repo, say, merge } = released()
  repo.git('branch', 'release')
  const work = merge(1, 'Fix', noteBlock('Fixes the winch.'))
  merge(2, 'Add', noteBlock('Adds a sail.'))
  repo.git('switch', 'release')
  say('Fix', `(cherry picked from commit ${work})`)
  repo.git('merge', '--no-ff', '-m', "Merge branch 'main' into release", 'main')
  expect(told(await json(repo))).toEqual([
    [1, 'Fixes the winch.'],
    [2, 'Adds a sail.'],
  ])
})

test('pull requests that came through another branch are listed, and numbers that only look like one are not', async () => {
  const { repo, say } = released()
  const from = say('An old change (#1)')
  const commit = (committer: string, message: string, ...parents: string[]) =>
    repo.git(
      '-c',
      `user.name=${committer}`,
      'commit-tree',
      'HEAD^{tree}',
      ...parents.flatMap((each) => ['-p', each]),
      '-m',
      message,
    )
  const trunk = commit('GitHub', 'On the trunk (#2)', from)
  const squashed = commit('GitHub', 'Mend the bell (#7)', from)
  const ofFork = commit('GitHub', 'Merge pull request #1 from sam/typo', squashed, commit('Sam', 'Typo', squashed))
  const merged = commit('GitHub', 'Mend the horn (#8)', squashed, commit('Ana', 'Work on an issue (#99)', ofFork))
  const caughtUp = commit('GitHub', 'Merge main into stable (#9)', merged, trunk)
  const to = commit('GitHub', 'Merge pull request #10 from acme/stable', trunk, caughtUp)
  expect((await json(repo, from, to)).missing.map(({ pull }) => pull)).toEqual([2, 7, 8, 10])
})

test('what `git revert` undid is left out, until that is reverted in turn', async () => {
  const { repo } = released()
  repo.commit({ 'turbo.txt': 'on' })
  repo.git('commit', '--amend', '-m', `Add turbo (#1)\n\n${noteBlock('Adds turbo.')}`)
  repo.git('revert', '--no-edit', 'HEAD')
  expect(told(await json(repo))).toEqual([])
  expect(told(await json(repo, 'HEAD~1'))).toEqual([[null, undefined]])
  repo.git('revert', '--no-edit', 'HEAD')
  expect(told(await json(repo))).toEqual([[1, 'Adds turbo.']])
})

test('a backport takes the note or the title of an original on another branch', async () => {
  const { repo, say, merge } = released()
  repo.git('branch', 'release')
  merge(1, 'Fix', noteBlock('Fixes the winch.'), '/kind bug')
  merge(2, 'Oil the hinges')
  const direct = say('Paint', noteBlock('It is red.'))
  repo.git('switch', 'release')
  merge(3, 'Automated cherry pick of #1: Fix')
  merge(4, 'Automated cherry pick of #2: Oil the')
  say('Paint (#5)', `(cherry picked from commit ${direct})`)
  say('Wipe (#6)', `(cherry picked from commit ${'a'.repeat(40)})`)
  expect((await notes(repo)).stdout.match(/^(## .*|- .*)/gm)).toEqual([
    '## Bugs and regressions',
    '- Fixes the winch. (#3)',
    '## Uncategorized',
    '- It is red. (#5)',
    '## Other changes',
    '- Oil the hinges (#4)',
    '- Wipe (#6)',
    '## Upgrade risks',
  ])
})

test('risks are counted from the last release itself, though it is no ancestor', async () => {
  const { repo, say } = released()
  say('Next')
  repo.git('switch', '-c', 'release', 'v1.0.0')
  repo.commit(engines(16))
  expect((await json(repo, 'release', 'main')).upgradeRisks).toMatchObject({
    checked: true,
    findings: [{ rule: 'version-floor' }],
  })
})

test("the settings of --to's branch hold", async () => {
  const { repo } = released({ '.github/plimsoll.yml': 'compatibility: { branches: { main: false } }' })
  repo.commit(engines(20))
  expect((await json(repo)).upgradeRisks).toMatchObject({ checked: false, reason: expect.stringContaining('off') })
  expect(await notes(repo)).toMatchObject({ code: 0, stdout: expect.not.stringContaining('Upgrade risks') })
})

test('an invalid config costs the risks, and not the notes', async () => {
  const { repo, say } = released({ '.github/plimsoll.yml': 'compatibilty: false' })
  say('Paint (#1)')
  expect(await notes(repo)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^## Changes\n\n- Paint \(#1\)\n\n## Upgrade risks\n\n\*\*Not checked/),
    stderr: expect.stringContaining('compatibilty'),
  })
})

test('a shallow clone serves if it holds the range, and is refused if not', async () => {
  const { repo, say } = released()
  repo.git('branch', 'old')
  for (const number of [1, 2, 3]) say(`Change (#${number})`)
  const shallow = repo.clone('--depth=2', '--no-single-branch')
  expect((await json(shallow, 'HEAD~1')).missing).toMatchObject([{ pull: 3 }])
  for (const from of ['origin/old', 'HEAD~3']) {
    expect(await notes(shallow, from)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('--unshallow'),
    })
  }
})

test('empty, swapped and unknown revisions', async () => {
  const { repo, say } = released()
  say('Paint')
  expect(await notes(repo, 'HEAD', 'main')).toEqual({ code: 0, stdout: 'No changes.\n', stderr: '' })
  expect(await notes(repo, 'main', 'v1.0.0')).toMatchObject({ code: 0, stderr: expect.stringContaining('swapped') })
  for (const from of ['v1.0', '--all', '']) {
    expect(await notes(repo, from)).toMatchObject({ code: 2, stderr: expect.stringMatching(/Did you mean .*"v1.0.0"/) })
  }
})

test.each([[[]], [['acme/ship', '-C', '.']]])('the sources %j are a usage error', async (source) => {
  expect(await plimsoll(['notes', ...source, '--from', 'a', '--to', 'b'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('either OWNER/REPO or -C DIR'),
  })
})
