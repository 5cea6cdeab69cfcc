// Installs Plimsoll outside the checkout, from a packed file and from a git URL, and runs each against the sandbox.
import assert from 'node:assert/strict'
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { LIBRARY_PATH, library, PROJECT, SEED } from '../demo/project.js'
import manifest from '../package.json' with { type: 'json' }
import { BOT } from '../sandbox/model.js'
import { Sandbox } from '../sandbox/sandbox.js'

const CHECKOUT = join(import.meta.dirname, '..')
const BIN = 'node_modules/.bin/plimsoll'
const SERVER_TIMEOUT_MS = 60_000
const scratch = mkdtempSync(join(tmpdir(), 'plimsoll-package-'))

async function run(cwd: string, [program, ...args]: [string, ...string[]], env = {}): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, env: { ...process.env, ...env } })).stdout
}

async function packedFile(): Promise<string> {
  // What an earlier build left of a source file that has since gone.
  mkdirSync(join(CHECKOUT, 'dist'), { recursive: true })
  writeFileSync(join(CHECKOUT, 'dist/left-over.js'), '')
  await run(CHECKOUT, ['npm', 'pack', '--pack-destination', scratch])
  return join(scratch, `${manifest.name}-${manifest.version}.tgz`)
}

/** A repository of the work tree as it is, since the checkout's own may be shallow, behind, or absent. */
async function gitUrl(): Promise<string> {
  const repository = join(scratch, 'plimsoll.git')
  await run(scratch, ['git', 'init', '--bare', repository])
  const env = { GIT_DIR: repository, GIT_WORK_TREE: CHECKOUT }
  await run(CHECKOUT, ['git', 'add', '--all'], env)
  const identity = ['-c', 'user.name=CI', '-c', 'user.email=ci@example.org']
  await run(CHECKOUT, ['git', ...identity, 'commit', '--no-gpg-sign', '--no-verify', '--message=Snapshot'], env)
  return `git+${pathToFileURL(repository).href}`
}

async function install(source: string): Promise<string> {
  const project = mkdtempSync(join(scratch, 'project-'))
  writeFileSync(join(project, 'package.json'), '{ "private": true }')
  await run(project, ['npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source])
  return project
}

async function tryContents(project: string): Promise<void> {
  const installed = join(project, 'node_modules', manifest.name)
  assert.deepEqual(
    readdirSync(installed)
      .filter((name) => name !== 'node_modules')
      .sort(),
    ['LICENSE', 'README.md', 'package.json', ...manifest.files.filter((name) => !name.startsWith('!'))].sort(),
  )
  const strays = readdirSync(join(installed, 'dist')).filter((name) => ['action', 'left-over.js'].includes(name))
  assert.deepEqual(strays, [])
  assert.equal(await run(project, [BIN, '--version']), `${manifest.version}\n`)
  await run(project, ['node', '--input-type=module', '--eval', "import { checkCompatibility } from 'plimsoll/policy'"])
}

/** The library is in Python, whose grammar's own package is not installed here. */
async function tryCheck(project: string, sandbox: Sandbox): Promise<void> {
  const repo = sandbox.createRepository(PROJECT, SEED)
  const files = { [LIBRARY_PATH]: library('sail') }
  const { headSha } = repo.openPull('ana', { title: 'Simplify hoist', files })
  await assert.rejects(run(project, [BIN, 'check', '-C', repo.git.directory, '--head', headSha]), {
    code: 1,
    stdout: /^ship\/__init__\.py:1: breaking: /,
  })
}

async function trySweep(project: string, sandbox: Sandbox): Promise<void> {
  const repo = sandbox.createRepository(PROJECT, SEED)
  const idle = sandbox.daysAgo(100, () => repo.openIssue('sam', { title: 'Idle' }))
  await run(project, [BIN, 'sweep', PROJECT, '--apply'], sandbox.cliEnv(BOT))
  assert.deepEqual(idle.labelNames, ['lifecycle/stale'])
}

async function tryServe(project: string, sandbox: Sandbox): Promise<void> {
  const repo = sandbox.createRepository(PROJECT, SEED)
  const server = spawn(BIN, ['serve'], {
    cwd: project,
    env: { PATH: process.env.PATH, ...sandbox.serverEnv() },
    timeout: SERVER_TIMEOUT_MS,
    killSignal: 'SIGKILL',
  })
  const exit = once(server, 'exit')
  try {
    sandbox.deliverTo(await listeningUrl(server.stderr))
    const issue = repo.openIssue('ana', { title: 'It leaks' })
    issue.comment('maya', '/priority backlog')
    await sandbox.until(() => issue.labelNames.includes('priority/backlog'))
  } finally {
    server.kill()
  }
  assert.deepEqual(await exit, [0, null])
}

async function listeningUrl(log: NodeJS.ReadableStream): Promise<string> {
  const lines: string[] = []
  for await (const line of createInterface(log)) {
    if (line.includes('Plimsoll is listening')) return (JSON.parse(line) as { url: string }).url
    lines.push(line)
  }
  throw new Error(`The server did not start:\n${lines.join('\n')}`)
}

try {
  for (const [name, source] of Object.entries({ 'a packed file': packedFile, 'a git URL': gitUrl })) {
    const project = await install(await source())
    await tryContents(project)
    for (const attempt of [tryCheck, trySweep, tryServe]) {
      const sandbox = await Sandbox.start()
      await attempt(project, sandbox).finally(() => sandbox.stop())
    }
    console.log(`Installed from ${name}: check, sweep and serve work.`)
  }
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
