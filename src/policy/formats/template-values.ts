import { FormatError } from './format-error.js'

const MAX_ACTIONS = 50_000
/** A longer action is a quoted document, such as a dashboard, and only its start is read. */
const MAX_ACTION_LENGTH = 20_000
/** How many values one variable may stand for, and how long a path may be. */
const MAX_BOUND = 20
const MAX_KEYS = 30
export const ANY_KEY = '*'

export type ValuePath = readonly string[]

/** How a template uses a value: only to test it or reach into it, by handing it to a function, or by printing all of it. */
export type Use = 'read' | 'passed' | 'printed'

export interface ValueUse {
  readonly path: ValuePath
  readonly use: Use
  /** The action's text, with its spacing made uniform. */
  readonly action: string
  /** The named template that it is handed to, if nothing else gets it. */
  readonly helper?: string
}

export interface TemplateValues {
  readonly uses: readonly ValueUse[]
  /** By named template, or else '': its strings, and the keys that it takes from something unknown such as its argument. */
  readonly looseKeys: ReadonlyMap<string, ReadonlySet<string>>
}

const TOKEN = /"(?:[^"\\]|\\.)*"|`[^`]*`|\$\w*(?:\.\w+)*|(?:\.\w+)+|\w+|:=|\S/g
const PRINTS = /\b(toYaml\w*|(mustT|t)o(Pretty|Raw)?Json|toToml)\b|tplvalues\.render/
const PLUMBING =
  /^(if|else|with|range|not|and|or|default|dict|list|empty|eq|ne|hasKey|index|get|required|kindIs|typeIs)$/
const INCLUDE = /^(?:if |with |\$\w+ :?= )?\(?(?:include|template) "([^"]*)"/
const BLOCK = /^(if|with|range|define|block)$/

/** Which of a chart's values a Go template uses, through `with`, `range`, variables and `index`. */
export function templateValues(text: string): TemplateValues {
  const uses: ValueUse[] = []
  let loose = new Set<string>()
  const looseKeys = new Map([['', loose]])
  const variables = new Map<string, ValuePath[]>()
  const dots: ValuePath[][] = []
  const actions = actionsOf(text)

  for (const [at, action] of actions.entries()) {
    const tokens: string[] = withoutGuards(action).match(TOKEN) ?? []
    const isElse = tokens[0] === 'else'
    const keyword = tokens[Number(isElse)] ?? ''
    if (isElse || keyword === 'end') dots.pop()
    if (keyword === 'define') looseKeys.set(tokens[1]?.slice(1, -1) ?? '', (loose = new Set()))
    const dot = dots.at(-1) ?? []
    const assignment = tokens.findIndex((token) => token === ':=' || token === '=')
    const pipeline = tokens.slice(assignment + 1)
    const operands = operandsOf(pipeline, (token) => (token.startsWith('$') ? variables.get(token) : dot) ?? [], loose)
    const paths = (keyword === 'range' ? operands.map((path) => [...path, ANY_KEY]) : operands).slice(0, MAX_BOUND)
    // A helper gives text, unless that is parsed again.
    const helper = /\bfrom(Yaml|Json)/.test(action) ? undefined : INCLUDE.exec(action)?.[1]

    // A chart that fails when a value is set does not honour it.
    const isRefusal = tokens.includes('fail') || (keyword === 'if' && /^fail\b/.test(actions[at + 1] ?? ''))
    const isPlumbing =
      (BLOCK.test(keyword) || assignment >= 0) &&
      pipeline.every((token) => !/^[a-z]/i.test(token) || PLUMBING.test(token))
    const isBuilt = pipeline.some(
      (token, index) => /^(dict|list)$/.test(token) && /^["$.]/.test(pipeline[index + 1] ?? ''),
    )
    const isSelected = withoutGuards(action).includes(').')
    const use = PRINTS.test(action) ? 'printed' : isPlumbing && !isBuilt && !isSelected ? 'read' : 'passed'
    for (const path of isRefusal ? [] : keyword === 'range' ? paths : operands) uses.push({ path, use, action, helper })

    const variable = tokens[assignment - 1]
    if (variable)
      variables.set(
        variable,
        [...paths, ...(tokens[assignment] === '=' ? (variables.get(variable) ?? []) : [])].slice(0, MAX_BOUND),
      )
    if (keyword === 'with' || keyword === 'range') dots.push(helper ? [] : paths)
    else if (isElse || keyword === 'if') dots.push(dot)
    else if (BLOCK.test(keyword)) dots.push([])
  }
  return { uses, looseKeys }
}

function actionsOf(text: string): string[] {
  const actions: string[] = []
  for (let start = text.indexOf('{{'); start >= 0; ) {
    const isComment = /^\{\{-?\s*\/\*/.test(text.slice(start, start + 10))
    const end = text.indexOf(isComment ? '*/' : '}}', start + 2)
    if (end < 0) break
    if (!isComment)
      actions.push(
        text
          .slice(start + 2, Math.min(end, start + MAX_ACTION_LENGTH))
          .replace(/^-|-$/g, '')
          .replace(/\s+/g, ' ')
          .trim(),
      )
    if (actions.length > MAX_ACTIONS) throw new FormatError(`it is past the limit of ${MAX_ACTIONS} actions`, 1)
    start = text.indexOf('{{', end)
  }
  return actions
}

/** `((.Values.a).b).c` is `.Values.a.b.c`, written so that a missing `a` is no error. */
function withoutGuards(action: string): string {
  let text = action
  for (let depth = 0; depth < MAX_KEYS && text.includes(').'); depth++)
    text = text.replace(/\(([$.][\w.]*)\)(?=\.)/g, '$1')
  return text
}

/** The values that a pipeline names. `boundTo` knows what a variable or the dot stands for. */
function operandsOf(
  tokens: readonly string[],
  boundTo: (start: string) => ValuePath[],
  looseKeys: Set<string>,
): ValuePath[] {
  const operands: ValuePath[] = []
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? ''
    if (token.startsWith('"')) {
      const isName = /^(include|template|define)$/.test(tokens[at - 1] ?? '')
      for (const key of isName ? [token.slice(1, -1)] : token.slice(1, -1).split('.')) looseKeys.add(key)
    }
    if (!/^[$.]/.test(token)) continue
    const [start = '', ...keys] = token.split('.').filter((key, index) => index === 0 || key !== '')
    const isIndexed = /^(index|get|hasKey)$/.test(tokens[at - 1] ?? '')
    while (isIndexed && tokens[at + 1]?.startsWith('"')) keys.push(tokens[++at]?.slice(1, -1) ?? '')
    if (isIndexed && /^[$.(\d]/.test(tokens[at + 1] ?? '')) keys.push(ANY_KEY)
    const paths = pathsOf(start, keys, boundTo)
    if (paths.length === 0 || tokens[at - 1] === ')') for (const key of keys) looseKeys.add(key)
    operands.push(...paths)
  }
  return operands
}

function pathsOf(start: string, keys: readonly string[], boundTo: (start: string) => ValuePath[]): ValuePath[] {
  const root = keys.indexOf('Values')
  const paths = root >= 0 ? [keys.slice(root + 1)] : boundTo(start).map((path) => [...path, ...keys])
  return paths.map((path) => path.filter((key) => key !== 'AsMap').slice(0, MAX_KEYS))
}
