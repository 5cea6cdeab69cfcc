import { globProblem } from '../core/glob.js'
import { FormatError } from '../policy/formats/format-error.js'
import { isNull, parseYaml, type YamlNode } from '../policy/formats/yaml.js'
import { explainPasting } from './pasted.js'
import { type ConfigProblem, describeIssue, type KeyProblem, keyProblems, unknownKey } from './problems.js'
import { type Config, configSchema } from './schema.js'

export const MAX_CONFIG_BYTES = 256 * 1024
export const TOO_LARGE = 'the file is over the limit of 256 KB'
export const NOT_TEXT = 'the file is not UTF-8 text'

export type ConfigResult =
  | { readonly isValid: true; readonly config: Config }
  | { readonly isValid: false; readonly problems: readonly ConfigProblem[] }

interface KeyLocation {
  readonly line: number
  readonly isPresent: boolean
}

export function unreadableConfig(file: string, message: string, line = 1): ConfigResult {
  return { isValid: false, problems: [{ file, line, message }] }
}

/** This layer cannot know the built-in `commands`. */
export function parseConfigText(file: string, text: string, commands: readonly { name: string }[]): ConfigResult {
  const commandNames = commands.map(({ name }) => name)
  if (Buffer.byteLength(text) > MAX_CONFIG_BYTES) return unreadableConfig(file, TOO_LARGE)
  if (text.includes('\0')) return unreadableConfig(file, NOT_TEXT)
  const { root, result } = read(file, text, commandNames)
  const problems = explainPasting(text, root, result.isValid ? [] : result.problems)
  return problems.length > 0 ? { isValid: false, problems: problems.map((found) => ({ file, ...found })) } : result
}

function read(file: string, text: string, commandNames: readonly string[]): { root?: YamlNode; result: ConfigResult } {
  try {
    const [root, second] = parseYaml(text, { refuseDuplicates: true })
    if (second) throw new FormatError('the file holds a second YAML document: remove the ---', second.line)
    return { root, result: validate(file, root, commandNames) }
  } catch (error) {
    if (error instanceof FormatError) return { result: unreadableConfig(file, error.message, error.line) }
    throw error
  }
}

/** Only where a key refuses text is it read as the number or boolean that it spells, so a label `no` stays a label. */
function parseAsMeant(data: unknown): ReturnType<typeof configSchema.safeParse> {
  const parsed = configSchema.safeParse(data, { error: describeIssue })
  const mistyped = keyProblems(parsed.error?.issues ?? []).filter(({ isWrongType }) => isWrongType)
  const coerced = mistyped.map(({ path }) => coerceAt(data, path))
  return coerced.includes(true) ? configSchema.safeParse(data, { error: describeIssue }) : parsed
}

/** YAML 1.1's words, which other tools still write. */
const ON = /^(true|yes|y|on)$/i
const OFF = /^(false|no|n|off)$/i
/** Not `1.000`, which is one to some people and a thousand to others. */
const NUMBER = /^[+-]?\d+(_\d+)*(\.\d{1,2})?$/

/** Replaces the text at `path` with the number or the boolean that it spells, and says whether it spelled one. */
function coerceAt(data: unknown, [step, ...rest]: readonly PropertyKey[]): boolean {
  if (typeof data !== 'object' || data === null || step === undefined || !Object.hasOwn(data, step)) return false
  const value: unknown = Reflect.get(data, step)
  if (rest.length > 0) return coerceAt(value, rest)
  const meant = typeof value === 'string' ? spelledBy(value.trim()) : undefined
  return meant !== undefined && Reflect.set(data, step, meant)
}

function spelledBy(text: string): number | boolean | undefined {
  if (ON.test(text)) return true
  if (OFF.test(text)) return false
  return NUMBER.test(text) ? Number(text.replaceAll('_', '')) : undefined
}

function validate(file: string, root: YamlNode | undefined, commandNames: readonly string[]): ConfigResult {
  const parsed = parseAsMeant(root ? plainValue(root) : {})
  const found = parsed.success
    ? [...commandProblems(parsed.data, commandNames), ...branchProblems(parsed.data)]
    : keyProblems(parsed.error.issues)
  if (parsed.success && found.length === 0) return { isValid: true, config: parsed.data }

  // A newer format's keys would bury the one problem that matters.
  const version = found.filter(({ path }) => path[0] === 'version')
  const problems = (version.length > 0 ? version : found).map(({ path, message }) => {
    const { line, isPresent } = root ? locate(root, path) : { line: 1, isPresent: true }
    return { file, line, message: `${keyName(path)} ${isPresent ? message : 'is missing'}` }
  })
  return { isValid: false, problems: problems.sort((a, b) => a.line - b.line) }
}

function commandProblems(config: Config, builtIn: readonly string[]): KeyProblem[] {
  const { prefixes } = config.labels
  const known = [...builtIn, ...prefixes]
  const unknown = Object.keys(config.commands || {}).filter((name) => !known.includes(name))
  const taken = prefixes.filter((prefix) => builtIn.includes(prefix) || prefix.startsWith('remove-'))
  return [
    ...unknown.map((name) => ({ path: ['commands', name], message: unknownKey(name, known, 'command') })),
    ...taken.map((name) => ({ path: ['labels', 'prefixes'], message: `lists ${name}, which is a command already` })),
  ]
}

/** These keys are globs too. */
function branchProblems({ compatibility, release }: Config): KeyProblem[] {
  const byBranch = [
    [['compatibility', 'branches'], compatibility ? compatibility.branches : {}],
    [['release', 'milestones'], release?.milestones ?? {}],
  ] as const
  return byBranch.flatMap(([parent, values]) =>
    Object.keys(values).flatMap((glob) => {
      const message = globProblem(glob)
      return message ? [{ path: [...parent, glob], message }] : []
    }),
  )
}

function plainValue(node: YamlNode): unknown {
  if (node.kind === 'list') return node.items.map(plainValue)
  if (node.kind === 'map') {
    return Object.fromEntries(Array.from(node.entries, ([key, { value }]) => [key, plainValue(value)]))
  }
  // A key with nothing under it, say because its lines are commented out, counts as absent.
  if (isNull(node)) return undefined
  if (!node.isPlain) return node.text
  if (/^(true|false)$/i.test(node.text)) return node.text.toLowerCase() === 'true'
  // Only a number that prints back as it was written becomes one, so 1.30 stays "1.30".
  const number = Number(node.text)
  return Number.isFinite(number) && String(number) === node.text ? number : node.text
}

/** The line is that of the deepest part of `path` that the file has. */
function locate(node: YamlNode, [step, ...rest]: readonly PropertyKey[], line = node.line): KeyLocation {
  const entry = node.kind === 'map' && typeof step === 'string' ? node.entries.get(step) : undefined
  if (entry) return locate(entry.value, rest, entry.line)
  const item = node.kind === 'list' && typeof step === 'number' ? node.items[step] : undefined
  return item ? locate(item, rest) : { line, isPresent: step === undefined || node.kind !== 'map' }
}

function keyName(path: readonly PropertyKey[]): string {
  const name = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('')
  return name.slice(1) || 'the file'
}
