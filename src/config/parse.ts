import { globProblem } from '../core/glob.js'
import { APPROVED, LGTM } from '../core/labels.js'
import type { ConfigChain, ConfigText } from '../core/repository.js'
import { FormatError } from '../policy/formats/format-error.js'
import { isNull, parseYaml, type YamlNode } from '../policy/formats/yaml.js'
import { MAX_CONFIG_BYTES } from './extends.js'
import { blockerProblems } from './issue-labels.js'
import { merge, type Setting, settingOf } from './merge.js'
import { explainPasting } from './pasted.js'
import { type ConfigProblem, describeIssue, type KeyProblem, keyProblems, unknownKey } from './problems.js'
import { type Config, configSchema } from './schema.js'

export const TOO_LARGE = 'the file is over the limit of 256 KB'
export const NOT_TEXT = 'the file is not UTF-8 text'

export type ConfigResult =
  | { readonly isValid: true; readonly config: Config }
  | { readonly isValid: false; readonly problems: readonly ConfigProblem[] }

interface KeyLocation extends Pick<Setting, 'file' | 'line'> {
  readonly isPresent: boolean
}

interface ReadFile extends ConfigText {
  readonly root?: YamlNode
  /** Why it is not YAML. */
  readonly problem?: ConfigProblem
}

export function unreadableConfig(file: string, message: string, line = 1): ConfigResult {
  return { isValid: false, problems: [{ file, line, message }] }
}

export function configText(name: string, text: string): ConfigText {
  return { name, text, bytes: Buffer.byteLength(text) }
}

/** For a file by itself. One that has `_extends` is invalid, since its parent has not been read. */
export function parseConfigText(file: string, text: string, commands: readonly { name: string }[]): ConfigResult {
  return parseConfigChain({ files: [configText(file, text)] }, commands)
}

/** Validates what the files come to together. This layer cannot know the built-in `commands`. */
export function parseConfigChain(chain: ConfigChain, commands: readonly { name: string }[]): ConfigResult {
  const files = chain.files.map(read)
  const commandNames = commands.map(({ name }) => name)
  const early = files.flatMap((file) => file.problem ?? problemsApart(file))
  const found = early.length > 0 ? early : linkProblems(files.at(-1), chain.broken)
  const result: ConfigResult =
    found.length > 0 ? { isValid: false, problems: found } : validate(merged(files), commandNames)

  const problems = files.flatMap(({ name: file, text, bytes, root }) => {
    const own = result.isValid ? [] : result.problems.filter((problem) => problem.file === file)
    const isText = text !== undefined && bytes <= MAX_CONFIG_BYTES && !text.includes('\0')
    return (isText ? explainPasting(text, root, own) : own).map((problem) => ({ file, ...problem }))
  })
  return problems.length > 0 ? { isValid: false, problems } : result
}

/** What a valid chain's files set, less `_extends`. */
export function settingsOf({ files }: ConfigChain): Setting {
  return merged(files.map(read))
}

function read(file: ConfigText): ReadFile {
  const { name, text, bytes } = file
  try {
    if (bytes > MAX_CONFIG_BYTES) throw new FormatError(TOO_LARGE, 1)
    if (text === undefined || text.includes('\0')) throw new FormatError(NOT_TEXT, 1)
    const [root, second] = parseYaml(text, { refuseDuplicates: true })
    if (second) throw new FormatError('the file holds a second YAML document: remove the ---', second.line)
    return { ...file, root }
  } catch (error) {
    if (!(error instanceof FormatError)) throw error
    return { ...file, problem: { file: name, line: error.line, message: error.message } }
  }
}

/** What no child can make up for: a file that is no mapping, or whose `version` or `_extends` is wrong. */
function problemsApart({ name, root }: ReadFile): readonly ConfigProblem[] {
  if (!root) return []
  const isOwn = (key: string): boolean => key === 'version' || key === '_extends'
  const result = validate(withKeys(settingOf(name, root), isOwn), [])
  return result.isValid ? [] : result.problems
}

