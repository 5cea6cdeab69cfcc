import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { load } from 'js-yaml'
import { afterAll, expect, test } from 'vitest'
import { staleWorkflow } from '../../support/checkout.js'
import { plimsoll } from '../../support/cli.js'

const CONFIG = '.github/plimsoll.yml'
const WORKFLOW = '.github/workflows/plimsoll.yml'
const STALE = '.github/workflows/stale.yml'

const scratch = mkdtempSync(join(tmpdir(), 'plimsoll-init-'))
afterAll(() => rmSync(scratch, { recursive: true }))

function workTree(files: Record<string, string | Buffer>) {
  const root = mkdtempSync(join(scratch, 'tree-'))
  for (const [path, content] of Object.entries({ '.git/HEAD': '', ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), content)
  }
  return {
    init: (...flags: string[]) => plimsoll(['init', '-C', root, ...flags]),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
  }
}

test('an operator that uses actions/stale, saved on Windows', async () => {
  const { init, read } = workTree({
    [STALE]: `\ufeff${staleWorkflow('exempt-issue-labels: bug, delete-branch: true').replaceAll('\n', '\r\n')}`,
    'go.mod': 'module a\nrequire k8s.io/api v0.30.0\n',
    'api/v1/ship_types.go': '',
    'config/crd/bases/ships.yaml': 'kind: CustomResourceDefinition\nopenAPIV3Schema: {}\n',
    'chart/Chart.yaml': 'kubeVersion: ">=1.28.0-0"\n',
    'docs/api.md': '',
  })
  const { code, stdout } = await init()
  expect(code).toBe(0)
  expect(stdout).toMatchSnapshot('output')
  expect(read(CONFIG)).toMatchSnapshot('config')
  expect(read(WORKFLOW)).toBe(readFileSync('examples/plimsoll.yml', 'utf8'))
})

test('only --force overwrites, under either spelling', async () => {
  const { init, read } = workTree({ '.github/plimsoll.yaml': '# Mine', [WORKFLOW]: '# Mine' })
  expect(await init()).toMatchObject({ code: 1, stdout: expect.stringMatching(/^(Kept .*--force.*\n){2}$/) })
  expect([read('.github/plimsoll.yaml'), read(WORKFLOW)]).toEqual(['# Mine', '# Mine'])
  expect((await init('--force')).code).toBe(0)
  expect(read('.github/plimsoll.yaml')).toContain('size: true')
  expect(() => read(CONFIG)).toThrow('ENOENT')
})

test('a kept config leaves actions/stale behind, and says so', async () => {
  const { init } = workTree({ [CONFIG]: '# Mine', [STALE]: staleWorkflow('') })
  expect((await init()).stdout).toContain(`Nothing was carried over from actions/stale in ${STALE}.`)
})

test('exempt labels on separate lines are explained', async () => {
  const { init } = workTree({ [STALE]: staleWorkflow('exempt-issue-labels: "pinned\\nsecurity"') })
  expect((await init()).stdout).toContain('separate labels with commas, not lines')
})

test.each(['', '\ufeff'])('a workflow that is not UTF-8 is named, with BOM %j', async (bom) => {
  const { init } = workTree({ [STALE]: Buffer.from(bom + staleWorkflow(''), 'utf16le') })
  expect((await init()).stdout).toContain(`${STALE}:1: not read: the file is not UTF-8 text`)
})

test('a missing directory is a usage error', async () => {
  const result = await plimsoll(['init', '-C', join(scratch, 'nowhere')])
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot read a repository at') })
})

test.each([
  ['pkg/OWNERS', true],
  ['vendor/k8s.io/api/OWNERS', false],
  ['.github/CODEOWNERS', true],
])('the gate is on, and with %s, review is pointed to: %s', async (path, isPointedTo) => {
  const { init, read } = workTree({ [path]: 'approvers: [ada]' })
  const { stdout } = await init()
  expect(stdout).toContain('blocks nothing until branch protection requires plimsoll/merge-gate')
  expect(read(CONFIG)).toMatch(/^gate: true$/m)
  expect([stdout.includes('review.enabled'), /^review:\n  enabled: false/m.test(read(CONFIG))]).toEqual([
    isPointedTo,
    isPointedTo,
  ])
})

test('the command that allows pull_request_target names every trigger, for that workflow alone', async () => {
  const { init, read } = workTree({ '.github/workflows/plimsoll.yaml': '# Old' })
  const [command = '', body = ''] = /echo '(.*?)' \| gh api .*/.exec((await init('--force')).stdout) ?? []
  const triggers = Object.keys((load(read('.github/workflows/plimsoll.yaml')) as any).on)
  expect(JSON.parse(body)).toMatchObject({
    conditions: { workflow_path: { include: ['.github/workflows/plimsoll.yaml'], exclude: [] } },
    rules: [{ type: 'restrict_action_events', parameters: { allowed_events: triggers } }],
  })
  expect(readFileSync('docs/start/action.md', 'utf8')).toContain(command.replace('.yaml', '.yml'))
})
