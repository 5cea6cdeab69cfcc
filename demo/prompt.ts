import { createInterface } from 'node:readline'
import type { Item } from '../sandbox/item.js'
import type { Login } from '../sandbox/model.js'
import { heading, paint, print } from './screen.js'
import type { Demo } from './setup.js'

const GUIDE = `
  Each line that you type is a comment. Try /plimsoll help, /priority backlog or /close.
    @NAME   speak as someone else: maya may write, tom may triage, anyone else may read
    #N      move to another item
  Both can lead a comment, as in: @sam #3 /reopen
  Write \\n for a line break. Ctrl-D ends the demo.
`

const LINE = /^((?:(?:@[\w-]+|#\d+)(?:\s+|$))*)(.*)$/s

/** Posts what the user types as comments, until the input ends. */
export async function takeComments({ repo, printActivity }: Demo): Promise<void> {
  heading('Your turn')
  print(GUIDE)
  for (const item of repo.items) print(`  ${summary(item)}`)
  print()

  let speaker: Login = 'maya'
  let number = 1
  const input = createInterface({ input: process.stdin, output: process.stdin.isTTY ? process.stdout : undefined })
  let isOpen = true
  input.once('close', () => {
    isOpen = false
  })
  const prompt = (): void => {
    input.setPrompt(`${paint('cyan', speaker)} on #${number}> `)
    if (isOpen) input.prompt()
  }

  prompt()
  for await (const line of input) {
    const [, address = '', comment = ''] = LINE.exec(line.trim()) ?? []
    const wanted = Number(/#(\d+)/.exec(address)?.[1] ?? number)
    const item = repo.item(wanted)
    if (item) {
      number = wanted
      speaker = /@([\w-]+)/.exec(address)?.[1] ?? speaker
      if (comment) {
        item.comment(speaker, comment.replaceAll('\\n', '\n'))
        if (!(await printActivity())) print(paint('dim', '  Plimsoll did nothing.'))
      }
      print(`  ${paint('dim', summary(item))}\n`)
    } else {
      print(`  There is no #${wanted}: the items are #1 to #${repo.items.length}.\n`)
    }
    prompt()
  }
}

function summary(item: Item): string {
  const facts = [item.state, ...item.labelNames, item.milestone?.title].filter(Boolean)
  return `#${item.number} ${item.title} (${facts.join(', ')})`
}
