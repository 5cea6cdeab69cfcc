import { entriesOf, itemsOf, type Located, type Place, textOf } from '../../formats/schema/located.js'
import { bothKnow, fieldName, PRESERVE, Schema } from '../../formats/schema/schema.js'
import type { YamlNode } from '../../formats/yaml.js'
import { branchName, pairBranches } from './branches.js'
import { breaksDocuments, type Kind, type Role, type SchemaDifference } from './differences.js'
import { hasSameKeywords, sameLeafTest } from './equality.js'
import { allowedValues, enumChanges, keywordChanges, mayBeObject, typeChange } from './keywords.js'
import { mayMatch } from './strings.js'

/** The API server supplies these, whether or not a resource's schema lists them. */
const OBJECT_FIELDS = new Set(['apiVersion', 'kind', 'metadata'])
const STEPS_A_DIFFERENCE = 30
const STEPS_FOR_KEYWORDS = 60
const MAX_RECURSION = 50
/** How many other branches are tried for one that is lost, and how deep such trials nest. */
const MAX_TRIED_BRANCHES = 30
const MAX_NESTED_TRIALS = 2

/** Compares schemas in one role. A pair that references lead to again, as in a cycle, is compared once. */
export class SchemaComparison {
  readonly #compared = new Set<string>()
  readonly #numbers = new Map<YamlNode, number>()
  #pending: (readonly [Schema, Schema])[] = []
  #found: SchemaDifference[] = []
  #depth = 0

  constructor(
    private readonly role: Role,
    private readonly trials = 0,
  ) {}

  /** What differs, less what an earlier call found in a shared schema. */
  differences(base: Schema, head: Schema): SchemaDifference[] {
    this.#found = []
    this.#pending = [[base, head]]
    for (let pair = this.#pending.pop(); pair; pair = this.#pending.pop()) this.#visit(...pair)
    return this.#found
  }

  /** At once, so that few schemas are held, unless a chain of references threatens to outrun the call stack. */
  #descend(base: Schema, head: Schema): void {
    if (this.#depth++ < MAX_RECURSION) this.#visit(base, head)
    else this.#pending.push([base, head])
    this.#depth--
  }

  #visit(base: Schema, head: Schema): void {
    if (base.isOpaque || head.isOpaque || this.#isRepeat(base, head)) return
    if (this.role === 'document' && (isFalse(base) || isFalse(head))) {
      if (!isFalse(base)) this.#report(head, 'refused', base.sources[0].name, head.home)
    } else if (this.role === 'resource' || !(base.choice() || head.choice())) this.#compare(base, head)
    else if (base.choice() && head.choice()) this.#compareBranches(base, head)
    else if (base.choice()) this.#compareWithChoice(base, head, head, base)
    else this.#compareWithChoice(base, head, base, head)
  }

  /** A schema with no choice is its own one branch, unless the choice only spells its types, values or rules anew. */
  #compareWithChoice(base: Schema, head: Schema, plain: Schema, union: Schema): void {
    const name = nameOf(base, head)
    if (itemsOf(union.choice()).every((branch) => entriesOf(branch).every(([keyword]) => keyword === 'required'))) {
      this.#report(head, 'rules', name, head.choice() ?? head.home)
      this.#compare(base, head)
    } else if (plain.types()?.length !== 1 || allowedValues(union)) {
      const retyped = typeChange(base, head, this.role)
      for (const { kind, detail } of retyped ? [retyped] : enumChanges(base, head)) {
        this.#report(head, kind, name, head.home, detail)
      }
    } else {
      this.#compareBranches(base, head)
    }
  }

  #compareBranches(base: Schema, head: Schema): void {
    const branches = head.branches()
    const { pairs, lost: unpaired, gained } = pairBranches(base.branches(), branches)
    const lost = unpaired.filter((branch) => !this.#isAcceptedBy(branch, branches))
    if ([...lost, ...gained].every(({ isOpaque }) => !isOpaque)) {
      const name = nameOf(base, head)
      const addition = head.first('oneOf') ? 'branch-added' : 'any-branch-added'
      if (pairs.length === 0 && lost.length === unpaired.length) {
        this.#report(head, 'retyped', name, head.home, [`${namesOf(lost)} → ${namesOf(gained)}`])
      } else {
        const place = head.choice() ?? head.home
        for (const branch of lost) this.#report(head, 'branch-removed', name, place, [branchName(branch)])
        for (const branch of gained) this.#report(head, addition, name, branch.sources[0], [branchName(branch)])
      }
    }
    for (const [was, is] of pairs) {
      const before = this.#found.length
      if (!was.isOpaque && !is.isOpaque) this.#compare(was, is)
      const others = this.#found.slice(before).some(breaksDocuments) ? branches.filter((branch) => branch !== is) : []
      if (this.#isAcceptedBy(was, others)) this.#found.length = before
    }
  }

  /** A file is valid by any branch, whichever one it was written for. */
  #isAcceptedBy(was: Schema, branches: readonly Schema[]): boolean {
    if (this.role !== 'document' || this.trials >= MAX_NESTED_TRIALS) return false
    return branches.slice(0, MAX_TRIED_BRANCHES).some((is) => {
      const differences = new SchemaComparison(this.role, this.trials + 1).differences(was, is)
      return !differences.some((difference) => breaksDocuments(difference) || difference.kind === 'removed')
    })
  }

