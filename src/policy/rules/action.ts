import { posix } from 'node:path'
import type { ChangedFile } from '../../core/source.js'
import { code } from '../../core/text.js'
import { type Callable, type Parameter, parseAction, parseReusableWorkflow, SECTIONS } from '../formats/action.js'
import type { Change, RuleFinding } from '../rule.js'
import { configuredPaths } from '../scope.js'
import { baseLines } from './base-lines.js'
import { likelyName } from './likely-name.js'

export const title = 'An Action or a reusable workflow changed for its callers'
export const page = 'actions'

const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/
const OWN_ACTION = /(^|\/)(\.[^/]+|_[^/]*|internal)\/|^(ci|hack|scripts|tools)\/./
const MAX_CALLERS = 200

type Difference = Omit<RuleFinding, 'path'>

/** Callers name a workflow by its file, and an Action by its directory. */
interface Target {
  readonly id: string
  readonly isWorkflow: boolean
  before?: ChangedFile
  after?: ChangedFile
}

/** Inputs, outputs and secrets that callers can no longer use as they did. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const targets = new Map<string, Target>()
  const targetAt = (path: string): Target => {
    const isWorkflow = WORKFLOW.test(path)
    const id = isWorkflow ? path : posix.dirname(path)
    const target = targets.get(id) ?? { id, isWorkflow }
    targets.set(id, target)
    return target
  }
  for (const file of change.files) {
    if (file.status !== 'added') targetAt(file.previousPath ?? file.path).before = file
    if (file.status !== 'removed') targetAt(file.path).after = file
  }
  return (await Promise.all([...targets.values()].map((target) => judge(change, target)))).flat()
}

async function judge(change: Change, { id, isWorkflow, before, after }: Target): Promise<RuleFinding[]> {
  if (!before) return []
  const basePath = before.previousPath ?? before.path
  const parse = isWorkflow ? parseReusableWorkflow : parseAction
  const [head, base] = await Promise.all([
    after ? change.read({ side: 'head', path: after.path }, parse) : { parsed: undefined },
    change.read({ side: 'base', path: basePath }, parse),
  ])
  if (base === 'skipped' || head === 'skipped' || !base.parsed) return []

  const subject = isWorkflow
    ? `The workflow ${code(posix.basename(id))}`
    : `The Action${id === '.' ? '' : ` ${code(id)}`}`
  const file = after ?? before
  const atHead = await baseLines(change, file)
  const differences = head.parsed
    ? [
        ...parameterChanges(subject, base.parsed, head.parsed, atHead),
        ...runtimeChange(subject, base.parsed, head.parsed),
      ]
    : [removal(subject, before.previousPath && before.path)]
  if (differences.length === 0) return []

  const isPromised =
    configuredPaths(change.settings.public ?? [])(basePath) ||
    !(isWorkflow ? await isOwnWorkflow(change, basePath, base.parsed) : OWN_ACTION.test(basePath))
  const findings = differences.map((found) => ({ ...found, key: [id, ...found.key], path: file.path }))
  if (isPromised) return findings
  const advice = 'It seems to serve only this repository. Check that no other one calls it.'
  return findings
    .filter(({ severity }) => severity === 'breaking')
    .map((found) => ({ ...found, severity: 'notice', advice }))
}

async function isOwnWorkflow(change: Change, path: string, { hasOwnTriggers }: Callable): Promise<boolean> {
  if (hasOwnTriggers || posix.basename(path).startsWith('_')) return true
  const others = [...((await change.paths('base')) ?? [])].filter((other) => WORKFLOW.test(other) && other !== path)
  const texts = await Promise.all(
    others.slice(0, MAX_CALLERS).map((other) => change.peek({ side: 'base', path: other })),
  )
  return texts.some((text) => typeof text === 'string' && text.includes(`./${path}`))
}

function removal(subject: string, movedTo: string | undefined): Difference {
  return {
    key: ['gone'],
    severity: 'breaking',
    line: 1,
    message: `${subject} can no longer be called${movedTo ? `: it moves to ${code(movedTo)}` : ''}. Workflows that use it fail.`,
    advice: 'Keep it until the next major version.',
  }
}

const HARM = {
  input: 'Workflows that set it lose its effect, or fail.',
  output: 'Steps and jobs that read it get an empty string.',
  secret: 'Workflows that pass it fail.',
}

function* parameterChanges(
  subject: string,
  base: Callable,
  head: Callable,
  atHead: (line: number) => number,
): Generator<Difference> {
  for (const section of SECTIONS) {
    const added = [...head[section]].filter(([key]) => !base[section].has(key)).map(([, { name }]) => name)
    const successors = new Set<string | undefined>()
    for (const [key, { name, line, isDeprecated }] of base[section]) {
      if (head[section].has(key)) continue
      const successor = likelyName(name, added)
      successors.add(successor)
      yield {
        key: [section, key, 'removed'],
        severity: 'breaking',
        line: atHead(line),
        message: `${subject} removes the ${isDeprecated ? 'deprecated ' : ''}${section} ${code(name)}. ${HARM[section]}`,
        advice: `${successor ? `It seems to be ${code(successor)} now. ` : ''}Keep it until the next major version.`,
      }
    }
    for (const [key, is] of section === 'output' ? [] : head[section]) {
      const difference = edit(`the ${section} ${code(is.name)}`, base[section].get(key), is)
      if (!difference || successors.has(is.name)) continue
      yield { ...difference, key: [section, key, ...difference.key], message: `${subject} ${difference.message}` }
    }
  }
}

function edit(what: string, was: Parameter | undefined, is: Parameter): Difference | undefined {
  if (is.isRequired && !was?.isRequired) {
    const message = `now requires ${what}. Workflows that leave it out may fail.`
    return {
      key: ['required'],
      severity: 'breaking',
      line: is.line,
      message,
      advice: 'Keep it optional until the next major version.',
    }
  }
  if (was?.type && is.type && was.type.text !== is.type.text) {
    const message = `changes the type of ${what} from ${code(was.type.text)} to ${code(is.type.text)}. Workflows that pass the old type may fail.`
    return {
      key: ['type'],
      severity: 'breaking',
      line: is.type.line,
      message,
      advice: 'Add an input with a new name instead.',
    }
  }
  const [from = '', to = ''] = [was?.default?.text, is.default?.text]
  if (from === '' || from.toLowerCase() === to.toLowerCase()) return undefined
  const message = `changes the default of ${what} from ${code(from)} to ${to ? code(to) : 'none'}. Workflows that leave it out may behave differently.`
  return {
    key: ['default'],
    severity: 'notice',
    line: is.default?.line ?? is.line,
    message,
    advice: 'Say so in the release notes.',
  }
}

function runtimeChange(subject: string, { runtime: was }: Callable, { runtime: is }: Callable): Difference[] {
  if (!was || !is) return []
  const [from, to] = [was.text.toLowerCase(), is.text.toLowerCase()]
  const nodeIn = (runtime: string): number => Number(/^node(\d+)$/.exec(runtime)?.[1])
  const needsDocker = to === 'docker' && from !== to
  if (!needsDocker && !(nodeIn(to) > nodeIn(from))) return []
  const harm = needsDocker ? 'Only Linux runners with Docker can run it.' : 'Older self-hosted runners cannot run it.'
  return [
    {
      key: ['runtime', to],
      severity: 'notice',
      line: is.line,
      message: `${subject} moves from ${code(from)} to ${code(to)}. ${harm}`,
      advice: 'Say in the release notes which runners it needs.',
    },
  ]
}
