import { posix } from 'node:path'
import { code } from '../../../core/text.js'
import { maskTemplate } from '../../formats/helm.js'
import { Budget } from '../../formats/schema/budget.js'
import { type Crd, mentionsCrd, parseCrds } from '../../formats/schema/crd.js'
import { child } from '../../formats/schema/located.js'
import type { Change, RuleFinding } from '../../rule.js'
import { codeList } from '../../wording.js'
import { possibleCopies, unlessMalformed } from '../copies.js'
import { crdChanges } from './crd-changes.js'
import { CrdPool } from './crd-pool.js'
import {
  isUnreadable,
  isWanted,
  peekAll,
  SCHEMA_FILE,
  type SchemaFile,
  UnreadFiles,
  withinBudget,
} from './schema-files.js'

export const title = 'A custom resource definition changed'
export const page = 'schemas'

const CRD_PATH = /(^|[^a-z])crds?([^a-z]|$)/i
const LIKELY_PATH = /crd|custom-?resource|bundle|install/i
const USUAL_DIRECTORIES = ['config/crd/bases', 'config/crd', 'deploy/crds', 'crds']
const MAX_GUESSED = 50

/** CRDs that left a file or came into one: each is a move, a removal or an addition. */
interface Unpaired {
  readonly left: { readonly crd: Crd; readonly path: string }[]
  readonly arrived: Crd[]
  /** The names of those that the head still has. */
  readonly kept: Set<string>
}

interface Copy {
  readonly path: string
  readonly isNarrower: boolean
}

/** CustomResourceDefinitions that accept less than they did, or merely change. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const findings: RuleFinding[][] = []
  const unpaired: Unpaired = { left: [], arrived: [], kept: new Set() }
  const unread: SchemaFile[] = []
  // One file at a time, so that a change to many large CRDs holds one pair in memory.
  for (const candidate of await peekAll(change)) {
    const { file, head } = candidate
    if (!isWanted(candidate, mentionsCrd, CRD_PATH)) {
      if (isUnreadable(head)) unread.push(candidate)
      continue
    }
    const [versions] = await change.versions([file], parseCrds)
    if (!versions) unread.push(candidate)
    else findings.push(compareFile(change, file.path, versions.base ?? [], versions.head ?? [], unpaired))
    // A template that is nothing but actions may still print what it held.
    if (
      typeof head === 'string' &&
      head.includes('{{') &&
      versions?.head?.length === 0 &&
      !maskTemplate(head).includes('kind:')
    ) {
      for (const { name } of versions.base ?? []) unpaired.kept.add(name)
    }
  }
  return [...findings.flat(), ...(await compareMoves(change, unpaired, unread))]
}

/** Copies of a CRD differ, so each is compared with its own base. */
function compareFile(change: Change, path: string, base: Crd[], head: Crd[], unpaired: Unpaired): RuleFinding[] {
  const pool = new CrdPool(head)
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

async function compareMoves(
  change: Change,
  { left, arrived, kept }: Unpaired,
  unread: SchemaFile[],
): Promise<RuleFinding[]> {
  const pool = new CrdPool(arrived)
  const budgets = new Map<string, Budget>()
  const findings: RuleFinding[][] = []
  const unmatched: Unpaired['left'] = []
  for (const { crd, path } of left) {
    const match = pool.take(crd)
    if (match) {
      const budget = budgets.get(match.root.path) ?? new Budget()
      budgets.set(match.root.path, budget)
      kept.add(crd.name).add(match.name)
      findings.push(withinBudget(change, match.root.path, () => crdChanges(crd, match, budget)) ?? [])
    } else {
      unmatched.push({ crd, path })
    }
  }
  const missing = unmatched.filter(({ crd }) => !kept.has(crd.name))
  const copies = await untouchedCopies(change, missing)
  const unreadFiles = new UnreadFiles(missing.length > 0 ? unread : [])
  const gone = missing.filter(({ crd }) => !copies.has(crd) && !unreadFiles.mayHold(crd.kind ?? crd.name))
  await unreadFiles.listNeeded(change)
  const removals = gone.map(({ crd, path }) => removal(crd, path))
  const narrower = missing.flatMap(({ crd, path }) => {
    const copy = copies.get(crd)
    return copy?.isNarrower ? narrowerCopy(crd, path, copy) : []
  })
  return [...findings.flat(), ...removals, ...narrower, ...addition(pool.untaken.filter(({ name }) => !kept.has(name)))]
}

/** The copies, in files that the change leaves alone, of CRDs that it deletes. */
async function untouchedCopies(change: Change, missing: Unpaired['left']): Promise<Map<Crd, Copy>> {
  const copies = new Map<Crd, Copy>()
  if (missing.length === 0) return copies
  const guesses = missing.slice(0, MAX_GUESSED).flatMap(({ crd, path }) => {
    const [plural, ...group] = crd.name.split('.')
    const files = [`${group.join('.')}_${plural}.yaml`, posix.basename(path)].filter((file) => /^[\w.-]+$/.test(file))
    return USUAL_DIRECTORIES.flatMap((directory) => files.map((file) => `${directory}/${file}`))
  })
  const deleted = missing.map(({ path }) => path)
  const wanted = new Set(missing.map(({ crd }) => crd))
  const budget = new Budget()
  for await (const { path, text } of possibleCopies(change, {
    deleted,
    format: SCHEMA_FILE,
    likely: LIKELY_PATH,
    guesses,
  })) {
    const named = mentionsCrd(text) ? [...wanted].filter(({ kind, name }) => text.includes(kind ?? name)) : []
    const held = named.length > 0 ? unlessMalformed(() => parseCrds(text, path)) : undefined
    for (const crd of held ? named : []) {
      const copy = new CrdPool(held ?? []).take(crd)
      if (!copy) continue
      const differences = unlessMalformed(() => crdChanges(crd, copy, budget))
      const isNarrower = differences?.some(({ severity }) => severity === 'breaking') ?? false
      copies.set(crd, { path, isNarrower })
      if (!isNarrower) wanted.delete(crd)
    }
    if (wanted.size === 0) break
  }
  return copies
}

function narrowerCopy({ name }: Crd, path: string, copy: Copy): RuleFinding {
  return {
    key: [name, 'narrower copy'],
    severity: 'notice',
    path,
    line: 1,
    message: `The CRD ${code(name)} is deleted here, and its copy in ${code(copy.path)} accepts less. Users who move to that copy may have their manifests rejected.`,
    advice: 'Check that the copy which stays is up to date.',
  }
}

function removal({ name }: Crd, path: string): RuleFinding {
  return {
    key: [name, 'gone'],
    severity: 'breaking',
    path,
    line: 1,
    message: `The CRD ${code(name)} is removed. Manifests that use it fail on a new cluster, and an upgrade that deletes it deletes its objects too.`,
    advice: 'Keep it, with its versions marked `deprecated`, until its users have moved.',
  }
}

function addition(crds: readonly Crd[]): RuleFinding[] {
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