  #isRepeat(base: Schema, head: Schema): boolean {
    // Only a reference leads to a schema twice: its own, or one in a branch.
    if (this.role === 'resource') return false
    const numberOf = ({ node }: Located): number =>
      this.#numbers.get(node) ?? this.#numbers.set(node, this.#numbers.size).size - 1
    if (base.referenceName === undefined && head.referenceName === undefined && !base.choice() && !head.choice())
      return false
    const pair = [base, head].map(({ parts }) => parts.map(numberOf).join()).join(' ')
    return this.#compared.size === this.#compared.add(pair).size
  }

  #compare(base: Schema, head: Schema): void {
    if (!hasSameKeywords(base, head) && !this.#compareKeywords(base, head)) return
    if (this.role !== 'document' || mayBeObject(head)) this.#compareFields(base, head)
    this.#compareNested(base, head)
  }

  /** False if the schema was replaced outright. */
  #compareKeywords(base: Schema, head: Schema): boolean {
    head.context.budget.spend(STEPS_FOR_KEYWORDS)
    const retyped = typeChange(base, head, this.role)
    // With its type gone or replaced, nothing else that a schema said is worth a finding of its own.
    const isReplaced = retyped && (retyped.kind === 'retyped' || !head.types())
    const changes = [...(retyped ? [retyped] : []), ...(isReplaced ? [] : keywordChanges(base, head, this.role))]
    for (const { kind, keyword, detail } of changes) {
      const stated = head.first(keyword)
      // A keyword that a branch takes from its union is the same change in every branch.
      const name = head.union && stated ? stated.name : nameOf(base, head)
      this.#report(head, kind, name, stated ?? head.home, detail)
    }
    return !isReplaced
  }

  #compareFields(base: Schema, head: Schema): void {
    const [wasRequired, isRequired] = [base.required(), head.required()]
    const isSameLeaf = sameLeafTest(base, head)
    const isSettled = (name: string): boolean => wasRequired.has(name) === isRequired.has(name) && isSameLeaf(name)
    const [was, is] = [base.properties(isSettled), head.properties(isSettled)]
    const knowsRequired = bothKnow(base, head, 'required')
    const [knewFields, knowsFields] = [base.knows('properties'), head.knows('properties')]
    // What is newly preserved is still accepted and stored.
    const removal = head.has(PRESERVE) && !base.has(PRESERVE) ? 'untyped' : 'removed'
    const isObject = this.role === 'resource' && (base.home.name === '' || head.has('x-kubernetes-embedded-resource'))

    for (const name of new Set([...was.keys(), ...is.keys(), ...wasRequired.keys(), ...isRequired.keys()])) {
      const [oldSources, sources] = [was.get(name), is.get(name)]
      const before = oldSources && new Schema(oldSources, base.context)
      const after = sources && new Schema(sources, head.context)
      const [old, current] = [this.#shown(before), this.#shown(after)]
      if (old && current) this.#descend(old, current)
      if (isObject && OBJECT_FIELDS.has(name)) continue

      const demand = after && !current ? undefined : isRequired.get(name)
      const oldDemand = before && !old ? undefined : wasRequired.get(name)
      if (old && !current) {
        const place = after?.home ?? head.first('properties') ?? head.home
        const kind = this.role === 'document' && refuses(head, name) ? 'refused' : removal
        if (after || knowsFields) this.#report(head, kind, old.sources[0].name, place)
      } else if (demand && !oldDemand && knowsRequired) {
        const kind = current?.first('default') ? 'required-with-default' : 'required'
        this.#report(head, kind, fieldName(demand.name, name), demand)
      } else if (current && !old) {
        if (knewFields) this.#report(head, 'added', current.sources[0].name, current.sources[0])
      } else if (oldDemand && !demand && knowsRequired) {
        this.#report(head, 'optional', fieldName(oldDemand.name, name), current?.sources[0] ?? head.home)
      }
    }
  }

  /** No request holds a read-only field, and no response a write-only one. */
  #shown(field: Schema | undefined): Schema | undefined {
    if (this.role === 'resource' || this.role === 'document') return field
    return field?.has(this.role === 'request' ? 'readOnly' : 'writeOnly') ? undefined : field
  }

  #compareNested(base: Schema, head: Schema): void {
    const [items, newItems] = [base.nested('items', '[]'), head.nested('items', '[]')]
    if (this.role === 'document' && (tupleOf(base) ?? tupleOf(head))) this.#compareTuples(base, head)
    else if (items && newItems) this.#descend(items, newItems)
    else if (bothKnow(base, head, 'items')) {
      if (items) this.#descend(items, anything(head, items))
      if (newItems) this.#descend(anything(base, newItems), newItems)
    }

    const keyword = 'additionalProperties'
    const [values, newValues] = [base.nested(keyword, '.*'), head.nested(keyword, '.*')]
    if (this.role === 'document') this.#comparePatterns(base, head)
    if (values && newValues) this.#descend(values, newValues)
    else if (this.role === 'document') {
      const wasOpen = textOf(base.first(keyword)) !== 'false' && !base.first('patternProperties')
      if (newValues && wasOpen) this.#descend(anything(base, newValues), newValues)
    } else if (bothKnow(base, head, keyword)) {
      const removal = head.has(PRESERVE) || head.has(keyword) ? 'untyped' : 'removed'
      if (values) this.#report(head, removal, values.sources[0].name, head.home)
      if (newValues) this.#report(head, 'added', newValues.sources[0].name, newValues.sources[0])
    }
  }

  #comparePatterns(base: Schema, head: Schema): void {
    const entryOf = (source: Located, { context }: Schema): Schema =>
      new Schema([{ ...source, name: fieldName(source.name, '*') }], context)
    const current = new Map(head.all('patternProperties').flatMap(entriesOf))
    for (const [pattern, was] of base.all('patternProperties').flatMap(entriesOf)) {
      const is = current.get(pattern)
      if (is) this.#descend(entryOf(was, base), entryOf(is, head))
    }
  }

  #compareTuples(base: Schema, head: Schema): void {
    const [was = [], is = []] = [tupleOf(base), tupleOf(head)]
    const itemOf = (list: Schema, source: Located | undefined, index: number): Schema | undefined =>
      source ? new Schema([{ ...source, name: `${source.name}[${index}]` }], list.context) : list.nested('items', '[]')
    for (let index = 0; index < Math.max(was.length, is.length); index++) {
      const [old, current] = [itemOf(base, was[index], index), itemOf(head, is[index], index)]
      if (old && current) this.#descend(old, current)
    }
    const [rest, newRest] = [base.nested('items', '[]'), head.nested('items', '[]')]
    if (rest && newRest) this.#descend(rest, newRest)
  }

  #report({ context }: Schema, kind: Kind, name: string, { path, line }: Place, detail?: readonly string[]): void {
    context.budget.spend(STEPS_A_DIFFERENCE)
    this.#found.push({ kind, name: context.budget.read(name), place: { path, line }, detail })
  }
}

