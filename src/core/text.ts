/** Control characters, line separators and the marks that reorder text on screen. */
const INVISIBLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu

/** Users' text as one line that cannot move a terminal's cursor or start a line of its own. */
export function oneLine(text: string): string {
  return text.replace(INVISIBLE, ' ')
}

/** A workflow's log takes `::name` at the start of a line, and `##[name]` anywhere, for commands. */
export function inertInLogs(text: string): string {
  return text.replace(/^((?:[^\S\r\n]|\u0085)*):(?=:)/gm, '$1:\u200b').replaceAll('##[', '##\u200b[')
}

/** The same for JSON, which still parses to the same values. Only a string can hold these, and none starts a line. */
export function jsonInertInLogs(json: string): string {
  return json.replace(/(?<=#)#(?=\[)|[\u0085\u2028\u2029]/g, unicodeEscape)
}

/** As JSON and YAML write a character by its number. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
}

export function shorten(text: string, limit: number): string {
  // A cut must not leave half of a surrogate pair.
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, '')}…`
}

/** Users' text as a Markdown code span, the only form in which it cannot ping, link or format. */
export function code(text: string, limit = 200): string {
  const content = shorten(oneLine(text).trim(), limit) || ' '
  const longestRun = Math.max(0, ...(content.match(/`+/g) ?? []).map((run) => run.length))
  const fence = '`'.repeat(longestRun + 1)
  return longestRun ? `${fence} ${content} ${fence}` : `${fence}${content}${fence}`
}

/** Markdown made safe for a table cell, where a pipe ends the cell even inside a code span. */
export function cell(markdown: string): string {
  return markdown.replace(/(\\*)\|/g, '$1$1\\|')
}

/** A Markdown table. The first row is its heading. */
export function table(heading: readonly string[], rows: readonly (readonly string[])[]): string {
  return [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.map(cell).join(' | ')} |`).join('\n')
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`
}

/** "a, b and c". */
export function allOf(parts: readonly string[]): string {
  return joined(parts, 'and')
}

/** "a, b or c". */
export function anyOf(parts: readonly string[]): string {
  return joined(parts, 'or')
}

/** Not `Intl.ListFormat`, whose data takes 20 ms to load. */
function joined(parts: readonly string[], word: string): string {
  return parts.length < 2 ? parts.join('') : `${parts.slice(0, -1).join(', ')} ${word} ${parts.at(-1)}`
}

/** JSON allows these raw, but in a file's name they could drive the terminal that shows it. */
const UNSAFE = /[\u007f-\u009f\p{Zl}\p{Zp}\p{Bidi_Control}]/gu

export function printableJson(value: object | string): string {
  return `${JSON.stringify(value, null, 2).replace(UNSAFE, unicodeEscape)}\n`
}
