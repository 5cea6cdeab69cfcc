import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PassThrough, Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { describe, expect, test } from 'vitest'
import { runCli } from '../../../src/hosts/cli/program.js'
import { channelFile, goModFile } from '../../support/change.js'
import { plimsoll } from '../../support/cli.js'
import { emptyDirectory, Repository } from '../../support/repository.js'

const [CONFIG, STABLE] = ['.github/plimsoll.yml', 'channels/stable']
const [AGREES, DISAGREES] = [channelFile('1.24.3', '1.24.3'), channelFile('1.24.7', '1.24.3')]
const OFF = 'compatibility: { rules: { channel: off } }'
const check = (repo: { path: string }, ...args: string[]) => plimsoll(['check', '-C', repo.path, ...args])

/** A clone whose one commit of its own breaks the channel. */
function contribution(upstream: Record<string, string> = {}, own: Record<string, string> = {}) {
  const origin = Repository.create()
  origin.git('switch', '--create', 'trunk')
  origin.commit({ [STABLE]: AGREES, ...upstream })
  const clone = origin.clone()
  clone.commit({ [STABLE]: DISAGREES, ...own })
  return { origin, clone }
}

function configFile(content: string) {
  const file = join(emptyDirectory(), 'config.yml')
  writeFileSync(file, content)
  return file
}

describe('formats', () => {
  const { clone } = contribution({}, { 'a\u001b[2J\u009b/go.mod': 'require (' })

  test('text', async () => {
    const { code, stdout, stderr } = await check(clone)
    expect([code, stderr]).toEqual([1, ''])
    expect(stdout).toMatchSnapshot()
  })

  test('json', async () => {
    const { stdout } = await check(clone, '--format', 'json')
    const report = JSON.parse(stdout)
    expect(Object.keys(report)).toEqual(['findings', 'skipped'])
    expect(Object.keys(report.findings[0])).toEqual(['rule', 'id', 'severity', 'path', 'line', 'message', 'advice'])
    expect(report.skipped[0].path).toBe('a\u001b[2J\u009b/go.mod')
    expect(stdout).not.toContain('\u009b')
  })

  test('markdown', async () => {
    expect((await check(clone, '--format', 'markdown')).stdout).toContain('### Breaking\n\n- `channels/stable:4`')
  })

  test.each([
    [{}, true],
    [{ NO_COLOR: '1' }, false],
    [{ TERM: 'dumb' }, false],
  ])('on a terminal with %j, colour is %s', async (env, isColoured) => {
    const stdout = Object.assign(new PassThrough(), { isTTY: true })
    await runCli(['check', '-C', clone.path], { env, stdin: Readable.from([]), stdout, stderr: new PassThrough() })
    expect((await text(stdout.end())).includes('\u001b')).toBe(isColoured)
  })
})

test('what the base did after the fork point is not blamed on the head', async () => {
  const origin = Repository.create()
  origin.commit({ [STABLE]: DISAGREES })
  const clone = origin.clone()
  clone.commit({ 'notes.txt': 'Hello' })
  origin.commit({ [STABLE]: AGREES })
  clone.git('fetch')
  expect(await check(clone)).toMatchObject({
    code: 0,
    stdout: 'Nothing found. No rule applied to the changed files.\n',
  })
})

test("a bare repository's HEAD is its default branch, and a fetched checkout's is origin/main", async () => {
  const repo = Repository.create()
  repo.commit({ [STABLE]: AGREES })
  repo.git('switch', '--create', 'topic')
  repo.commit({ [STABLE]: DISAGREES })
  repo.git('switch', 'main')
  const fetched = repo.clone()
  fetched.git('remote', 'set-head', 'origin', '--delete')
  expect((await check(repo.clone('--bare'), '--head', 'topic')).code).toBe(1)
  expect((await check(fetched, '--head', 'origin/topic')).code).toBe(1)
})

