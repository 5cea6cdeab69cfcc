import { styleText } from 'node:util'

const WIDTH = Math.min(process.stdout.columns || 100, 100)
const BRIEF_CELL = 16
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
  const shown = markdown
    .replace(/^<!--.*-->\n*/gm, '')
    .replace(/<\/?sub>/g, '')
    .replace(/^```mermaid\n[^`]*```$/gm, '(GitHub draws a chart here.)')
    .replace(/\[(#\d+)\]\(\S+\)/g, '$1')
    .replace(/^(#+ .*)\n\n/gm, '$1\n')
  const visible = tablesAsLists(shown.trim())
  for (const row of visible.split('\n').flatMap((line) => wrap(line, WIDTH - indent - 2))) {
    const styled = row
      .replace(/^#+ (.*)/, '**$1**')
      .replace(/\*\*(.+?)\*\*/g, (_, words: string) => paint('bold', words))
    print(`${' '.repeat(indent)}${paint('dim', '│')} ${styled}`.trimEnd())
  }
}

/** A terminal is too narrow for a table of sentences. Short cells share a line, each after its column's name. */
function tablesAsLists(markdown: string): string {
  const cellsOf = (row: string): string[] =>
    row
      .slice(2, -2)
      .split(' | ')
      .map((cell) => cell.replaceAll('<br>', ', ').replaceAll('\\|', '|'))
  return markdown.replace(/^(\|.*\|)\n\|[ :|-]+\|((?:\n\|.*\|)+)/gm, (_, top: string, body: string) => {
    const names = cellsOf(top).slice(1)
    const rows = body.trim().split('\n').map(cellsOf)
    const isBrief = rows.every((cells) => cells.slice(1).every((cell) => cell.length <= BRIEF_CELL))
    const entries = rows.map(([first, ...rest]) => {
      const details = isBrief
        ? [rest.flatMap((cell, index) => (cell === 'none' ? [] : `${names[index]}: ${cell}`)).join(', ')]
        : rest
      return `- ${[first, ...details].join('\n    ')}`
    })
    return entries.join('\n')
  })
}

/** Breaks at spaces, and keeps a list entry's lines under its first. */
function wrap(line: string, width: number): string[] {
  const lead = /^ *(?:- )?/.exec(line)?.[0] ?? ''
  const fitting = new RegExp(`.{1,${Math.max(20, width - lead.length)}}(?: |$)|\\S+ ?`, 'g')
  const rows = line.slice(lead.length).match(fitting) ?? ['']
  return rows.map((row, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + row)
}
