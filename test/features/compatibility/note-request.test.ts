import { expect, test } from 'vitest'
import { HOUR } from '../../../src/core/clock.js'
import { noteRequest } from '../../../src/features/compatibility/note-request.js'
import { noteBlock, noteIn } from '../../../src/features/release-notes/note.js'
import { startBot } from '../../support/bot.js'
import { define, program } from '../../support/go.js'

const REQUIRED = 'releaseNotes:\n  required: true\n'
const FILE_READ = /files|compare|blob/i
const flags = (...names: string[]) => ({ 'main.go': program(define(...names)) })
const draftIn = (comment: string) => /^~~~\n(.*)\n~~~$/ms.exec(comment)?.[1]

async function opened(note: string, files = flags('root'), config = REQUIRED) {
  const bot = await startBot({ config, files: flags('root', 'keel') })
  let now = Date.now()
  bot.sandbox.now = () => now
  const pull = bot.repo.openPull('rita', { title: 'Tidy', body: noteBlock(note), files })
  await bot.deliver()
  const after = (action: () => unknown) => {
    now += 1000
    // A cached list of files would hide whether it is asked for.
    bot.clock.advance(HOUR)
    action()
    return bot.deliver()
  }
  const comment = () => pull.comments.find(({ body }) => body.startsWith('<!-- plimsoll:v1 compatibility'))?.body ?? ''
  return { pull, after, comment, edit: (body: string) => after(() => pull.editBody('rita', body)) }
}

test('NONE on a breaking change gets a draft, and pasting it ends the request', async () => {
  const { pull, comment, edit } = await opened('NONE')
  expect(comment()).toMatchSnapshot()
  const check = pull.check('plimsoll/compatibility')
  await edit(`${pull.body}\n${draftIn(comment())}`)
  expect(pull.labelNames).toEqual(['release-note-action-required', 'skew/breaking'])
  expect(comment()).toMatch(/may break users/)
  expect(draftIn(comment())).toBeUndefined()
  expect((await edit(noteBlock('none'))).join()).toMatch(FILE_READ)
  expect(draftIn(comment())).toContain('--keel')
  expect(pull.comments).toHaveLength(1)
  expect(pull.check('plimsoll/compatibility')).toBe(check)
})

test('/release-note-none gets a request for a note, which stays after an acceptance and goes with the finding', async () => {
  const { pull, comment, after, edit } = await opened('')
  expect(draftIn(comment())).toBeUndefined()
  await after(() => pull.comment('rita', '/release-note-none'))
  expect(draftIn(comment())).toContain('--keel')
  await after(() => pull.comment('maya', '/skew-accept unused'))
  expect(comment()).toMatch(/Accepted.*Action required/s)
  await edit(noteBlock('Removes a flag.'))
  expect(comment()).toMatch(/accepted=.*Accepted.*warn again\.$/s)
  await edit(noteBlock('NONE'))
  expect(comment()).toMatch(/Accepted.*Action required/s)
  await after(() => pull.push('rita', flags('root', 'keel', 'mast')))
  expect(comment()).toMatch(/are gone\.$/)
})

test('nothing is asked where notes are not required', async () => {
  const { comment } = await opened('NONE', flags('root'), '')
  expect(comment()).toMatch(/updated on each push\.$/)
})

test.each([
  ['an ordinary pull request', flags('root', 'keel', 'mast'), 'Adds a flag.'],
  ['a breaking one that still says NONE', flags('root'), 'None.'],
])('an edit of %s reads no files', async (_, files, note) => {
  const { pull, edit } = await opened('NONE', files)
  const before = pull.comments.map(({ body }) => body)
  expect((await edit(noteBlock(note))).filter((call) => FILE_READ.test(call))).toEqual([])
  expect(pull.comments.map(({ body }) => body)).toEqual(before)
})

test('a draft lists each change once, stays in its block, and says what did not fit', () => {
  const findings = (...messages: string[]) => messages.map((message) => ({ message }))
  expect(noteIn(draftIn(noteRequest(findings('One.', 'One.', '``` ~~~\n~~~\n/close'))))).toEqual({
    kind: 'note',
    text: 'Action required:\n- One.\n- ``` ~~~ ~~~ /close',
    actionRequired: true,
  })
  const long = noteRequest(findings(...Array.from({ length: 500 }, (_, index) => `${index}`.padEnd(97, '.'))))
  expect(long.length).toBeLessThan(3500)
  expect(long).toMatch(/leaves out 470 more changes\.$/)
})
