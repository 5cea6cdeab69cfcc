// Draws the README's picture from a real run of the demo. It needs util-linux's `script`, which lends it a terminal.
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'

const COLUMNS = 100
const CELL = { width: 8.4, height: 19 }
const MARGIN = 20
const STYLES: Readonly<Record<string, string>> = {
  '[1m': ' font-weight="bold" fill="#fff"',
  '[2m': ' fill="#9198a1"',
  '[31m': ' fill="#ff7b72"',
  '[32m': ' fill="#56d364"',
  '[33m': ' fill="#e3b341"',
  '[35m': ' fill="#d2a8ff"',
  '[36m': ' fill="#56d4dd"',
}

/** The demo never nests styles, so each code replaces the one before. */
function row(line: string, index: number): string {
  const spans = `[0m${line}`.split('\u001b').map((piece) => {
    const end = piece.indexOf('m') + 1
    const text = piece.slice(end).replaceAll('&', '&amp;').replaceAll('<', '&lt;')
    return text && `<tspan${STYLES[piece.slice(0, end)] ?? ''}>${text}</tspan>`
  })
  return (
    line &&
    `<text xml:space="preserve" x="${MARGIN}" y="${MARGIN + CELL.height * (index + 0.75)}">${spans.join('')}</text>\n`
  )
}

const output = execFileSync('script', ['-qec', `stty cols ${COLUMNS}; npm run -s demo`, '/dev/null'], {
  encoding: 'utf8',
  env: { PATH: process.env.PATH, HOME: process.env.HOME, TERM: 'xterm-256color' },
}).split('\r\n')
const lineWith = (words: string): number => {
  const index = output.findIndex((line) => stripVTControlCharacters(line).includes(words))
  if (index < 0) throw new Error(`The demo no longer says "${words}".`)
  return index
}
const lines = [
  ...output.slice(lineWith('1. A maintainer'), lineWith('ana keeps the parameter')),
  ...output.slice(lineWith('The release lead asks'), lineWith('Unassigned (') - 1),
]

const width = COLUMNS * CELL.width + 2 * MARGIN
const height = lines.length * CELL.height + 2 * MARGIN
writeFileSync(
  'docs/images/demo.svg',
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<title>Scenes from npm run demo</title>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
<g font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="#d1d7e0">
${lines.map(row).join('')}</g>
</svg>
`,
)
