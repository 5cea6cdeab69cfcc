import { FormatError } from './format-error.js'

// The syntax is at pkg.go.dev/text/template. Nothing is evaluated.

/** Stands for whatever an action would print. */
export const TEMPLATED = '__templated__'

/** Lines and actions together. A generated CRD of 5 MB has half as many. */
const MAX_PIECES = 200_000

/** An `if`, `with`, `range`, `define` or `block` that is still open, in one of its arms. */
export interface Block {
  readonly outer: Block | undefined
  /** The action that opened this arm, such as `else if .Values.old`. */
  readonly action: string
  /** The arm before this one, for an `else`. */
  readonly previousArm: Block | undefined
  /** It is, or lies within, an `else`. */
  readonly isAlternative: boolean
  /** It is, or lies within, a `define`, which prints nothing where it stands. */
  readonly isDefinition: boolean
}

export interface TemplateLine {
  /** Without its actions: `TEMPLATED` stands for those that print, or that choose a part of the line. */
  readonly text: string
  /** The innermost block around the start of its text. */
  readonly block: Block | undefined
  /** The actions that start on it, without their braces. Comments are left out. */
  readonly actions: readonly string[]
}

/** One entry for each line. An action that is never closed stays as it is. */
export function* templateLines(source: string): Generator<TemplateLine> {
  let open: Block | undefined
  let line = { text: '', block: open, actions: [] as string[] }
  let [hasText, opened, swallowed] = [false, 0, 0]
  const print = (text: string): void => {
    if (!hasText && text.trim()) [hasText, line.block] = [true, open]
    line.text += text
  }

  for (const { text, isAction } of parts(source.replace(/\r\n?/g, '\n'))) {
    if (!isAction && text === '\n') {
      yield line
      // What followed an action of several lines has joined the line on which it began.
      for (; swallowed > 0; swallowed--) yield { text: '', block: open, actions: [] }
      line = { text: '', block: open, actions: [] }
      ;[hasText, opened] = [false, 0]
    } else if (!isAction) {
      print(text)
    } else {
      swallowed += text.split('\n').length - 1
      const action = text.replace(/^-\s|\s-$/g, '').trim()
      if (action.startsWith('/*')) continue
      line.actions.push(action)
      const keyword = /^[a-z]+\b/.exec(action)?.[0] ?? ''
      if (OPENERS.has(keyword)) {
        open = arm(action, open, undefined)
        opened++
      } else if (keyword === 'else' || keyword === 'end') {
        if (hasText && opened > 0) print(TEMPLATED)
        if (keyword === 'end') opened = Math.max(0, opened - 1)
        open = keyword === 'end' ? open?.outer : open && arm(action, open.outer, open)
      } else if (!SILENT.test(action)) {
        print(TEMPLATED)
      }
    }
  }
  yield line
}

const OPENERS = new Set(['if', 'with', 'range', 'define', 'block'])
const SILENT = /^(\$\w*\s*:?=|(break|continue|fail)\b)/

function arm(action: string, outer: Block | undefined, previousArm: Block | undefined): Block {
  const isAlternative = previousArm !== undefined || outer?.isAlternative === true
  const isDefinition = action.startsWith('define') || outer?.isDefinition === true
  return { outer, action, previousArm, isAlternative, isDefinition }
}

/** Actions, line ends and the text between them. */
function* parts(source: string): Generator<{ text: string; isAction: boolean }> {
  let marks = /\{\{|\n/g
  let [position, pieces] = [0, 0]
  for (let mark = marks.exec(source); mark; mark = marks.exec(source)) {
    if (++pieces > MAX_PIECES)
      throw new FormatError(`a template is over the limit of ${MAX_PIECES} lines and actions`, 1)
    const end = mark[0] === '\n' ? mark.index : actionEnd(source, mark.index + 2)
    if (end < 0) {
      // Looking for the end of each later action too would take quadratic time.
      marks = /\n/g
      marks.lastIndex = position
      continue
    }
    if (mark.index > position) yield { text: source.slice(position, mark.index), isAction: false }
    yield mark[0] === '\n'
      ? { text: '\n', isAction: false }
      : { text: source.slice(mark.index + 2, end), isAction: true }
    position = end + mark[0].length
    marks.lastIndex = position
  }
  yield { text: source.slice(position), isAction: false }
}

/** The offset of the `}}` that is in no string or comment, or -1. */
function actionEnd(source: string, start: number): number {
  let closer: string | undefined
  for (let index = start; index < source.length; index++) {
    const character = source.charAt(index)
    if (closer === undefined) {
      if (source.startsWith('}}', index)) return index
      if (character === '"' || character === '`') closer = character
      else if (index - start <= 2 && source.startsWith('/*', index)) closer = '*/'
    } else if (closer === '"' && character === '\\') {
      index++
    } else if (source.startsWith(closer, index)) {
      closer = undefined
    }
  }
  return -1
}
