import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { signatureOf } from '../../../sandbox/git.js'
import { landMany } from '../../../sandbox/long-history.js'
import { noteBlock } from '../../../src/features/release-notes/note.js'
import { plimsoll } from '../../support/cli.js'
import { useBacklogs } from '../../support/sweep.js'

const newBacklog = useBacklogs()
const engines = (node: number) => ({ 'web/app/package.json': `{ "name": "ship", "engines": { "node": ">=${node}" } }` })

function released(config?: string) {
  const { repo, sandbox, requests } = newBacklog(config)
  const start = repo.push('maya', engines(18))
  const open = (body: string, details = {}) =>
    repo.openPull('ana', { title: 'A change', body, files: { [`${repo.items.length}.txt`]: 'text' }, ...details })
  const notes = async (from = start, to = 'main') => {
    const args = ['notes', repo.fullName, '--from', from, '--to', to, '--format', 'json']
    const { stdout, ...result } = await plimsoll(args, { env: sandbox.cliEnv('maya') })
    const report = JSON.parse(stdout || '{ "notes": [], "missing": [] }')
    return { ...result, ...report, told: [...report.notes, ...report.missing].map(({ pull, text }) => [pull, text]) }
  }
  return { repo, sandbox, requests, start, open, notes }
}

test.each(['merge', 'squash', 'rebase'] as const)('a %s history gives each pull request once', async (method) => {
  const { repo, open, notes } = released()
  const direct = repo.push('maya', { 'direct.txt': 'text' })
  const pull = open(noteBlock('Adds a retry flag.').replace('flag.', 'flag.\r\nIt is off by default.'))
  pull.push('ana', { 'more.txt': 'text' })
  const commit = pull.merge('maya', method)
  open('No block.').merge('maya', method)
  open('No block.', { labels: ['release-note-none'] }).merge('maya', method)
  repo.openPull('ana', { title: 'Still open', body: noteBlock('Not yet.'), head: direct })

  expect(await notes()).toMatchObject({
    code: 0,
    notes: [{ pull: 1, commit, text: 'Adds a retry flag.\nIt is off by default.', kinds: [], actionRequired: false }],
    missing: [{ pull: null, commit: direct }, { pull: 2 }],
  })
})

test.each(['merge', 'squash', 'rebase'] as const)('a reverted %s is left out, until it is back', async (method) => {
  const { repo, open, notes } = released()
  const pull = open(noteBlock('Adds turbo.'), { title: 'Add turbo' })
  pull.push('ana', { 'more.txt': 'text' })
  const release = pull.merge('maya', method)
  open(`Reverts ${repo.fullName}#1\r\n\r\n${noteBlock('Removes turbo.')}`, { title: 'Revert "Add turbo"' }).merge(
    'maya',
    method,
  )
  expect((await notes()).told).toEqual([])
  expect((await notes(release)).told).toEqual([[2, 'Removes turbo.']])
  open(`Reverts ${repo.fullName}#2`, { title: 'Revert "Revert "Add turbo""' }).merge('maya', method)
  open('Reverts acme/other#1', { title: 'Revert the same there' }).merge('maya', method)
  expect((await notes()).told).toEqual([
    [1, 'Adds turbo.'],
    [4, undefined],
  ])
})

test('reverting the last commit of a rebase leaves the rest shipped', async () => {
  const { open, notes } = released()
  const pull = open(noteBlock('Adds turbo.'))
  pull.push('ana', { 'more.txt': 'text' })
  open(`This reverts commit ${pull.merge('maya', 'rebase')}.`, { title: 'Revert "More"' }).merge('maya')
  expect((await notes()).told).toEqual([
    [1, 'Adds turbo.'],
    [2, undefined],
  ])
})

test('a feature branch counts for what it shipped, and not for catching up', async () => {
  const { repo, open, notes } = released()
  for (const branch of ['feature', 'abandoned']) repo.push('maya', { [branch]: 'text' }, branch)
  const tip = open(noteBlock('On the trunk.')).merge('maya')
  for (const base of ['feature', 'abandoned'])
    repo.openPull('ana', { title: 'Catch up', head: tip, base }).merge('maya')
  open(noteBlock('Never shipped.'), { base: 'abandoned' }).merge('maya')
  const head = open(noteBlock('A part.'), { base: 'feature' }).merge('maya', 'squash')
  repo.openPull('ana', { title: 'Feature', body: noteBlock('The whole.'), head }).merge('maya')
  expect((await notes()).told).toEqual([
    [1, 'On the trunk.'],
    [5, 'A part.'],
    [6, 'The whole.'],
  ])
})

