import { styleText } from 'node:util'

const WIDTH = Math.min(process.stdout.columns || 100, 100)
const HAS_COLOUR = process.stdout.isTTY && process.stdout.hasColors()

export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return HAS_COLOUR ? styleText(style, text) : text
}

export function print(line = ''): void {
  process.stdout.write(`${line}\n`)
}

export function heading(title: string): void {
  print(`\n${paint('bold', title)} ${paint('dim', '─'.repeat(Math.max(0, WIDTH - title.length - 1)))}`)
}

export function aside(text: string): void {
  print(`\n  ${paint('dim', text)}`)
}

/** A comment's Markdown, wrapped behind a bar and without what GitHub would hide. */
export function quote(markdown: string, indent: number): void {
  const visible = tablesAsLists(markdown.replace(/^<!--.*-->$/gm, '').trim())
  for (const row of visible.split('\n').flatMap((line) => wrap(line, WIDTH - indent - 2))) {
    const styled = row
      .replace(/^#+ (.*)/, '**$1**')
      .replace(/\*\*(.+?)\*\*/g, (_, words: string) => paint('bold', words))
    print(`${' '.repeat(indent)}${paint('dim', '│')} ${styled}`.trimEnd())
  }
}

/** A terminal is too narrow for a table of sentences. */
function tablesAsLists(markdown: string): string {
  return markdown.replace(/^\|.*\|\n\|[ :|-]+\|\n/gm, '').replace(/^\| (.*) \|$/gm, (_, row: string) => {
    const cells = row.split(' | ').map((cell) => cell.replaceAll('<br>', ', ').replaceAll('\\|', '|'))
    return `- ${cells.join('\n    ')}`
  })
}

/** Breaks at spaces, and keeps a list entry's lines under its first. */
function wrap(line: string, width: number): string[] {
  const lead = /^ *(?:- )?/.exec(line)?.[0] ?? ''
  const fitting = new RegExp(`.{1,${Math.max(20, width - lead.length)}}(?: |$)|\\S+ ?`, 'g')
  const rows = line.slice(lead.length).match(fitting) ?? ['']
  return rows.map((row, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + row)
}
