import { itemsAt, nodeAt, parseYaml, scalarAt, type YamlNode, type YamlScalar } from './yaml.js'

export const SECTIONS = ['input', 'output', 'secret'] as const

/** An input, an output or a secret. */
export interface Parameter {
  readonly name: string
  readonly line: number
  /** Required, and with no default. */
  readonly isRequired: boolean
  readonly isDeprecated: boolean
  readonly type: YamlScalar | undefined
  readonly default: YamlScalar | undefined
}

/** What callers of an Action or a reusable workflow rely on. GitHub ignores the case of names, so keys are in lower case. */
export interface Callable extends Readonly<Record<(typeof SECTIONS)[number], ReadonlyMap<string, Parameter>>> {
  readonly runtime: YamlScalar | undefined
  /** A workflow that its own repository's events start too. */
  readonly hasOwnTriggers: boolean
}

/** Undefined for another tool's file of the same name. */
export function parseAction(text: string): Callable | undefined {
  const [root] = parseYaml(text)
  if (!nodeAt(root, 'runs')) return undefined
  return { ...parametersOf(root), runtime: scalarAt(root, 'runs', 'using'), hasOwnTriggers: false }
}

/** Undefined for a workflow that cannot be called. */
export function parseReusableWorkflow(text: string): Callable | undefined {
  const [root] = text.includes('workflow_call') ? parseYaml(text) : []
  const on = nodeAt(root, 'on')
  const listed = [on, ...itemsAt(on)].flatMap((event) => (event?.kind === 'scalar' ? event.text : []))
  const events = on?.kind === 'map' ? [...on.entries.keys()] : listed
  if (!events.includes('workflow_call')) return undefined
  const hasOwnTriggers = events.some((event) => event !== 'workflow_call' && event !== 'workflow_dispatch')
  return { ...parametersOf(nodeAt(on, 'workflow_call')), runtime: undefined, hasOwnTriggers }
}

function parametersOf(owner: YamlNode | undefined): Pick<Callable, (typeof SECTIONS)[number]> {
  const section = (key: string): Map<string, Parameter> => {
    const table = nodeAt(owner, key)
    const entries = table?.kind === 'map' ? [...table.entries] : []
    return new Map(entries.map(([name, { line, value }]) => [name.toLowerCase(), parameterOf(name, line, value)]))
  }
  return { input: section('inputs'), output: section('outputs'), secret: section('secrets') }
}

function parameterOf(name: string, line: number, node: YamlNode): Parameter {
  return {
    name,
    line,
    isRequired: /^true$/i.test(scalarAt(node, 'required')?.text ?? '') && !nodeAt(node, 'default'),
    isDeprecated: nodeAt(node, 'deprecationMessage') !== undefined,
    type: scalarAt(node, 'type'),
    default: scalarAt(node, 'default'),
  }
}
