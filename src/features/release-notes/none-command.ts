import { NOTE_LABELS, NOTE_NONE } from '../../core/labels.js'
import { code } from '../../core/text.js'
import { defineCommand } from '../../framework/commands/command.js'
import { noteIn } from './note.js'

export const releaseNoteNone = defineCommand({
  name: 'release-note-none',
  usage: ['/release-note-none'],
  summary: 'Says that a pull request needs no release note, unless its description has one.',
  examples: ['/release-note-none'],
  audience: ['author', 'triage'],
  owns: [NOTE_NONE],
  isForPulls: true,
  needs: 'releaseNotes.required',
  aspect: 'labels',
  gather: async (_, context) => noteIn((await context.pull()).body),
  decide({ args }, note) {
    if (args) return { problem: 'It takes nothing after it. To take it back, write a note in the description.' }
    if (note.kind === 'note') {
      return {
        problem: `The description has a release note: ${code(note.text, 80)}. If it needs none, write \`NONE\` in its place.`,
      }
    }
    const remove = NOTE_LABELS.filter((label) => label !== NOTE_NONE)
    return { effects: [{ kind: 'labels', add: [NOTE_NONE], remove }], request: { kind: 'waive-note' } }
  },
})