test('a pull request merged into a branch before the last release is found', async () => {
  const { repo, sandbox, open, notes } = released()
  repo.push('maya', { feature: 'text' }, 'feature')
  const head = open(noteBlock('An old part.'), { base: 'feature' }).merge('maya', 'squash')
  const from = sandbox.daysAgo(-1, () => repo.push('maya', { release: 'text' }))
  sandbox.daysAgo(-2, () => repo.openPull('ana', { title: 'Feature', head }).merge('maya'))
  expect((await notes(from)).told).toEqual([
    [1, 'An old part.'],
    [2, undefined],
  ])
})

test("labels give kinds under the repository's names, and backports take their originals' notes", async () => {
  const { repo, start, open, notes } = released('labels: { names: { kind/bug: Defect } }')
  repo.git.setRef('refs/heads/release', start)
  open(noteBlock('Fixes the winch.'), { labels: ['defect'] }).merge('maya')
  const squash = open(noteBlock('Oils it.'), { labels: ['release-note-action-required'] }).merge('maya', 'squash')
  const tip = open('<!-- plimsoll:v1 cherry-pick of=1 -->\nA backport.', { base: 'release' }).merge('maya')
  const author = signatureOf('ana', Date.now())
  const message = `Oil it\n\n(cherry picked from commit ${squash})\n(cherry picked from commit ${'a'.repeat(40)})`
  const picked = repo.git.store({ tree: repo.git.show(tip).tree, parents: [tip], author, committer: author, message })
  expect((await notes(start, picked)).notes).toMatchObject([
    { pull: null, text: 'Oils it.', actionRequired: true },
    { pull: 3, text: 'Fixes the winch.', kinds: ['bug'] },
  ])
})

test('a long range stays within its budget, and a query that is cut off is halved', async () => {
  const { repo, sandbox, requests, notes } = released('compatibility: false')
  const methods = ['merge', 'squash', 'rebase', 'push'] as const
  const texts = Array.from({ length: 200 }, (_, index) => `Note ${index}.`)
  landMany(
    repo,
    texts.map((text, index) => ({ method: methods[index % 4], title: 'A change', body: noteBlock(text) })),
  )
  const { told } = await notes()
  expect(told.map(([, text]) => text)).toEqual(texts)
  expect(requests('read')).toBeLessThanOrEqual(10 + 450 / 100 + 150 / 100)

  sandbox.network.fault = ({ body }: any) => (body.variables?.k60 ? { status: 504 } : undefined)
  expect((await notes()).told).toEqual(told)
})

test.each([100_000, 320])('risks are found past 300 files, where a tree lists %d entries', async (treeLimit) => {
  const { repo, notes } = released()
  repo.treeLimit = treeLimit
  const many = Array.from({ length: 400 }, (_, index) => [`docs${index % 2}/${index}.md`, `Page ${index}`])
  repo.push('maya', { ...Object.fromEntries(many), ...engines(20) })
  expect((await notes()).upgradeRisks).toMatchObject({
    checked: true,
    findings: [{ rule: 'version-floor', path: 'web/app/package.json' }],
    skipped: [],
  })
})

test('a file that was moved and edited is compared with what it was, where the trees are listed', async () => {
  const { repo, notes } = released()
  const manifest = (name: string, node: number) => JSON.stringify({ name, engines: { node: `>=${node}` } }, null, 2)
  repo.push('maya', { 'old/package.json': manifest('ship', 18) }, 'release')
  repo.push('maya', { 'new/package.json': manifest('ship', 20), 'other/package.json': manifest('boat', 22) })
  expect((await notes('release')).upgradeRisks.findings).toMatchObject([{ path: 'new/package.json' }])
})

test('risks are counted from a release that is no ancestor, and a failure keeps the notes', async () => {
  const { repo, sandbox, open, notes } = released()
  repo.push('maya', engines(16), 'release')
  open(noteBlock('Adds a sail.')).merge('maya')
  expect((await notes('release')).upgradeRisks.findings).toMatchObject([{ rule: 'version-floor' }])

  sandbox.network.failOnce(/git\/trees/, { status: 403 })
  expect(await notes('release')).toMatchObject({
    code: 1,
    told: [[1, 'Adds a sail.']],
    upgradeRisks: { checked: false, reason: expect.stringContaining('403') },
  })
})

test('tags, and empty, swapped and unknown revisions', async () => {
  const { repo, open, notes } = released()
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.org', '-c', 'tag.gpgSign=false']
  execFileSync('git', ['--git-dir', repo.git.directory, ...identity, 'tag', '-am', 'Release', 'v1.13.0', 'main'])
  expect(await notes('v1.13.0')).toMatchObject({ code: 0, told: [], stderr: '' })
  open('').merge('maya')
  expect(await notes('v1.13.0')).toMatchObject({ missing: [{ pull: 1 }] })
  expect(await notes('main', 'v1.13.0')).toMatchObject({
    code: 0,
    told: [],
    stderr: expect.stringContaining('swapped'),
  })
  expect(await notes('v1.31.0')).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean "v1.13.0"') })
})

