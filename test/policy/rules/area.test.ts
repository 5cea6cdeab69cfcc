import { expect, test } from 'vitest'
import { checkCompatibility } from '../../../src/policy/index.js'
import { changeOf, reportOn } from '../../support/change.js'

const CSI = { name: 'CSI', paths: ['pkg/csi/**'], advice: 'Old drivers stay.', jobs: ['upgrade', 'downgrade'] }

test('an area gets one notice, on a file that remains, and costs no read', async () => {
  const source = changeOf({ 'pkg/csi/a.c': '' }, { 'pkg/csi/b.c': '', 'main.c': '' })
  const { findings } = await checkCompatibility(source, { areas: [CSI] })
  expect(source.rounds).toEqual([])
  expect(findings).toMatchObject([
    {
      severity: 'notice',
      path: 'pkg/csi/b.c',
      message: expect.stringContaining('`pkg/csi/a.c` and `pkg/csi/b.c`, in the area `CSI`'),
      advice: 'The project advises: `Old drivers stay.` Run `upgrade` and `downgrade` before merging.',
    },
  ])
})

test.each([
  [['pkg/csi/**'], 'pkg/other.go', 0],
  [['pkg/csi/**'], 'pkg/csi/client_test.go', 0],
  [['pkg/**', '!pkg/docs/**'], 'pkg/docs/a.md', 0],
  [['**/csi/**'], 'vendor/csi/spec.go', 0],
  [['vendor/csi/**'], 'vendor/csi/spec.go', 1],
  [['test/upgrades/'], 'test/upgrades/a.go', 1],
  [['**'], 'ignored/a.go', 0],
])('%j and a change to %s make %i notices', async (paths, path, amount) => {
  const report = await reportOn({}, { [path]: '' }, { areas: [{ name: 'A', paths }], ignore: ['ignored/**'] })
  expect(report.findings).toHaveLength(amount)
})

test("one area's exclusion leaves another's alone", async () => {
  const areas = [CSI, { name: 'Rest', paths: ['pkg/**', '!pkg/csi/**'] }]
  expect((await reportOn({}, { 'pkg/csi/a.go': '' }, { areas })).findings).toHaveLength(1)
})

test('moving a file out of an area touches it', async () => {
  const source = changeOf({ 'pkg/csi/a.go': '' }, { 'lib/a.go': '' }, { 'lib/a.go': 'pkg/csi/a.go' })
  expect((await checkCompatibility(source, { areas: [CSI] })).findings).toMatchObject([{ path: 'pkg/csi/a.go' }])
})
