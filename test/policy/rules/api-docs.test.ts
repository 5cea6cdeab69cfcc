import { expect, test } from 'vitest'
import { checkCompatibility } from '../../../src/policy/index.js'
import { changeOf, reportOn } from '../../support/change.js'

const apiDocs = { api: ['api/**'], docs: ['docs/**', '**/README.md'] }

test('an API change without docs gets one notice, on a file that remains, and costs no read', async () => {
  const source = changeOf({ 'api/a.txt': '' }, { 'api/b.txt': '' })
  const { findings } = await checkCompatibility(source, { apiDocs })
  expect(source.rounds).toEqual([])
  expect(findings).toMatchObject([
    {
      severity: 'notice',
      path: 'api/b.txt',
      message: expect.stringContaining('`api/a.txt` and `api/b.txt`, but nothing in `docs/**` and `**/README.md`'),
    },
  ])
})

test.each([
  [['api/a.txt', 'docs/a.md'], { apiDocs }],
  [['api/a.txt', 'docs/a.md'], { apiDocs, ignore: ['docs/**'] }],
  [['api/a.txt', 'docs/conformance/a.md'], { apiDocs }],
  [['api/README.md'], { apiDocs }],
  [['api/a_test.go', 'main.txt'], { apiDocs }],
  [['api/a.txt'], {}],
])('a change to %j with %j is fine', async (paths, settings) => {
  expect((await reportOn({}, Object.fromEntries(paths.map((path) => [path, ''])), settings)).findings).toEqual([])
})
