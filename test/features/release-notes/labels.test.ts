import fc from 'fast-check'
import { expect, test } from 'vitest'
import { neededLabels } from '../../../src/features/labels/sync.js'
import { noteBlock } from '../../../src/features/release-notes/note.js'
import { startBot } from '../../support/bot.js'
import { validConfig } from '../../support/config.js'

const REQUIRED = 'releaseNotes:\n  required: true\ncompatibility: false\n'
const [NOTE, NONE, ACTION, NEEDED] = [
  'release-note',
  'release-note-none',
  'release-note-action-required',
  'do-not-merge/release-note-label-needed',
]
const [REAL, SAYS_NONE, URGENT, EMPTY] = ['Adds a flag.', 'NONE', 'Action required: rename it.', ''].map(noteBlock)
const COMMAND = '/release-note-none'

/** A pull request by rita. `after` lets a second pass, acts, and resolves with the labels. */
async function opened(body: string, config = REQUIRED, labels: string[] = []) {
  const bot = await startBot({ config, labels })
  let now = Date.now()
  bot.sandbox.now = () => now
  const later = (act: () => unknown) => {
    now += 1000
    act()
  }
  const pull = bot.repo.openPull('rita', { title: 'Paint', body, files: { 'a.txt': 'a' } })
  await bot.deliver()
  const after = async (act: () => unknown) => {
    later(act)
    await bot.deliver()
    return pull.labelNames
  }
  return { ...bot, pull, later, after, edit: (text: string) => after(() => pull.editBody('rita', text)) }
}

test('the label follows the body, in silence', async () => {
  const { pull, edit } = await opened(EMPTY)
  expect(pull.labelNames).toEqual([NEEDED])
  expect(await edit(REAL)).toEqual([NOTE])
  expect(await edit(URGENT)).toEqual([ACTION])
  expect(await edit(SAYS_NONE)).toEqual([NONE])
  expect(await edit('')).toEqual([NEEDED])
  expect(pull.comments).toEqual([])
})

test('with notes not required, nothing is labelled, answered or reserved', async () => {
  const { pull, say } = await opened(EMPTY, 'compatibility: false', [NOTE, NONE])
  expect(await say(pull, 'rita', COMMAND)).toEqual([])
  expect(pull.labelNames).toEqual([])
  expect(await say(pull, 'tom', `/label ${NOTE}\n/label ${NONE}`)).toEqual([])
  expect(pull.labelNames).toEqual([NOTE, NONE])
})

test('the command outlives edits that leave the note missing, and gives way to a note', async () => {
  const { pull, say, edit, after } = await opened(EMPTY)
  expect(await say(pull, 'rita', COMMAND)).toEqual([])
  expect(pull.labelNames).toEqual([NONE])
  expect(await edit('More words.')).toEqual([NONE])
  expect(await after(() => pull.push('rita', { 'a.txt': 'b' }))).toEqual([NONE])
  expect(await edit(REAL)).toEqual([NOTE])
  expect(await edit(EMPTY)).toEqual([NEEDED])
})

test('a refused command never takes effect', async () => {
  const { pull, say, edit, issue } = await opened(noteBlock('Adds a flag, @all.'))
  expect(await say(pull, 'rita', COMMAND)).toEqual([
    '@rita `/release-note-none`: The description has a release note: `Adds a flag, @all.`. If it needs none, write `NONE` in its place.',
  ])
  await edit(SAYS_NONE)
  expect(await edit(EMPTY)).toEqual([NEEDED])
  expect(await say(pull, 'sam', COMMAND)).toEqual([expect.stringContaining('the author or people with triage')])
  expect(await say(pull, 'tom', `${COMMAND} cancel`)).toEqual([expect.stringContaining('takes nothing')])
  expect(await edit('')).toEqual([NEEDED])
  expect(await say(issue(), 'tom', COMMAND)).toEqual([expect.stringContaining('pull requests only')])
})

test('the command works from the body, even in place of a NONE', async () => {
  const { pull, edit } = await opened(COMMAND)
  expect(pull.labelNames).toEqual([NONE])
  await edit(SAYS_NONE)
  expect(await edit(COMMAND)).toEqual([NONE])
})