/** The schema `false`, which allows nothing. */
function isFalse({ sources }: Schema): boolean {
  return sources.some((source) => textOf(source) === 'false')
}

/** Whether a field that a schema does not list is turned away. */
function refuses(schema: Schema, name: string): boolean {
  const others = [...schema.all('additionalProperties'), ...schema.all('unevaluatedProperties')]
  return (
    others.some((value) => textOf(value) === 'false') &&
    !schema
      .all('patternProperties')
      .flatMap(entriesOf)
      .some(([pattern]) => mayMatch(pattern, name, schema))
  )
}

/** The schemas of an array's first items. Before the 2020 draft, they are a list under `items`. */
function tupleOf(schema: Schema): Located[] | undefined {
  const list = schema.first('prefixItems') ?? schema.first('items')
  return list?.node.kind === 'list' ? itemsOf(list) : undefined
}

/** A shared schema goes by its own name, unless the change is that another one is used. */
function nameOf(base: Schema, head: Schema): string {
  return base.home.name === head.home.name ? base.home.name : base.sources[0].name
}

function namesOf(branches: readonly Schema[]): string {
  return branches.map(branchName).sort().join('|')
}

/** The schema that allows any value, for the side that lacks what the other has. */
function anything({ home, context }: Schema, counterpart: Schema): Schema {
  const node: YamlNode = { kind: 'map', line: home.line, entries: new Map() }
  return new Schema([{ ...home, node, name: counterpart.sources[0].name }], context)
}
