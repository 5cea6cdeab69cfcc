import { readFileSync } from 'node:fs'
import { load } from 'js-yaml'
import { parseArgsStringToArgv } from 'string-argv'
import { expect, test } from 'vitest'
import { Sandbox } from '../../sandbox/sandbox.js'
import { noteBlock } from '../../src/features/release-notes/note.js'
import { runAction } from '../../src/hosts/action/run.js'
import { afterTest } from '../support/clean-up.js'
import { plimsoll } from '../support/cli.js'
import { Repository } from '../support/repository.js'
import { attemptsOn, delivery, drained, newDatabase } from '../support/store.js'
import { blocksOf, SPANS } from './pages.js'

const KUBECTL = 'Client Version: v1.30.1\nServer Version: v1.30.2\n'
/** These wait for a signal or a browser, so only their flags are checked. */
const NEVER_END = ['serve', 'setup']
const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'))

/** The arguments of each `plimsoll` in a shell block, less redirections and comments. */
function argumentsIn(text) {
  const calls = text.matchAll(/(?:^(?:\$ )?(?:[A-Z_]+=\S+ )*plimsoll|\| plimsoll|cli\/main\.js) ([^>#\n]*)/gm)
  return Array.from(calls, ([, words]) => parseArgsStringToArgv(words))
}

/** The `acme/ship` of the examples, after its release of v1.13. */
async function startGitHub() {
  const sandbox = await Sandbox.start()
  afterTest(() => sandbox.stop())
  const repo = sandbox.createRepository('acme/ship', { roles: { maya: 'admin' }, milestones: ['v1.13', 'v1.14'] })
  const python = (floor) => ({ 'pyproject.toml': `[project]\nname = "ship"\nrequires-python = ">=${floor}"\n` })
  const merge = (title, details) => repo.openPull('ana', { title, files: { [title]: title }, ...details }).merge('maya')
  repo.git.setRef('refs/tags/v1.12.0', repo.push('maya', python('3.9')))
  merge('Retry', { body: noteBlock('Adds `--retries`, which is 0 by default.'), labels: ['kind/feature'] })
  merge('Fix', { body: noteBlock('Volumes mount again after an upgrade.'), labels: ['kind/bug'] })
  repo.git.setRef('refs/tags/v1.13.0', merge('Drop old Pythons', { files: python('3.11') }))
  repo.git.setRef('refs/heads/release-1.13', repo.git.resolve('main'))
  for (let number = 4; number <= 12; number++) repo.openIssue('ana', { title: 'It leaks' })
  return { ...sandbox.cliEnv('maya'), PLIMSOLL_WRITES_PER_MINUTE: '0' }
}

function enterClone() {
  const origin = Repository.create()
  origin.git('tag', 'v1.12.0', origin.commit({ 'a.txt': 'a' }))
  origin.git('tag', 'v1.13.0', origin.commit({ 'a.txt': 'b' }))
  const before = process.cwd()
  process.chdir(origin.clone().path)
  afterTest(() => process.chdir(before))
}

async function databaseWithOneSetAside() {
  const { url, open } = await newDatabase('embedded')
  const store = await open()
  await attemptsOn(store, async (_, { isRepeat }) => (isRepeat ? undefined : { setAside: 'It failed.' }))
  await store.enqueue(delivery('ID'))
  await drained(store)
  return url
}

const withPlimsoll = blocksOf('sh').filter(({ text }) => argumentsIn(text).length > 0)

test.each([...new Set(withPlimsoll.map(({ page }) => page))])('the command lines of %s run', async (name) => {
  const env = { ...(await startGitHub()), DATABASE_URL: await databaseWithOneSetAside() }
  enterClone()
  const printedJson = []
  for (const { at, text } of withPlimsoll.filter(({ page }) => page === name)) {
    for (const args of argumentsIn(text).filter(([command]) => !NEVER_END.includes(command))) {
      const { code, stdout, stderr } = await plimsoll(args, { env, input: KUBECTL })
      const expected = text.startsWith('$ ') ? { stdout: text.slice(text.indexOf('\n') + 1) } : { code: 0 }
      expect({ at, code, stdout, stderr }).toMatchObject({ at, ...expected })
      if (args.includes('json')) printedJson.push(Object.keys(JSON.parse(stdout)))
    }
  }
  for (const { text } of blocksOf('json').filter(({ page }) => page === name))
    expect(printedJson.map((keys) => keys.toSorted())).toContainEqual(Object.keys(JSON.parse(text)).toSorted())
})

test('every subcommand and flag that a page names exists', async () => {
  const named = [...blocksOf('sh'), ...SPANS].flatMap(({ text }) => argumentsIn(text))
  for (const args of named.filter(([command]) => /^[a-z]/.test(command))) {
    const command = args.slice(0, ['config', 'labels'].includes(args[0]) ? 2 : 1)
    const { stdout } = await plimsoll([...command, '--help'])
    expect(stdout).toContain(`Usage: plimsoll ${command.join(' ')}`)
    for (const flag of args.filter((word) => /^-./.test(word)))
      expect(stdout).toMatch(new RegExp(`^ .* ${flag}\\b`, 'm'))
  }
})

test('every npm script that a page names exists', () => {
  const named = [...blocksOf('sh'), ...SPANS].flatMap(({ text }) => [...text.matchAll(/npm run ([\w:]+)/g)])
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining([...new Set(named.map(([, name]) => name))]))
})

const workflows = [...blocksOf('workflow'), { at: 'examples/', text: readFileSync('examples/plimsoll.yml', 'utf8') }]

test.each(workflows)("the Action runs each of Plimsoll's steps in the workflow at $at", async ({ text }) => {
  const steps = Object.values(load(text).jobs)
    .flatMap((job) => job.steps)
    .filter(({ uses }) => uses?.includes('plimsoll'))
  const { inputs } = load(readFileSync('action.yml', 'utf8'))
  const env = await startGitHub()
  const runner = {
    ...env,
    GITHUB_EVENT_NAME: 'workflow_dispatch',
    GITHUB_EVENT_PATH: '-',
    GITHUB_REPOSITORY: 'acme/ship',
  }

  expect(steps).not.toEqual([])
  for (const step of steps) {
    expect(Object.keys(inputs)).toEqual(expect.arrayContaining(Object.keys(step.with)))
    const command = step.with.command.includes('inputs.command') ? /Such as: (.*)"/.exec(text)[1] : step.with.command
    const given = { token: env.GITHUB_TOKEN, command }
    const [outputs, failures] = [[], []]
    const toolkit = {
      getInput: (name) => given[name],
      setOutput: (name) => outputs.push(name),
      setFailed: (message) => failures.push(message),
      addSummary: async () => {},
    }
    await runAction(toolkit, runner)
    expect([outputs, failures]).toEqual([['result'], []])
  }
})
