import { expect, test } from 'vitest'
import { plimsoll } from '../../support/cli.js'
import { useBacklogs } from '../../support/sweep.js'

const newBacklog = useBacklogs()
const FEW = 'commands: false\nlifecycle: { enabled: true }\n'

function labelled(config?: string) {
  const backlog = newBacklog(config)
  const env = { ...backlog.sandbox.cliEnv('maya'), PLIMSOLL_WRITES_PER_MINUTE: '0' }
  const sync = (...flags: string[]) => plimsoll(['labels', 'sync', backlog.repo.fullName, ...flags], { env })
  return { ...backlog, env, sync }
}

test('a preview lists what is missing and writes nothing', async () => {
  const { sync, requests } = labelled(FEW)
  expect(await sync()).toEqual({
    code: 0,
    stderr: '',
    stdout: `missing  lifecycle/frozen
missing  skew/breaking
missing  skew/notice
missing  skew/accepted

Would create 4 labels. Nothing was changed: add --apply to do it.
`,
  })
  expect(requests('write')).toBe(0)
})

test('--apply creates them once, and leaves a label in another case as it is', async () => {
  const { sync, repo, requests } = labelled('labels: { names: { kind/bug: Bug } }')
  repo.createLabel('maya', 'BUG', '123456')
  expect(JSON.parse((await sync('--apply', '--format', 'json')).stdout)).toMatchObject({ applied: true, present: 3 })
  expect([repo.label('bug')?.color, repo.label('kind/bug')]).toEqual(['123456', undefined])
  expect(repo.label('priority/backlog')?.color).toBe('fbca04')
  expect((await sync('--apply')).stdout).toBe('Nothing is missing: the config needs 30 labels.\n')
  expect(requests('write')).toBe(27)
})

test('one failure is named, and does not stop the rest', async () => {
  const { sync, sandbox, repo } = labelled(FEW)
  sandbox.network.failOnce(/POST .*labels/, { status: 422 })
  expect(await sync('--apply')).toEqual({
    code: 1,
    stdout: expect.stringContaining('Created 3 labels; 1 failed.'),
    stderr: '"lifecycle/frozen" failed: GitHub answered 422: Injected fault\n',
  })
  expect(repo.labels).toHaveLength(5)
})

test('a read-only token gives one line', async () => {
  const { sync, sandbox } = labelled(FEW)
  sandbox.network.fault = ({ kind }) => (kind === 'write' ? { status: 403 } : undefined)
  expect((await sync('--apply')).stderr).toMatch(/^4 labels failed: .*issues: write\)\n$/)
})

test('an invalid config creates nothing', async () => {
  const { sync, requests } = labelled('labels: { sise: true }')
  expect(await sync('--apply')).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining('labels.sise') })
  expect(requests('write')).toBe(0)
})

test.each([['sweep'], ['labels sync']])('%s names the cause and the fix in one line', async (command) => {
  const { env, repo } = labelled()
  for (const [name, changed, line] of [
    ['ship', {}, /^error: .*write it as OWNER\/REPO\n$/],
    ['acme/..', {}, /^error: .*write it as OWNER\/REPO\n$/],
    ['acme/shpi', {}, /^error: there is no repository acme\/shpi.*Check the spelling.*\n$/],
    [repo.fullName, { GITHUB_TOKEN: ' ' }, /^error: set GITHUB_TOKEN.*\n$/],
    [repo.fullName, { GITHUB_TOKEN: 'expired' }, /^error: .*Bad credentials. Set GITHUB_TOKEN.*\n$/],
    [repo.fullName, { GITHUB_TOKEN: 'pasted\ntwice' }, /^error: GITHUB_TOKEN .*the token alone\n$/],
  ] as const) {
    const result = await plimsoll([...command.split(' '), name], { env: { ...env, ...changed } })
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(line) })
  }
})

test('an archived label is not reported as created', async () => {
  const { sync, repo } = labelled(FEW)
  Object.assign(repo.createLabel('maya', 'skew/notice'), { archived_at: '2026-01-01T00:00:00Z' })
  expect(await sync('--apply')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('failed   skew/notice'),
    stderr: expect.stringContaining('is archived'),
  })
})