function linkProblems(last: ReadFile | undefined, broken = 'names a parent that has not been read'): ConfigProblem[] {
  const link = last?.root?.kind === 'map' ? last.root.entries.get('_extends') : undefined
  if (!last || !link || isNull(link.value)) return []
  return [{ file: last.name, line: link.line, message: `_extends ${broken}` }]
}

function merged(files: readonly ReadFile[]): Setting {
  const nothing: Setting = { file: files[0]?.name ?? '', line: 1, value: { kind: 'map', entries: new Map() } }
  const settings = files.flatMap(({ name, root }) => (root ? [settingOf(name, root)] : []))
  return withKeys(
    settings.reduceRight((parent, child) => merge(parent, child), nothing),
    (key) => key !== '_extends',
  )
}

function withKeys(setting: Setting, isWanted: (key: string) => boolean): Setting {
  if (setting.value.kind !== 'map') return setting
  const entries = new Map([...setting.value.entries].filter(([key]) => isWanted(key)))
  return { ...setting, value: { kind: 'map', entries } }
}

/** Only where a key refuses text is it read as the number or boolean that it spells, so a label `no` stays a label. */
function parseAsMeant(data: unknown): ReturnType<typeof configSchema.safeParse> {
  const parsed = configSchema.safeParse(data, { error: describeIssue })
  const mistyped = keyProblems(parsed.error?.issues ?? []).filter(({ isWrongType }) => isWrongType)
  const coerced = mistyped.map(({ path }) => coerceAt(data, path))
  return coerced.includes(true) ? configSchema.safeParse(data, { error: describeIssue }) : parsed
}

/** YAML 1.1's words, which other tools still write. */
export const ON = /^(true|yes|y|on)$/i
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

function validate(root: Setting, commandNames: readonly string[]): ConfigResult {
  const parsed = parseAsMeant(plainValue(root.value))
  const found = parsed.success
    ? [
        ...commandProblems(parsed.data, commandNames),
        ...branchProblems(parsed.data),
        ...blockerProblems(parsed.data),
        ...mergeProblems(parsed.data),
      ]
    : keyProblems(parsed.error.issues)
  if (parsed.success && found.length === 0) return { isValid: true, config: parsed.data }

  // A newer format's keys would bury the one problem that matters.
  const version = found.filter(({ path }) => path[0] === 'version')
  const problems = (version.length > 0 ? version : found).map(({ path, message }) => {
    const { file, line, isPresent } = locate(root, path)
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

function mergeProblems({ merge, review, labelNames }: Config): KeyProblem[] {
  if (!merge.enabled) return []
  const needs = (what: string): KeyProblem[] => [
    { path: ['merge', 'enabled'], message: `needs ${what}, or anyone's pull request would merge` },
  ]
  if (!review.enabled) return needs('review.enabled')
  return labelNames.has(review.requireLabels, LGTM, APPROVED) ? [] : needs('lgtm or approved in review.requireLabels')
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

function plainValue(node: YamlNode | Setting['value']): unknown {
  if (node.kind === 'list') return node.items.map(plainValue)
  if (node.kind === 'map') {
    return Object.fromEntries([...node.entries].map(([key, { value }]) => [key, plainValue(value)]))
  }
  // A key with nothing under it, say because its lines are commented out, counts as absent.
  if (isNull(node)) return undefined
  if (!node.isPlain) return node.text
  if (/^(true|false)$/i.test(node.text)) return node.text.toLowerCase() === 'true'
  // Only a number that prints back as it was written becomes one, so 1.30 stays "1.30".
  const number = Number(node.text)
  return Number.isFinite(number) && String(number) === node.text ? number : node.text
}

/** The place is that of the deepest part of `path` that a file has. */
function locate({ file, line, value }: Setting, [step, ...rest]: readonly PropertyKey[]): KeyLocation {
  const entry = value.kind === 'map' && typeof step === 'string' ? value.entries.get(step) : undefined
  if (entry) return locate(entry, rest)
  const item = value.kind === 'list' && typeof step === 'number' ? value.items[step] : undefined
  if (item) return locate(settingOf(file, item), rest)
  return { file, line, isPresent: step === undefined || value.kind !== 'map' }
}

function keyName(path: readonly PropertyKey[]): string {
  const name = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('')
  return name.slice(1) || 'the file'
}
