import { code } from '../../../core/text.js'
import { Budget } from '../../formats/schema/budget.js'
import { type Crd, mentionsCrd, parseCrds } from '../../formats/schema/crd.js'
import { child } from '../../formats/schema/located.js'
import type { Change, Draft } from '../../rule.js'
import { codeList } from '../../wording.js'
import { type Candidate, isUnreadable, isWanted, peekAll, withinBudget } from './candidates.js'
import { crdChanges } from './crd-changes.js'

const CRD_PATH = /(^|[^a-z])crds?([^a-z]|$)/i

/** CRDs that left a file or came into one: each is a move, a removal or an addition. */
interface Unpaired {
  readonly left: { readonly crd: Crd; readonly path: string }[]
  readonly arrived: Crd[]
  /** The names of those that stayed where they were. */
  readonly kept: Set<string>
}

/** CustomResourceDefinitions that accept less than they did, or merely change. */
export async function check(change: Change): Promise<Draft[]> {
  const drafts: Draft[][] = []
  const unpaired: Unpaired = { left: [], arrived: [], kept: new Set() }
  const unread: Candidate[] = []
  // One file at a time, so that a change to many large CRDs holds one pair in memory.
  for (const candidate of await peekAll(change)) {
    const { file, head } = candidate
    if (!isWanted(candidate, mentionsCrd, CRD_PATH)) {
      if (isUnreadable(head)) unread.push(candidate)
      continue
    }
    const [versions] = await change.versions([file], parseCrds)
    if (!versions) unread.push(candidate)
    else drafts.push(compareFile(change, file.path, versions.base ?? [], versions.head ?? [], unpaired))
  }
  return [...drafts.flat(), ...(await compareMoves(change, unpaired, unread))]
}

/** Copies of a CRD differ, so each is compared with its own base. */
function compareFile(change: Change, path: string, base: Crd[], head: Crd[], unpaired: Unpaired): Draft[] {
  const pool = new Pool(head)
  const pairs = base.flatMap((crd) => {
    const match = pool.take(crd)
    if (match) unpaired.kept.add(crd.name).add(match.name)
    else unpaired.left.push({ crd, path })
    return match ? [[crd, match] as const] : []
  })
  for (const crd of pool.untaken) unpaired.arrived.push(crd)
  const budget = new Budget()
  return withinBudget(change, path, () => pairs.flatMap(([was, is]) => crdChanges(was, is, budget))) ?? []
}

async function compareMoves(change: Change, { left, arrived, kept }: Unpaired, unread: Candidate[]): Promise<Draft[]> {
  const pool = new Pool(arrived)
  const budgets = new Map<string, Budget>()
  const drafts: Draft[][] = []
  for (const { crd, path } of left) {
    const match = pool.take(crd)
    if (match) {
      const budget = budgets.get(match.root.path) ?? new Budget()
      budgets.set(match.root.path, budget)
      kept.add(crd.name).add(match.name)
      drafts.push(withinBudget(change, match.root.path, () => crdChanges(crd, match, budget)) ?? [])
    } else if (!kept.has(crd.name) && !(await mayHideIn(change, unread, crd))) {
      drafts.push([removal(crd, path)])
    }
  }
  return [...drafts.flat(), ...addition(pool.untaken.filter(({ name }) => !kept.has(name)))]
}

/** Whether a CRD may have moved into a file that could not be judged. Such a file is then needed, so it is listed. */
async function mayHideIn(change: Change, unread: readonly Candidate[], { kind, name }: Crd): Promise<boolean> {
  const hideout = unread.find(({ head }) => (typeof head === 'string' ? head.includes(kind ?? name) : head !== null))
  if (hideout && isUnreadable(hideout.head)) await change.read({ side: 'head', path: hideout.file.path }, parseCrds)
  return hideout !== undefined
}

/** Finds a CRD's counterpart by name or, where a template decides either name, by kind. */
class Pool {
  readonly #untaken: Set<Crd>
  readonly #byKey = new Map<string, Crd[]>()

  constructor(crds: readonly Crd[]) {
    this.#untaken = new Set(crds)
    for (const crd of crds.toReversed()) {
      for (const key of crd.isNameKnown ? [`name ${crd.name}`, `kind ${crd.kind}`] : [`templated ${crd.kind}`]) {
        if (!this.#byKey.get(key)?.push(crd)) this.#byKey.set(key, [crd])
      }
    }
  }

  get untaken(): Crd[] {
    return [...this.#untaken]
  }

  take({ name, kind, isNameKnown }: Crd): Crd | undefined {
    for (const key of [isNameKnown ? `name ${name}` : `kind ${kind}`, `templated ${kind}`]) {
      const waiting = this.#byKey.get(key) ?? []
      for (let crd = waiting.pop(); crd; crd = waiting.pop()) if (this.#untaken.delete(crd)) return crd
    }
    return undefined
  }
}

function removal({ name }: Crd, path: string): Draft {
  return {
    key: [name, 'gone'],
    severity: 'breaking',
    path,
    line: 1,
    message: `The CRD ${code(name)} is removed. Manifests that use it fail on a new cluster, and an upgrade that deletes it deletes its objects too.`,
    advice: 'Keep it, with its versions marked `deprecated`, until its users have moved.',
  }
}

function addition(crds: readonly Crd[]): Draft[] {
  const [first] = crds
  if (!first) return []
  const names = [...new Set(crds.map(({ name }) => name))].sort()
  const { path, line } = child(child(first.root, 'metadata'), 'name') ?? first.root
  return [
    {
      key: ['new', ...names],
      severity: 'notice',
      path,
      line,
      message:
        `${names.length === 1 ? 'The CRD' : 'The CRDs'} ${codeList(names, 5)} ${names.length === 1 ? 'is' : 'are'} new. ` +
        'A controller that watches a missing CRD may fail to start, and a Helm upgrade does not install what is in `crds/`.',
      advice: 'Tell users to apply the new CRDs before they upgrade.',
    },
  ]
}
