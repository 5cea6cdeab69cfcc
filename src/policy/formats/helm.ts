import { TEMPLATED, templateLines } from './go-template.js'

/** Whether a key or a value from `maskTemplate` is decided, wholly or in part, when the chart is installed. */
export function isTemplated(text: string): boolean {
  return text.includes(TEMPLATED)
}

/**
 * A Helm template as YAML, as far as it can be, with every line where it was. Conditions are taken as true, so
 * `else` arms are blanked, as are definitions. What an action prints becomes a value, a key or a list item for which
 * `isTemplated` holds. The result may still not parse.
 */
export function maskTemplate(text: string): string {
  if (!text.includes('{{')) return text
  const lines: string[] = []
  const levels: Level[] = []
  let last: Level | undefined
  let insertion: { readonly index: number; readonly column: number } | undefined

  /** Whether an action stood for a value or for entries shows only once the line after it is known. */
  const settle = (next: Level | undefined): void => {
    const continues = last && next && (next.column > last.keyColumn || (next.column === last.keyColumn && next.isItem))
    const lastText = last ? (lines[last.index] ?? '') : ''
    if (last && continues) lines[last.index] = lastText.replace(VALUE_BEFORE_CHILDREN, '$1')
    if (!insertion) return
    const { index, column } = insertion
    if (last && !continues && lastText.trimEnd().endsWith(':')) {
      lines[index] = `${' '.repeat(last.keyColumn + 2)}${TEMPLATED}`
    } else if (!next || next.column <= column) {
      const sibling = next?.column === column ? next : levels.findLast((level) => level.column === column)
      if (sibling) lines[index] = `${' '.repeat(column)}${sibling.isItem ? '-' : `${TEMPLATED}:`} ${TEMPLATED}`
    }
    insertion = undefined
  }

  for (const { text: line, block, actions } of templateLines(text)) {
    const content = block?.isAlternative || block?.isDefinition ? '' : line.trim()
    const isInsertion = content !== '' && /^(#|$)/.test(content.replaceAll(TEMPLATED, '').trim()) && content[0] !== '#'
    const index = lines.push(content === '' || isInsertion ? '' : line) - 1
    if (isInsertion) insertion ??= { index, column: insertionColumn(line, actions) }
    if (content === '' || isInsertion || content.startsWith('#')) continue

    const level = {
      index,
      column: line.search(/\S/),
      keyColumn: line.search(/[^\s-]|$/),
      isItem: /^-( |$)/.test(content),
    }
    const endsDocument = /^---(\s|$)/.test(line)
    settle(endsDocument ? undefined : level)
    while ((levels.at(-1)?.column ?? -1) >= level.column) levels.pop()
    last = endsDocument ? undefined : level
    if (last) levels.push(last)
  }
  settle(undefined)
  return lines.join('\n')
}

/** A line of YAML that later ones may be children or siblings of. */
interface Level {
  readonly index: number
  readonly column: number
  /** Past the dashes of a list item. */
  readonly keyColumn: number
  readonly isItem: boolean
}

/** As in `labels: {{ include "labels" . | nindent 4 }}`, with more labels below. */
const VALUE_BEFORE_CHILDREN = new RegExp(`(:|: [|>][-+]?) ?${TEMPLATED} *$`)

function insertionColumn(line: string, actions: readonly string[]): number {
  const [, onNewLine, width = '0'] = /\b(n?)indent (\d{1,2})\b/.exec(actions.join(' ')) ?? []
  return Number(width) + (onNewLine ? 0 : line.search(/\S/))
}
