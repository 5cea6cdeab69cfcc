import type { Declaration, Declarations, Parameter } from './declarations.js'
import { type Call, callOf, elementsOf, tailOf } from './literals.js'
import { type GoSyntax, type Node, parts } from './syntax.js'

/** A string or a list of strings, worked out as far as one file allows. */
export type Value =
  | string
  /** Declared in another file: `name` or `package.Name`. */
  | { readonly kind: 'constant'; readonly name: string }
  | ({ readonly kind: 'parameter' } & Parameter)
  | { readonly kind: 'unknown'; readonly written: string }
  /** `joined` puts an underscore between the parts that are not empty, as Prometheus does. */
  | { readonly kind: 'sum' | 'joined' | 'list'; readonly parts: readonly Value[] }

export const NO_VALUES: Value = { kind: 'list', parts: [] }

export function unseen(written = ''): Value {
  return { kind: 'unknown', written }
}

const MAX_STEPS = 300
const MAX_LENGTH = 300

export class GoValues {
  #steps = 0
  readonly #open = new Set<Declaration>()

  constructor(
    private readonly go: GoSyntax,
    private readonly declarations: Declarations,
  ) {}

  /** The top-level constants and variables of which something is known. */
  constants(): Map<string, Value> {
    const names = [...this.go.specs('Const'), ...this.go.specs('Var')].flatMap((spec) => spec.getChildren('DefName'))
    const entries = names.map((name) => [this.go.text(name), this.of(name)] as const)
    return new Map(entries.filter(([, value]) => typeof value === 'string' || value.kind !== 'unknown'))
  }

  of(expression: Node | undefined): Value {
    // Declarations can double at each step.
    this.#steps = 0
    return this.#evaluate(expression)
  }

  #evaluate(node: Node | undefined): Value {
    if (!node) return ''
    const { go } = this
    const known = ++this.#steps > MAX_STEPS ? undefined : this.#known(node)
    return known ?? unseen(tailOf(go, node))
  }

  #known(node: Node): Value | undefined {
    const { go } = this
    const inner = parts(node)
    switch (node.name) {
      case 'String':
        return go.string(node)?.slice(0, MAX_LENGTH)
      case 'Nil':
        return NO_VALUES
      case 'ParenthesizedExpr':
        return this.#evaluate(inner[0])
      case 'BinaryExp':
        return this.#all('sum', [inner[0], inner.at(-1)])
      case 'DefName':
      case 'VariableName':
        return this.#variable(node)
      case 'SelectorExpr': {
        const [owner] = inner
        const isImported = owner?.name === 'VariableName' && go.imports.has(go.text(owner))
        return isImported && !this.declarations.of(owner) ? { kind: 'constant', name: tailOf(go, node) } : undefined
      }
      case 'TypedLiteral': {
        // Of a map, such as a metric's constant labels, the keys are what counts.
        const isList = /^(\[.*\]|map\[string\])[\w.]+$|Labels$/.test(tailOf(go, node.firstChild))
        const items = isList ? elementsOf(node).map(({ key, value }) => key ?? value) : undefined
        return items && this.#all('list', items)
      }
      default: {
        const call = callOf(go, node)
        return call && this.#result(call)
      }
    }
  }

  #variable(node: Node): Value | undefined {
    const name = this.go.text(node)
    const declared = this.declarations.of(node)
    if (!declared) return name === 'nil' ? NO_VALUES : { kind: 'constant', name }
    // As in `labels = append(labels, "host")`.
    if (this.#open.has(declared)) return NO_VALUES
    this.#open.add(declared)
    const first = declared.parameter
      ? ({ kind: 'parameter', ...declared.parameter } as const)
      : declared.value && this.#evaluate(declared.value)
    const later = declared.assigned.map((value) => this.#evaluate(value))
    this.#open.delete(declared)
    // A list may hold whatever is ever put in it. A string that is assigned again thus reads as unknown.
    return later.length > 0 ? { kind: 'list', parts: [first ?? NO_VALUES, ...later] } : first
  }

  #result({ receiver, name, values }: Call): Value | undefined {
    const [first, ...rest] = values
    const callee = receiver ? `${receiver}.${name}` : name
    if (name === 'BuildFQName') return this.#all('joined', values)
    if (/^(append|slices\.(Concat|Clone))$/.test(callee)) return this.#all('list', values)
    if (/^(string|Feature)$/.test(name) && rest.length === 0) return this.#evaluate(first)
    const format = callee === 'fmt.Sprintf' ? this.go.string(first) : undefined
    if (format === undefined || /%(?![svd])/.test(format)) return undefined
    const texts = format.split(/%./, MAX_STEPS)
    const filled = texts.flatMap((text, index) => (index === 0 ? [text] : [this.#evaluate(rest[index - 1]), text]))
    return { kind: 'sum', parts: filled }
  }

  #all(kind: 'sum' | 'joined' | 'list', nodes: readonly (Node | undefined)[]): Value | undefined {
    return nodes.length > MAX_STEPS ? undefined : { kind, parts: nodes.map((node) => this.#evaluate(node)) }
  }
}

/** The strings, constants, parameters and unknowns that a value is made of. */
export function leavesOf(value: Value): Value[] {
  return typeof value !== 'string' && 'parts' in value ? value.parts.flatMap(leavesOf) : [value]
}

/** Whether it holds a sentence, as a help text does and a name does not. */
export function isProse(value: Value): boolean {
  return leavesOf(value).some((leaf) => typeof leaf === 'string' && /\S\s+\S/.test(leaf))
}

/** The parameter that a value depends on, which makes its function a wrapper. */
export function parameterIn(value: Value): Parameter | undefined {
  return leavesOf(value).find((leaf) => typeof leaf !== 'string' && leaf.kind === 'parameter')
}