test.each(['merge', 'squash', 'rebase'] as const)(
  "a %s's announcement is a risk, unless it is reverted",
  async (method) => {
    const { open, notes } = released()
    open('BREAKING CHANGE: the bell rings twice.').merge('maya', method)
    const horn = open('', { title: 'feat!: drop the horn' })
    horn.push('ana', { 'horn.txt': 'gone' }, 'feat!: drop the whistle')
    horn.merge('maya', method)
    open('Reverts #2', { title: 'Revert "feat!: drop the horn"' }).merge('maya', method)
    expect((await notes()).upgradeRisks.findings).toMatchObject([
      { rule: 'announced', message: 'The author of `#1` announces a breaking change: `the bell rings twice.`' },
    ])
  },
)

test('a range that starts after the last release has only notices for what came in between', async () => {
  const { repo, start, notes } = released()
  repo.tag('maya', 'v1.0.0', `${start}^`)
  repo.push('maya', engines(20))
  expect((await notes()).upgradeRisks.findings).toMatchObject([{ rule: 'version-floor', severity: 'notice' }])
  repo.tag('maya', 'v1.1.0', start)
  expect((await notes()).upgradeRisks.findings).toMatchObject([{ rule: 'version-floor', severity: 'breaking' }])
})

test('authors are mentioned, and only those with no earlier pull request are thanked', async () => {
  const { repo, sandbox } = released()
  const merge = (by: string, title: string, details = {}) =>
    repo.openPull(by, { title, files: { [`${repo.items.length}.txt`]: 'text' }, ...details }).merge('maya')
  const markdown = async () => (await plimsoll(['notes', repo.fullName], { env: sandbox.cliEnv('maya') })).stdout
  merge('old', 'fix: mend it')
  repo.tag('maya', 'v1.0.0')
  for (const [at, by] of ['old', 'new', 'new', 'maya', 'helper[bot]'].entries())
    sandbox.daysAgo(-1 - at, () => merge(by, 'fix: mend it again'))
  const text = await markdown()
  expect(text.match(/\(#.*\)/g)).toEqual([
    '(#2 by @old)',
    '(#3 by @new)',
    '(#4 by @new)',
    '(#5 by @maya)',
    '(#6)',
    '(#3)',
  ])
  expect(text).toMatch(/New contributors[^@]*- @new \(#3\)\n$/)

  sandbox.network.fault = ({ body }: any) => (body?.query?.includes('MergedBy') ? { status: 403 } : undefined)
  expect(await markdown()).toBe(text.slice(0, text.indexOf('\n## New contributors')))
})

test('--path finds pushes, rebases, moves and large pull requests', async () => {
  const { repo, sandbox, start, open } = released('compatibility: false')
  const many = Object.fromEntries(Array.from({ length: 101 }, (_, index) => [`a/${index}.txt`, `${index}`]))
  repo.push('maya', { 'cli/old.txt': 'Some text' })
  repo.push('maya', { 'web/a.txt': 'text' })
  open('', { files: { 'web/b.txt': 'text' } }).merge('maya')
  const rebased = open('', { files: { 'cli/b.txt': 'text' } })
  rebased.push('ana', { 'web/c.txt': 'text' })
  rebased.merge('maya', 'rebase')
  open('', { files: { ...many, 'cli/c.txt': 'text' } }).merge('maya', 'squash')
  open('', { files: { 'cli/old.txt': null, 'web/new.txt': 'Some text' } }).merge('maya')
  const args = ['notes', repo.fullName, '--from', start, '--path', 'cli', '--format', 'json']
  const { stdout } = await plimsoll(args, { env: sandbox.cliEnv('maya') })
  expect(JSON.parse(stdout).missing.map(({ pull }) => pull)).toEqual([null, 2, 3, 4])
})

test('a pull request with no kind has that of the type of the issue that it closes', async () => {
  const { repo, sandbox, open, notes } = released()
  for (const labels of [[], ['kind/cleanup']]) {
    const { number } = repo.openIssue('rita', { title: 'It leaks', type: 'Bug' })
    open(`Fixes #${number}\n\n${noteBlock(`Mends leak ${number}.`)}`, { labels }).merge('maya', 'squash')
  }
  expect((await notes()).notes.map(({ kinds }) => kinds)).toEqual([['bug'], ['cleanup']])
  sandbox.unknownFields = ['issueType']
  expect((await notes()).notes.map(({ kinds }) => kinds)).toEqual([['cleanup'], []])
  sandbox.unknownFields = []
})
