import { groupBy } from '../../../../core/grouping.js'
import type { Item } from './items.js'
import { wordsOf } from './syntax.js'

const UNSEEN = new Set(['line', 'text', 'words', 'isDeprecated'])
/** In a private field, these can cost the type its `Send` or `Sync`. */
const THREAD_BOUND = /\b(Rc|Cell|RefCell|UnsafeCell|NonNull)\b|\*(const|mut)/g

/** What in a module can matter to users. Each declaration holds the private imports that it names. */
export function outlineOf(module: Item, prefix = ''): string[] {
  const { items = [] } = module
  const byName = groupBy(
    items.filter(({ kind }) => !/^(impl|call|glob)$/.test(kind)),
    ({ name }) => name,
  )
  const isPrivate = (name = ''): boolean =>
    byName.get(name)?.every(({ kind, visibility }) => kind !== 'use' && visibility !== 'public') ?? false
  const describe = (item: Item): string => {
    const text = stringify(item)
    const imports = wordsOf(text).flatMap((word) => byName.get(word)?.filter(({ kind }) => kind === 'use') ?? [])
    return `${prefix}${text}${imports.map(({ path }) => path?.join('::')).join()}`
  }

  const declarations = items.flatMap((item): string[] => {
    const { kind, visibility, items: members = [] } = item
    if (kind === 'module') return item.items ? outlineOf(item, `${prefix}${item.name}::`) : [describe(item)]
    if (kind === 'impl') {
      if (isPrivate(item.type?.path?.join()) || isPrivate(item.bounds?.[0]?.path?.join())) return []
      const isSeen = (member: Item): boolean =>
        item.bounds?.length ? member.kind === 'type alias' : member.visibility === 'public' && !member.isHidden
      const heading = item.bounds?.length ? [describe({ ...item, items: [] })] : []
      return [...heading, ...members.filter(isSeen).map((member) => describe({ ...item, items: [member] }))]
    }
    if (visibility !== 'public') return /^(glob|type alias)$/.test(kind) || item.wrapsIn ? [describe(item)] : []
    if (kind !== 'struct') return [describe(item)]
    const [open, closed] = [true, false].map((is) => members.filter((each) => (each.visibility === 'public') === is))
    const marks = closed?.flatMap(({ type }) => type?.text.match(THREAD_BOUND) ?? 'private')
    return [describe({ ...item, items: open, modifiers: [...new Set(marks)].sort() })]
  })
  // A new private item hides one of its name that a glob exports.
  const hasGlob = items.some(({ kind, visibility }) => kind === 'glob' && visibility === 'public')
  const hiding = hasGlob ? [...byName.keys()].filter(isPrivate).sort() : []
  return [`${prefix}${stringify({ ...module, items: [] })}${hiding.join()}`, ...declarations]
}

function stringify(item: Item): string {
  return JSON.stringify(item, (key, value: unknown) => (UNSEEN.has(key) ? undefined : value))
}
