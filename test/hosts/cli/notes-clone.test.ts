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
    [2, 'Adds a sail.'],
    [1, 'Fixes the winch.'],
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
    '- Fixes the winch. (#3 by Test)',
    '## Other changes',
    '- Oil the hinges (#4 by Test)',
    '- It is red. (#5 by Test)',
    '- Wipe (#6 by Test)',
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
    stdout: expect.stringMatching(/^## Upgrade risks\n\n\*\*Not checked.*\n\n## Changes\n\n- Paint \(#1 /),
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

function writtenBy(repo, author: string, title: string, files = {}) {
  repo.commit(files)
  repo.git('commit', '--amend', '--allow-empty', '--author', author, '-m', title)
}

test('a history of plain titles is grouped, credited and folded, from the previous release', async () => {
  const { repo } = released()
  const bot = 'dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>'
  writtenBy(repo, 'Old Hand <old@example.org>', 'Start\n\nCo-authored-by: Helper <helper@example.org>')
  repo.git('tag', 'v1.1.0')
  writtenBy(repo, 'Old Hand <2+old@users.noreply.github.com>', '[release-1.2] fix(cli): mend the exit code (#1)')
  writtenBy(repo, 'Ana <3+ana@users.noreply.github.com>', 'feat: add a bell for @everyone (#2)')
  writtenBy(repo, '@sam <sam@example.org>', 'feat!: drop the horn (#3)\n\nBREAKING CHANGE: ring the bell instead.')
  writtenBy(repo, 'A Helper <helper@example.org>', 'Explain the bell (#4)', { 'docs/bell.md': 'Ring.' })
  writtenBy(repo, bot, 'Bump rope from 1.0.0 to 1.1.0 (#5)')
  writtenBy(repo, bot, 'build(deps): bump rope in /deck (#6)\n\nBumps [rope](https://x.example) from 1.1.0 to 1.2.0.')
  writtenBy(repo, bot, 'Bump actions/checkout from 4 to 5 (#7)', { '.github/workflows/ci.yml': 'on: push' })
  repo.git('tag', 'v2.0.0')
  const result = await plimsoll(['notes', '-C', repo.path])
  expect(result).toMatchObject({ code: 0, stderr: 'The changes since v1.1.0.\n' })
  expect(result.stdout).toMatchSnapshot()
  expect((await json(repo, 'v1.1.0')).missing[0]).toMatchObject({
    title: '[release-1.2] fix(cli): mend the exit code',
    kinds: [],
  })
})

test('a merge credits whoever wrote its branch', async () => {
  const { repo } = released()
  repo.git('switch', '-c', 'work')
  writtenBy(repo, 'Ana <ana@users.noreply.github.com>', 'Work')
  repo.git('switch', 'main')
  repo.git('merge', '--no-ff', '-m', 'Merge pull request #1 from acme/work\n\nPaint it', 'work')
  expect((await notes(repo)).stdout).toContain('- Paint it (#1 by @ana)')
})

test('--path limits the changes, the findings and the announcements', async () => {
  const manifest = (node: number) => engines(node)['package.json']
  const { repo } = released({ 'cli/package.json': manifest(18), 'web/package.json': manifest(18) })
  writtenBy(repo, 'Ana <a@example.org>', 'fix: need more (#1)', { 'cli/package.json': manifest(20) })
  writtenBy(repo, 'Ana <a@example.org>', 'feat!: need more (#2)', { 'web/package.json': manifest(20) })
  for (const path of ['cli', './cli/', 'cli/*.json', '!web']) {
    const { stdout } = await notes(repo, 'v1.0.0', 'HEAD', '--path', path, '--format', 'json')
    expect(JSON.parse(stdout)).toMatchObject({
      missing: [{ pull: 1 }],
      upgradeRisks: { findings: [{ path: 'cli/package.json' }] },
    })
  }
  expect((await notes(repo, 'v1.0.0', 'HEAD', '--path', 'clj')).stderr).toContain('--path')
  expect(await notes(repo, 'v1.0.0', 'HEAD', '--path', '@(a/b|c)')).toMatchObject({ code: 2 })
})

test('--config and --branch choose the settings', async () => {
  const { repo } = released({ 'other.yml': 'compatibility: { branches: { old: false } }', 'bad.yml': 'labls: 1' })
  repo.commit(engines(20))
  const run = (file: string, ...flags: string[]) =>
    notes(repo, 'v1.0.0', 'HEAD', '--config', `${repo.path}/${file}`, ...flags)
  expect((await run('other.yml')).stdout).toContain('Upgrade risks')
  expect((await run('other.yml', '--branch', 'old')).stdout).not.toContain('Upgrade risks')
  expect(await run('bad.yml')).toMatchObject({ stdout: '', stderr: expect.stringContaining('labls') })
})

test('with no release, the changelog starts at the first commit', async () => {
  const repo = Repository.create()
  writtenBy(repo, 'Ana <a@example.org>', 'feat: add a bell', { 'bell.txt': 'ding' })
  expect(await plimsoll(['notes', '-C', repo.path, '--path', '*.txt'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^## Features\n\n- Add a bell \(\w+ by Ana\)\n$/),
    stderr: expect.stringContaining('No release'),
  })
})
