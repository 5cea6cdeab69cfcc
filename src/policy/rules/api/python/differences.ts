import { code } from '../../../../core/text.js'
import { codeList } from '../../../wording.js'
import type { ApiDifference, Signature, WrittenType } from '../model.js'
import { callDifferences } from '../signatures.js'
import type { PythonSymbol } from './class-symbol.js'
import { EMPTY_BASE, ENUM_BASE } from './classes.js'
import type { Binding, Callable } from './declarations.js'

const SHOWN = 8
/** Built-in exceptions that no other built-in one derives from, nor is another name for. */
const LEAF_ERROR = /^(Type|Key|Index|Attribute|Assertion|NotImplemented|Value|Runtime)Error$/
const BUILT_IN_ERROR = /^(Exception|(Type|Key|Index|Attribute|Assertion|Value|Runtime|Lookup|OS)Error)$/

/** Annotations are not compared: nothing enforces them at run time. */
export const mismatch = (): undefined => undefined

export function* differences(base: PythonSymbol, head: PythonSymbol): Generator<ApiDifference> {
  const unlisted = [...(base.listed ?? [])].filter(
    (name) => head.listed?.has(name) === false && head.members?.has(name),
  )
  if (unlisted.length > 0) {
    yield { key: 'all', text: `no longer lists ${codeList(unlisted, SHOWN)} in \`__all__\``, isNotice: true }
  }
  const [was, is] = [base.binding, head.binding]
  if (!was || !is || (was === is && was.kind !== 'class')) return
  if (isOtherKind(was, is))
    yield { key: 'kind', text: `is now ${/^[aeiou]/.test(head.kind) ? 'an' : 'a'} ${head.kind}` }
  const wasWritable = was.kind === 'property' ? was.isWritable : was.kind === 'value' ? undefined : false
  if (is.kind === 'property' && is.isWritable === false && wasWritable !== false) {
    // Most plain attributes are only ever read.
    yield { key: 'setter', text: 'can no longer be set', isNotice: !wasWritable }
  }
  if (was.kind === 'function' && is.kind === 'function' && base.signatures && head.signatures)
    yield* callChanges(was, is)
  yield* lostBases(base, head)
}

/** A computed value may be anything, and a decorator may make a function into anything. */
function isOtherKind(was: Binding, is: Binding): boolean {
  const [before, after] = [was, is].map((binding) => {
    if (binding.kind === 'function' && binding.decorators.length > 0) return undefined
    if (binding.kind === 'value') return binding.isLiteral ? 'data' : undefined
    return binding.kind === 'property' ? 'data' : binding.kind
  })
  return Boolean(before && after) && before !== after && !(before === 'function' && after === 'class')
}

function* callChanges(was: Callable, is: Callable): Generator<ApiDifference> {
  const isWrapped = was.decorators.join() !== is.decorators.join() || /deprecat|renam|alias/i.test(is.decorators.join())
  if (was.isAsync !== undefined && is.isAsync !== undefined && was.isAsync !== is.isAsync) {
    yield {
      key: 'async',
      text: `is ${is.isAsync ? 'now' : 'no longer'} \`async\``,
      isNotice: isWrapped || is.decorators.length > 0,
    }
  }
  if (is.needsInstance && !was.needsInstance) {
    yield { key: 'instance', text: 'can no longer be called on the class', isNotice: isWrapped }
  }
  yield* swallowed(was.signatures, is.signatures)
  // These take the place of the comparison's own, which have the same keys.
  const excused = spelledOut(was.signatures, is.signatures)
  if (!isWrapped && excused.size === 0) return
  for (const difference of callDifferences(was.signatures, is.signatures, { mismatch })) {
    if (isWrapped || excused.has(difference.key)) yield { ...difference, isNotice: true }
  }
}

/** A `**kwargs` that was there already may pass such a parameter on, or ignore it. */
function* swallowed(
  base: readonly Signature<WrittenType>[],
  head: readonly Signature<WrittenType>[],
): Generator<ApiDifference> {
  const [was, is] = [base.flatMap(({ parameters }) => parameters), head.flatMap(({ parameters }) => parameters)]
  const [rest, restNow] = [was, is].map((all) => all.find(({ isRest, passedBy }) => isRest && passedBy === 'name'))
  if (!rest || !restNow) return
  const kept = new Set(is.map(({ name }) => name))
  for (const { name, isRest, passedBy } of was) {
    if (isRest || passedBy === 'position' || kept.has(name)) continue
    yield {
      key: `keyword ${name}`,
      text: `leaves the parameter ${code(name)} to ${code(restNow.name)}`,
      isNotice: true,
    }
  }
}

/** Parameters that replace `*args` or `**kwargs` may be just what those took. */
function spelledOut(base: readonly Signature<WrittenType>[], head: readonly Signature<WrittenType>[]): Set<string> {
  const [was, is] = [base.flatMap(({ parameters }) => parameters), head.flatMap(({ parameters }) => parameters)]
  const names = new Set(was.map(({ name }) => name))
  const added = is.filter(({ name, isRest }) => !isRest && !names.has(name))
  const rests = added.length > 0 ? was.filter(({ isRest }) => isRest) : []
  const isReplaced = rests.some((rest) => !is.some(({ isRest, passedBy }) => isRest && passedBy === rest.passedBy))
  const forwardsAll = rests.length > 0 && rests.length === was.length
  return new Set([
    ...rests.map(({ name }) => `without ${name}`),
    ...(isReplaced || forwardsAll ? added.map(({ name }) => `requires ${name}`) : []),
  ])
}

function* lostBases({ heritage: was }: PythonSymbol, { heritage: is }: PythonSymbol): Generator<ApiDifference> {
  if (!was || !is || is.lineage.includes(undefined)) return
  const foreign = is.lineage.filter((each) => typeof each === 'string')
  const gained = foreign.filter((name) => !was.lineage.includes(name) && !EMPTY_BASE.test(name))
  for (const base of was.bases) {
    if (!base) continue
    const name = typeof base === 'string' ? base : base.name
    const isKept = (other: string): boolean =>
      other.toLowerCase() === name.toLowerCase() || (name === 'Enum' && ENUM_BASE.test(other))
    if (
      EMPTY_BASE.test(name) ||
      is.lineage.slice(1).some((each) => isKept(typeof each === 'object' ? each.name : (each ?? '')))
    )
      continue
    const difference = { key: `base ${name}`, text: `no longer derives from ${code(name)}` }
    if (typeof base === 'object') {
      // A base that is gone is a finding of its own.
      const now = is.counterpart(base)
      if (
        typeof now === 'object' &&
        !is.lineage.some((each) => typeof each === 'object' && each.binding === now.binding)
      )
        yield difference
    } else if (!(name.endsWith('Exception') && gained.some((other) => /(Error|Exception|Warning)$/.test(other)))) {
      // A new foreign base may derive from the old one.
      const isUnrelated = LEAF_ERROR.test(name) && gained.every((other) => BUILT_IN_ERROR.test(other))
      yield { ...difference, isNotice: gained.length > 0 && !isUnrelated }
    }
  }
}
