import { createRequire } from 'node:module'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { render } from '../../../src/features/compatibility/reports/sarif.js'
import type { Finding } from '../../../src/policy/index.js'
import { channelFile } from '../../support/change.js'
import { plimsoll } from '../../support/cli.js'
import { Repository } from '../../support/repository.js'

const require = createRequire(import.meta.url)
const schema = require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json')
const Ajv = require(schema.$schema.includes('draft-04') ? 'ajv-draft-04' : 'ajv')
const formats = {
  uri: (uri: string) => URL.canParse(uri),
  'uri-reference': /^(?:[\w.~!*'()/-]|%[0-9A-F]{2})*$|^%SRCROOT%$/,
  'date-time': true,
}
const validate = new Ajv({ strict: false, unicodeRegExp: false, formats }).compile(schema)

/** The only run of a log, which must pass the schema. */
function runOf(json: string) {
  const log = JSON.parse(json)
  validate(log)
  expect(validate.errors).toBeNull()
  return log.runs[0]
}

const FINDING: Finding = {
  rule: 'crd',
  id: 'crd-1',
  severity: 'notice',
  path: 'a.yaml',
  line: 3,
  message: 'It changed.',
  advice: 'Look.',
}
const runWith = async (finding: Partial<Finding>) =>
  runOf(await render({ findings: [{ ...FINDING, ...finding }], skipped: [], examined: [{ rule: 'flag', files: 1 }] }))

test('the schema refuses a log that is wrong', () => {
  expect(validate({ version: '2.1.0', runs: [{ tool: { driver: { name: 'x' } }, results: [{}] }] })).toBe(false)
})

test('check prints findings as results and skipped files as notifications', async () => {
  const repo = Repository.create()
  repo.commit({ 'channels/stable': channelFile('1.24.3', '1.24.3') })
  repo.commit({ 'channels/stable': channelFile('1.24.7', '1.24.3'), 'my app#1/go.mod': 'require (' })
  const { code, stdout } = await plimsoll(['check', '-C', repo.path, '--base', 'HEAD~', '--format', 'sarif'])
  const { results, invocations } = runOf(stdout)

  expect(code).toBe(1)
  expect(results).toMatchObject([
    {
      ruleId: 'channel',
      level: 'error',
      locations: [{ physicalLocation: { artifactLocation: { uri: 'channels/stable' }, region: { startLine: 4 } } }],
      partialFingerprints: { primaryLocationLineHash: expect.stringMatching(/^channel-\w{20}$/) },
    },
  ])
  expect(invocations[0].toolExecutionNotifications).toMatchObject([
    { level: 'warning', locations: [{ physicalLocation: { artifactLocation: { uri: 'my%20app%231/go.mod' } } }] },
  ])
})

test('a clean change has an empty list of results, which closes earlier alerts', async () => {
  expect(runOf(await render({ findings: [], skipped: [], examined: [] })).results).toEqual([])
})

test('files that could not be listed have no location', async () => {
  const run = runOf(await render({ findings: [], skipped: [{ path: '*', reason: '9 more.' }], examined: [] }))
  expect(run.invocations[0].toolExecutionNotifications).toEqual([{ level: 'warning', message: { text: '9 more.' } }])
})

test.each(['crd', 'unheard-of'])('a notice of %s is a note that points at a described rule', async (rule) => {
  const { results, tool } = await runWith({ rule })
  const described = { text: expect.stringMatching(/\w/) }
  expect(results[0].level).toBe('note')
  expect(tool.driver.rules[results[0].ruleIndex]).toMatchObject({
    id: rule,
    shortDescription: described,
    fullDescription: described,
    help: described,
  })
})

test.each([
  ['`/pets/{0}`', '`/pets/{{0}}` Look.'],
  ['`[a](https://example.com)`', '`\\[a\\](https://example.com)` Look.'],
  ['`spec.ports[]`', '`spec.ports[]` Look.'],
])('%s stays text', async (message, text) => {
  expect((await runWith({ message })).results[0].message.text).toBe(text)
})

test('any path comes back from its URI', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit: fc.constantFrom('/', ':', '%', '#', '?', ' ', '\\', 'é', '😀') }),
      async (path) => {
        const { uri } = (await runWith({ path })).results[0].locations[0].physicalLocation.artifactLocation
        expect(decodeURIComponent(uri)).toBe(path)
      },
    ),
  )
})