describe('the config', () => {
  test("is never the head's", async () => {
    expect((await check(contribution({}, { [CONFIG]: OFF }).clone)).code).toBe(1)
  })

  test("is --config, else the default branch's, else the base's", async () => {
    const { origin, clone } = contribution({ '.github/plimsoll.yaml': OFF })
    const exitCode = async (...args: string[]) => (await check(clone, '--base', 'HEAD^', ...args)).code
    const upstreamHas = (files: Record<string, string | null>) => [origin.commit(files), clone.git('fetch')]
    expect([await exitCode(), await exitCode('--config', configFile(''))]).toEqual([0, 1])
    upstreamHas({ '.github/plimsoll.yaml': 'version: 1' })
    expect(await exitCode()).toBe(1)
    upstreamHas({ '.github/plimsoll.yaml': null })
    expect(await exitCode()).toBe(0)
  })

  test('fails the check when it is invalid', async () => {
    const { clone } = contribution({ [CONFIG]: 'compatibility:\n  enfroce: true' })
    const stderr = expect.stringContaining(`${CONFIG}:2: compatibility.enfroce`)
    expect(await check(clone)).toEqual({ code: 1, stdout: '', stderr })
  })

  test('can turn the check off', async () => {
    const { code, stderr } = await check(contribution({ [CONFIG]: 'compatibility: false' }).clone)
    expect([code, stderr]).toEqual([0, 'The config turns compatibility checks off.\n'])
  })

  test('gives the range of --branch, or of the default branch when that is the base', async () => {
    const config =
      'compatibility: { kubernetes: { oldest: 1.30 }, branches: { trunk: { kubernetes: { oldest: 1.29 } } } }'
    const { clone } = contribution(
      { [CONFIG]: config, 'go.mod': goModFile({ apiserver: 'v0.29.0' }) },
      { [STABLE]: AGREES, 'go.mod': goModFile({ apiserver: 'v0.30.0' }) },
    )
    const runs = [[], ['--branch', 'next'], ['--base', 'HEAD^'], ['--base', 'HEAD^', '--branch', 'trunk']]
    expect(await Promise.all(runs.map(async (args) => (await check(clone, ...args)).code))).toEqual([1, 0, 0, 1])
  })

  test('makes a skipped file fail only with enforce', async () => {
    const { clone } = contribution({}, { [STABLE]: 'kopsVersions: [' })
    const enforced = await check(clone, '--config', configFile('compatibility: { enforce: true }'))
    expect([(await check(clone)).code, enforced.code]).toEqual([0, 1])
  })
})

describe('a mistake exits 2 and names its cause', () => {
  const { origin, clone } = contribution()
  origin.git('switch', '--create', 'topic')
  origin.commit()
  const shallow = origin.clone('--depth=1', '--no-single-branch')

  test.each([
    [clone, ['--base', 'nowhere'], 'no commit "nowhere"'],
    [clone, ['--head=--all'], 'no commit "--all"'],
    [clone, ['--base', '^HEAD'], 'no commit "^HEAD"'],
    [clone, ['--base', ''], 'no commit ""'],
    [clone, ['--base', 'HEAD@{99}'], 'no commit "HEAD@{99}"'],
    [clone, ['--head', 'HEAD^{tree}'], 'no commit "HEAD^{tree}"'],
    [clone, ['--format', 'xml'], 'text, json, markdown'],
    [clone, ['--config', 'nowhere.yml'], 'cannot read nowhere.yml'],
    [origin, [], 'name a base with --base'],
    [shallow, ['--base', 'origin/trunk'], 'git fetch --unshallow'],
    [{ path: join(clone.path, 'nowhere') }, [], 'cannot read a repository at'],
  ])('case %#', async (repo, args, cause) => {
    expect(await check(repo, ...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) })
  })
})

test("a clone's tags and commit messages count", async () => {
  const repo = Repository.create()
  const node = (version: number) => ({ 'package.json': `{ "name": "a", "engines": { "node": ">=${version}" } }` })
  repo.commit()
  repo.git('tag', '--annotate', '--message=First', 'v1.0.0')
  const base = repo.commit(node(18))
  repo.commit(node(20))
  repo.git('commit', '--amend', '--message=build!: ask for Node 20')
  repo.git('tag', 'v2.0.0')
  const found = async ({ path }: Repository) =>
    JSON.parse((await check({ path }, '--base', base, '--format', 'json')).stdout).findings.map(
      ({ rule, severity }) => `${rule} ${severity}`,
    )
  expect(await found(repo)).toEqual(['announced breaking', 'version-floor notice'])
  repo.git('tag', 'v1.1.0', base)
  expect(await found(repo)).toEqual(['announced breaking', 'version-floor breaking'])
})
