import { code } from '../../../../core/text.js'
import type { Mismatch } from '../model.js'
import { worst } from '../signatures.js'
import { partsOf, type RustType } from './types.js'

const [CERTAIN, DOUBTFUL]: Mismatch[] = [{}, { isNotice: true }]
const CONVERSION = /^((Try)?Into\w*|As(Ref|Mut)|Borrow(Mut)?|To(String|Owned))$/
const OWNER = /^(String|Vec|PathBuf|OsString|CString|Box|Arc|Rc|Cow)$/
/** Names that several modules of the standard library give to different things. */
const COMMON_NAME = /^(Error|Write|Iter|IterMut|IntoIter|Ordering|Weak)$/
const SUPERTRAITS = new Map(
  Object.entries({
    Copy: 'Clone Sized',
    Clone: 'Sized ToOwned',
    Default: 'Sized',
    Eq: 'PartialEq',
    PartialOrd: 'PartialEq',
    Ord: 'Eq PartialOrd PartialEq',
    Error: 'Debug Display ToString',
    Display: 'ToString',
    Fn: 'FnMut FnOnce',
    FnMut: 'FnOnce',
    Iterator: 'IntoIterator',
    DoubleEndedIterator: 'Iterator IntoIterator',
    ExactSizeIterator: 'Iterator IntoIterator',
    FusedIterator: 'Iterator IntoIterator',
    Future: 'IntoFuture',
    DerefMut: 'Deref',
    BorrowMut: 'Borrow',
    BufRead: 'Read',
  }),
)

/** Where a whole value is passed, Rust converts references. */
export function mismatch(wanted: RustType, given: RustType): Mismatch | undefined {
  const [[to], [from]] = [wanted.args, given.args]
  if (given.form === '!') return undefined
  // Callers seldom use a result of `()`, but they must look at a `Result`.
  if (wanted.text === '()' && given.name !== 'Result' && given.form !== 'impl') return differ(wanted, given) && DOUBTFUL
  if (!to || !from || !/^[&*]/.test(wanted.form) || !given.form.startsWith('&')) return differ(wanted, given)
  if (wanted.form.endsWith('mut') && given.form !== '&mut') return CERTAIN
  const isOwner = from.form === 'array' || (from.std !== undefined && OWNER.test(from.name ?? ''))
  const isBorrowed = to.form === 'slice' || (to.std !== undefined && /^(str|Path|OsStr|CStr)$/.test(to.name ?? ''))
  if (
    isOwner &&
    (isBorrowed || (from.args[0] && /^(Box|Arc|Rc)$/.test(from.name ?? '') && !differ(to, from.args[0])))
  ) {
    return undefined
  }
  // The crate's own type may dereference to what is wanted.
  return from.target && isBorrowed ? DOUBTFUL : differ(to, from)
}

export function differ(wanted: RustType, given: RustType): Mismatch | undefined {
  const types = [wanted, given]
  if (types.some(({ form }) => form === 'unknown')) return undefined
  // A change to an exported alias is told of once, at the alias.
  const [a, b] = types.map((type) => type.alias ?? type)
  if (a?.target && b?.target && a.name === b.name && (wanted.alias || given.alias)) return differInArgs(a, b)
  if (wanted.form === 'impl' || wanted.form === 'dyn') {
    if (given.form === wanted.form) return worst(wanted.args.map((bound) => unmet(bound, wanted.args, given.args)))
    const isPlain = given.form === 'tuple' || given.std === ''
    return isPlain && wanted.args.some(({ name }) => name === 'Future') ? CERTAIN : undefined
  }
  if (given.form === 'dyn' && given.args.some((bound) => isSameName(bound, wanted))) return undefined
  const parameter = types.find(({ form }) => form === 'parameter')
  if (parameter) {
    const other = parameter === wanted ? given : wanted
    if (other.form === 'parameter') return undefined
    if (partsOf(other).some(({ form }) => form === 'parameter')) return CERTAIN
    return parameter.args[0] ? differ(parameter.args[0], other) : DOUBTFUL
  }
  if (wanted.form === 'path' && given.form === 'path' && isSameName(wanted, given)) {
    if (wanted.name !== given.name) return undefined
    const homes = types.map(({ std, target }) => (target ? 'crate' : std))
    if (COMMON_NAME.test(wanted.name ?? '') && homes.every(Boolean) && homes[0] !== homes[1]) return DOUBTFUL
    return differInArgs(wanted, given)
  }
  if (wanted.form === given.form && wanted.form !== 'path') {
    return wanted.args.length === given.args.length ? differInArgs(wanted, given) : CERTAIN
  }
  // Another crate's name may be an alias of anything but this crate's own types.
  const isDoubtful =
    types.some(({ isPrivate }) => isPrivate) ||
    types.every(({ name }) => name?.startsWith('NonZero')) ||
    (types.some(isForeign) && !types.some(({ target }) => target))
  return isDoubtful ? DOUBTFUL : CERTAIN
}

/** Arguments that one side leaves out have defaults. */
function differInArgs(wanted: RustType, given: RustType): Mismatch | undefined {
  return worst(
    wanted.args.map((arg, at) => {
      const other = arg.form.endsWith('=') ? given.args.find(({ form }) => form === arg.form) : given.args[at]
      return other && (arg.form.endsWith('=') || !other.form.endsWith('=')) ? differ(arg, other) : undefined
    }),
  )
}

/** Why a type with the `given` bounds may lack one of the `wanted`. */
function unmet(bound: RustType, wanted: readonly RustType[], given: readonly RustType[]): Mismatch | undefined {
  if (bound.form !== 'path' || bound.name === 'Sized') return undefined
  if (bound.isPrivate && given.some(({ isPrivate }) => isPrivate)) return undefined
  const isConversion = CONVERSION.test(bound.name ?? '')
  const alike = given.filter((each) => isSameName(each, bound)).map((each) => differInArgs(bound, each))
  if (alike.includes(undefined) || given.some((each) => implies(each, bound))) return undefined
  const detail = `the bound ${code(bound.text, 100)} is not on both sides`
  if (alike.length > 0) return { isNotice: isConversion || worst(alike)?.isNotice, detail }
  // What else a trait implies, or is implemented for, is known only for the standard library's.
  const isReplaced = given.some((each) => !wanted.some((other) => isSameName(each, other) || implies(other, each)))
  const mayBeImplied = bound.std === undefined || given.some(({ std }) => std === undefined)
  return { isNotice: isConversion || isReplaced || mayBeImplied, detail }
}

export function implies({ name = '', std }: RustType, bound: RustType): boolean {
  return (
    std !== undefined &&
    (SUPERTRAITS.get(name)
      ?.split(' ')
      .includes(bound.name ?? '') ??
      false)
  )
}

export function isSameName({ name = '', synonyms }: RustType, other: RustType): boolean {
  return name === other.name || Boolean(synonyms?.has(other.name ?? '') || other.synonyms?.has(name))
}

export function isForeign({ form, std, target }: RustType): boolean {
  return form === 'path' && std === undefined && !target
}
