import { expect, test } from 'vitest'
import { channelFile as channel, reportOn } from '../../support/change.js'

const judge = (base: string, head: string, path = 'channels/stable') => reportOn({ [path]: base }, { [path]: head })
const AGREES = channel('1.24.3', '1.24.3')
const DISAGREES = channel('1.24.7', '1.24.3')
const withFirst = (entry: string) => DISAGREES.replace('kubernetesVersions:\n', `$&    - ${entry}\n`)

test.each([
  ['the recommendation leaves the default behind', AGREES, DISAGREES, [4]],
  ['the default runs ahead within the minor', AGREES, channel('1.24.3', '1.24.30'), [7]],
  ['the default is of an earlier minor', AGREES, channel('1.25.0', '1.24.3'), [4]],
  ['the default is a pre-release of the same minor', AGREES, channel('1.24.3', '1.24.0-beta.1'), [7]],
  ['one side of an old disagreement changes', DISAGREES, channel('1.24.8', '1.24.3'), [4]],
  ['a later minor is staged', AGREES, channel('1.24.3', '1.25.0-beta.2'), []],
  ['both move together', AGREES, channel('1.24.7', '1.24.7'), []],
  ['the disagreement is inherited', DISAGREES, `# Stable\n${DISAGREES}`, []],
  ['an inherited one is respelt', DISAGREES, channel('v1.24.7', '"1.24.3"'), []],
  ['a v and a missing patch are the same version', AGREES, channel('v1.30.0', '1.30'), []],
  ['no range matches', AGREES, channel('1.24.7', '1.24.3', '>=1.25.0'), []],
  ['an empty range matches all', AGREES, channel('1.24.7', '1.24.3', ''), [4]],
  ['the first match wins', AGREES, withFirst('{ range: ">=1.24.0", recommendedVersion: 1.24.3 }'), []],
  ['the first match recommends nothing', AGREES, withFirst('{ range: ">=1.24.0" }'), []],
  ['an invalid range is passed over', AGREES, withFirst('{ range: ">=v1.24", recommendedVersion: 1.24.3 }'), [5]],
  ['two entries have the same default', AGREES, `${DISAGREES}    - kubernetesVersion: 1.24.3\n`, [4]],
  ['the file has a BOM and CRLF', AGREES, `\uFEFF${DISAGREES.replaceAll('\n', '\r\n')}`, [4]],
  ['the file is no channel', '#!/bin/sh', '#!/bin/sh\n: [ {', []],
])('%s', async (_, base, head, lines) => {
  const { findings, skipped } = await judge(base, head)
  expect([findings.map(({ line }) => line), skipped]).toEqual([lines, []])
})

test.each(['channels/stable.md', 'channels/pkg/stable', 'mychannels/stable'])('%s is no channel', async (path) => {
  expect((await judge(AGREES, DISAGREES, path)).examined).toEqual([])
})

test.each([
  [AGREES + '    - {}\n'.repeat(300), '300 entries'],
  [channel('1.24.3', '1.24.3', '>1.0.0 '.repeat(40)), '200 characters'],
])('a channel past a bound is skipped: %#', async (head, limit) => {
  expect((await judge(AGREES, head)).skipped[0]?.reason).toContain(limit)
})
