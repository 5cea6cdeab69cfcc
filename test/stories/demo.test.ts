import { execFile } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, test } from 'vitest'

const scratch = mkdtempSync(join(tmpdir(), 'plimsoll-demo-test-'))
let story: string
let typed: string
let stderr: string

const TYPED = [
  '/priority backlog',
  '@sam #3 /reopen',
  '#9 /close',
  '@tom',
  '#2 Thanks!',
  '#1 /area storage\\n/sig node',
  '/plimsoll help',
]

// One run serves every test. It rejects unless the demo exits 0 once its input ends.
beforeAll(async () => {
  const env = { ...process.env, TMPDIR: scratch }
  const run = promisify(execFile)('npm', ['run', '--silent', 'demo', '--', '--stay'], { env })
  run.child.stdin?.end(TYPED.join('\r\n'))
  const output = await run
  stderr = output.stderr
  ;[story = '', typed = ''] = output.stdout.split('Your turn')
}, 60_000)
afterAll(() => rmSync(scratch, { recursive: true }))

/** Each line of activity as `#1 who did what`, without the text of comments. */
const activityIn = (output: string) =>
  [...output.matchAll(/^ {2}(#\d) {2}(\S+) +(.*)$/gm)].map(([, ...parts]) => parts.join(' '))

test('shows a command, a refusal, a breaking pull request, a sweep, two reports, a merge and a draft release', () => {
  expect(activityIn(story).join('\n')).toMatchInlineSnapshot(`
    "#1 ana opened an issue: Volumes fail to mount after the upgrade
    #1 maya commented
    #1 plimsoll[bot] set the milestone v1.13
    #1 plimsoll[bot] added the label kind/bug
    #1 plimsoll[bot] added the label priority/critical-urgent
    #1 sam commented
    #1 plimsoll[bot] commented
    #2 ana opened a pull request: Simplify hoist
    #2 ana pushed a change to ship/__init__.py
    #2 ana set the milestone v1.13
    #2 plimsoll[bot] added the label skew/breaking
    #2 plimsoll[bot] commented
    #2 plimsoll[bot] ran the check plimsoll/compatibility: neutral (1 breaking change)
    #2 ana pushed a change to ship/__init__.py
    #2 plimsoll[bot] removed the label skew/breaking
    #2 plimsoll[bot] ran the check plimsoll/compatibility: success (Nothing found)
    #2 plimsoll[bot] edited its comment
    #3 sam opened an issue: Make the logo bigger
    #3 plimsoll[bot] commented
    #3 plimsoll[bot] added the label lifecycle/stale
    #3 plimsoll[bot] commented
    #3 plimsoll[bot] added the label lifecycle/rotten
    #3 plimsoll[bot] removed the label lifecycle/stale
    #3 plimsoll[bot] commented
    #3 plimsoll[bot] closed it as not planned
    #4 maya opened an issue: Release v1.13
    #4 maya added the label triage/accepted
    #4 maya set the milestone v1.13
    #4 maya assigned maya
    #4 maya commented
    #4 plimsoll[bot] commented
    #2 plimsoll[bot] commented
    #2 plimsoll[bot] ran the check plimsoll/merge-gate: failure (#2 needs lgtm and needs approval)
    #2 ci[bot] ran the check unit: pending
    #2 maya reviewed it
    #2 plimsoll[bot] added the label lgtm
    #2 plimsoll[bot] added the label approved
    #2 plimsoll[bot] ran the check plimsoll/merge-gate: success (Ready to merge)
    #2 plimsoll[bot] edited its comment
    #2 ci[bot] ran the check unit: success
    #2 plimsoll[bot] merged it
    #2 plimsoll[bot] closed it
    #2 plimsoll[bot] edited its comment
    #5 ana opened a pull request: fix: mount volumes after an upgrade
    #5 ana pushed a change to mount.c
    #5 maya merged it
    #5 maya closed it
    #6 ana opened a pull request: feat: retry a failed mount
    #6 ana pushed a change to retry.c
    #6 maya merged it
    #6 maya closed it
    #1 maya closed it as completed"
  `)
  expect(story).toMatch(/│ .*@sam/)
  expect(story).toMatch(/It will merge when its checks have passed[^]*#2 +plimsoll\[bot\] merged it/)
  expect(story).toMatch(/drafted the release v1\.13\.0[^]*retry a failed mount[^]*mount volumes/i)
  expect(story).toMatch(/2 items wait for the team[^]*Release blockers \(1\)[^]*Unanswered \(1\)\n.*#2 `Simplify/)
  expect(story).toMatch(/Not ready to ship[^]*#1 `Volumes fail to mount/)
  expect(story).toMatch(/at ship\/__init__\.py:1 +def hoist\(sail\):/)
})

test('takes typed comments, from whoever and on whichever item is named', () => {
  expect(activityIn(typed).join('\n')).toMatchInlineSnapshot(`
"#1 maya commented
#1 plimsoll[bot] added the label priority/backlog
#1 plimsoll[bot] removed the label priority/critical-urgent
#3 sam commented
#3 plimsoll[bot] reopened it
#3 plimsoll[bot] removed the label lifecycle/rotten
#3 plimsoll[bot] commented
#2 tom commented
#1 tom commented
#1 plimsoll[bot] added the label area/storage
#1 plimsoll[bot] added the label sig/node
#1 tom commented
#1 plimsoll[bot] commented"
`)
  expect(typed).toContain('│ - `/milestone TITLE`, `/milestone clear`\n')
  expect(typed).toContain('There is no #9')
  expect(typed.match(/Plimsoll did nothing/g)).toHaveLength(1)
})

test('prints no colour, hidden marker or log line into a pipe', () => {
  for (const noise of ['\u001b', '<!--', '"level"']) expect(story + typed).not.toContain(noise)
  expect(stderr).toBe('')
})

test('leaves no files behind', () => {
  expect(readdirSync(scratch).filter((name) => !/^(tsx-|node-compile-cache)/.test(name))).toEqual([])
})
