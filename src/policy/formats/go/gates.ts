import { type Call, callOf, elementsOf, fieldsOf, tailOf } from './literals.js'
import { declaredName, type GoSyntax, type Node } from './syntax.js'
import type { GoValues, Value } from './values.js'

export interface GateState {
  /** Undefined where it is not written as `true` or `false`. */
  readonly isOn: boolean | undefined
  readonly isLocked: boolean | undefined
}

export interface GoGate extends GateState {
  readonly name: Value
  readonly line: number
  /** Its library refuses a name that it does not know. A project's own may pass over one. */
  readonly isStrict: boolean
}

/** True of every file that defines a feature gate. */
export const ABOUT_GATES =
  /FeatureSpec|VersionedSpecs|\.Stage(Alpha|Beta|Stable|Deprecated)|Feature(Gate|Flag|List)?s?\{|^package \w*(feature|gate)|(parse|set)Feature(Gate|Flag|List)/im

const GATES_PACKAGE = /^package (feature_?(gate|flag)?|gate)s?\b/m
const PARSER = /^(parse|set)Feature(Gate|Flag|List)/i
const SPEC_TYPE = /\b(FeatureSpec|VersionedSpecs)$/
/** What OpenTelemetry's collector makes of each stage. */
const STAGES = new Map<string, GateState>([
  ['StageAlpha', { isOn: false, isLocked: false }],
  ['StageBeta', { isOn: true, isLocked: false }],
  ['StageStable', { isOn: true, isLocked: true }],
  ['StageDeprecated', { isOn: false, isLocked: true }],
])
const UNSEEN: GateState = { isOn: undefined, isLocked: undefined }

export function gatesOf(go: GoSyntax, values: GoValues): GoGate[] {
  return ABOUT_GATES.test(go.source) ? new GateReader(go, values).found : []
}

class GateReader {
  readonly found: GoGate[] = []
  readonly #isGatesPackage: boolean

  constructor(
    private readonly go: GoSyntax,
    private readonly values: GoValues,
  ) {
    this.#isGatesPackage = GATES_PACKAGE.test(go.source)
    for (const cursor = go.root.cursor(); cursor.next(); ) {
      if (cursor.name === 'TypedLiteral') this.#literal(cursor.node)
      else if (cursor.name === 'CallExpr') this.#call(cursor.node)
      else if (cursor.name === 'FunctionDecl' || cursor.name === 'MethodDecl') this.#parser(cursor.node)
    }
  }

  /** A function that reads the user's list knows each gate by a `case "name"`, or by `on, ok := gates["Name"]`. */
  #parser(node: Node): void {
    const { go } = this
    if (!PARSER.test(go.text(declaredName(node)))) return
    for (const cursor = node.cursor(); cursor.next() && cursor.from < node.to; ) {
      const parent = cursor.name === 'String' ? cursor.node.parent : undefined
      const isLookup = parent?.name === 'IndexExpr' && parent.parent?.name === 'VarDecl'
      if ((isLookup || parent?.name === 'Case') && !/^(|true|false|on|off)$/i.test(go.string(cursor.node) ?? ''))
        this.#add(cursor.node, UNSEEN, false)
    }
  }

  #literal(node: Node): void {
    const { go } = this
    const type = tailOf(go, node.firstChild)
    const variable = node.parent?.name === 'VarSpec' ? go.text(node.parent.getChild('DefName')) : ''
    if (!/feature|gate|Specs$/i.test(type + variable)) return
    const isSpecs = SPEC_TYPE.test(type)
    if (isSpecs && !type.startsWith('map[')) {
      // As in `gates[Name] = FeatureSpec{…}`.
      const target = node.parent?.name === 'Assignment' ? node.parent.firstChild : undefined
      if (target?.name === 'IndexExpr') this.#add(target.getChildren('Expr')[1], this.#state(node), true)
      return
    }
    const fields = fieldsOf(go, node)
    if (/Feature(Gate|Flag)?$/.test(type) && fields.has('Name')) {
      const isDefined = this.#isGatesPackage && ['State', 'Stage', 'Default'].some((field) => fields.has(field))
      if (isDefined) this.#add(fields.get('Name'), { ...UNSEEN, isOn: this.#truth(fields.get('Default')) }, false)
      return
    }
    // Elsewhere a map of booleans sets gates, often another program's, and defines none.
    const isDefaults = this.#isGatesPackage && type.endsWith(']bool') && isTopLevel(node)
    const isTable = /^map\[|Feature(Gates|List)$/.test(type) && /feature/i.test(type)
    for (const { key, value } of elementsOf(node)) {
      if (isSpecs) this.#add(key, this.#state(value), true)
      else if (isDefaults) this.#add(key, { isOn: this.#truth(value), isLocked: false }, false)
      else if (isTable && this.#isOwnSpec(value)) this.#add(key, this.#state(value), false)
    }
  }

  #call(node: Node): void {
    const call = callOf(this.go, node)
    const [name, second] = call?.values ?? []
    const stage = STAGES.get(tailOf(this.go, second).replace(/^\w+\./, ''))
    if (stage && /^(Must)?Register$/.test(call?.name ?? '')) this.#add(name, stage, true)
    else if (call && this.#isGatesPackage && isTopLevel(node)) this.#ownConstructor(call)
  }

  /** As in `var Spot = newFeature("Spot", false)`. */
  #ownConstructor({ receiver, name: callee, values: [name, ...rest] }: Call): void {
    const [, isOn] = rest.map((value) => /^(?:\w+\()?(true|false)\)?$/.exec(tailOf(this.go, value))).find(Boolean) ?? []
    if (isOn && !receiver && /^(new|register|add|define)(Feature)?(Gate|Flag)?$/i.test(callee))
      this.#add(name, { isOn: isOn === 'true', isLocked: false }, false)
  }

  #isOwnSpec(value: Node | undefined): boolean {
    const fields = [...fieldsOf(this.go, value).keys()].map((field) => field.toLowerCase())
    return (
      fields.some((field) => /^(default|featurespec|prerelease)$/.test(field)) ||
      (fields.includes('enabled') && fields.includes('description'))
    )
  }

  /** Of a gate with a spec for each version, the last is in force: the library refuses any other order. */
  #state(spec: Node | undefined): GateState {
    if (spec?.name !== 'LiteralValue' && spec?.name !== 'TypedLiteral') return UNSEEN
    const last = elementsOf(spec).at(-1)
    if (last && !last.key) return this.#state(last.value)
    const fields = new Map(Array.from(fieldsOf(this.go, spec), ([field, value]) => [field.toLowerCase(), value]))
    if (fields.has('featurespec')) return this.#state(fields.get('featurespec'))
    const [isOn, isLocked] = [fields.get('default') ?? fields.get('enabled'), fields.get('locktodefault')]
    return { isOn: isOn ? this.#truth(isOn) : false, isLocked: isLocked ? this.#truth(isLocked) : false }
  }

  #truth(node: Node | undefined): boolean | undefined {
    const text = tailOf(this.go, node)
    return text === 'true' || text === 'false' ? text === 'true' : undefined
  }

  #add(name: Node | undefined, state: GateState, isStrict: boolean): void {
    if (name) this.found.push({ name: this.values.of(name), line: this.go.line(name), ...state, isStrict })
  }
}

function isTopLevel({ parent }: Node): boolean {
  const declaration = parent?.parent?.name === 'SpecList' ? parent.parent.parent : parent?.parent
  return parent?.name === 'VarSpec' && declaration?.parent?.name === 'SourceFile'
}