test.each([
  ['rita', NONE],
  ['sam', NEEDED],
])('the deletion of a NONE that arrives after a later command by %s leaves %s', async (login, label) => {
  const { pull, later, pending, deliver } = await opened(SAYS_NONE)
  later(() => pull.editBody('rita', ''))
  later(() => pull.comment(login, COMMAND))
  pending.reverse()
  await deliver()
  expect(pull.labelNames).toEqual([label])
})

test('edits in any order of delivery leave the label of the last', async () => {
  const { pull, later, pending, deliver } = await opened(EMPTY)
  const edits = fc.record({
    step: fc.constantFrom([REAL, NOTE], [SAYS_NONE, NONE], [URGENT, ACTION], [EMPTY, NEEDED]),
    isDelayed: fc.boolean(),
  })
  await fc.assert(
    fc.asyncProperty(fc.array(edits, { minLength: 1, maxLength: 4 }), async (steps) => {
      for (const { step, isDelayed } of steps) {
        later(() => pull.editBody('rita', step[0]))
        if (!isDelayed) pending.unshift(pending.pop())
      }
      await deliver()
      expect(pull.labelNames).toEqual([steps.at(-1).step[1]])
    }),
    { numRuns: 12 },
  )
})

test('by hand, only a missing note can be waived, or asked for again', async () => {
  const { pull, after, edit } = await opened(EMPTY)
  expect(await after(() => pull.removeLabel('tom', NEEDED))).toEqual([NEEDED])
  expect(await after(() => pull.addLabel('tom', NOTE))).toEqual([NEEDED])
  expect(await after(() => pull.addLabel('tom', NONE))).toEqual([NONE])
  expect(await after(() => pull.addLabel('tom', NEEDED))).toEqual([NEEDED])
  await edit(REAL)
  expect(await after(() => pull.addLabel('tom', NONE))).toEqual([NOTE])
})

test.each(['pushed', 'reopened'])('a pull request that has no label gets one when %s', async (how) => {
  const { pull, pending, after } = await opened(REAL)
  pull.removeLabel('tom', NOTE)
  if (how === 'reopened') pull.close('rita')
  pending.length = 0
  expect(await after(() => (how === 'pushed' ? pull.push('rita', { 'a.txt': 'b' }) : pull.reopen('rita')))).toEqual([
    NOTE,
  ])
})

test('a merged pull request is relabelled, but never held', async () => {
  const { pull, after, edit } = await opened(SAYS_NONE)
  await after(() => pull.merge('maya'))
  expect(await edit(REAL)).toEqual([NOTE])
  expect(await edit('')).toEqual([])
})

test.each([
  ['removes', (pull) => pull.removeLabel('prow[bot]', NONE), []],
  ['adds', (pull) => pull.addLabel('prow[bot]', NOTE), [NOTE, NONE]],
])('a bot that %s a label three times is left to it', async (_, undo, labels) => {
  const { pull, after, logs } = await opened(SAYS_NONE)
  expect(await after(() => undo(pull))).toEqual([NONE])
  expect(await after(() => undo(pull))).toEqual([NONE])
  expect(await after(() => undo(pull))).toEqual(labels)
  expect(logs).toMatchObject([{ msg: expect.stringContaining('another bot') }])
})

test("the repository's own names are used, and /label leaves them alone", async () => {
  const config = `${REQUIRED}labels:\n  names: { release-note-none: no-changelog }\n`
  const { pull, say } = await opened(SAYS_NONE, config, [NOTE, ACTION, NEEDED])
  const [reply] = await say(
    pull,
    'tom',
    `/remove-label no-changelog\n/label ${NOTE}\n/label ${ACTION}\n/label ${NEEDED}`,
  )
  expect(reply.match(/is set .*/g)).toEqual([
    'is set with `/release-note-none`.',
    ...Array(3).fill('is set automatically.'),
  ])
  expect(pull.labelNames).toEqual(['no-changelog'])
  const needed = neededLabels(validConfig(`${config}commands: false`), []).map(({ name }) => name)
  expect(needed).toEqual([NOTE, 'no-changelog', ACTION, NEEDED])
})
