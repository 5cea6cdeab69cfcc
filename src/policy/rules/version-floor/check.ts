import { code } from '../../../core/text.js'
import { compareFloors, droppedMajor, type Floor, NO_FLOOR } from '../../formats/version-range.js'
import type { Severity } from '../../report.js'
import type { Change, RuleFinding, Versions } from '../../rule.js'
import { codeList } from '../../wording.js'
import { type Package, parsePackage, type Requirement } from './packages.js'

export const title = 'A minimum version rose'
export const page = 'floors'

interface FloorChange {
  readonly severity: Severity
  /** Where the requirement ends up, which is what a maintainer accepts. */
  readonly outcome: string
  readonly message: string
  readonly advice: string
}

/** Packages and charts that ask for a newer platform than they did. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const groups = new Map<string, { readonly finding: RuleFinding; readonly others: string[] }>()
  const packages = followMoves(await change.versions(change.files, parsePackage))
  // The outermost file speaks for the rest.
  for (const { path, base, head } of packages.sort((a, b) => a.path.split('/').length - b.path.split('/').length)) {
    // A new package has no users yet.
    if (!base || !head || base.isPrivate || head.isPrivate) continue
    const before = new Map(base.requirements.map((old) => [`${old.field} ${old.subject}`, old]))
    for (const requirement of head.requirements) {
      const { field, subject, line } = requirement
      const shift = shiftOf(before.get(`${field} ${subject}`), requirement, change.clusters.oldest)
      if (!shift) continue
      const { severity, outcome, message, advice } = shift
      // The modules of one repository rise together, and one notice says so for all.
      const key = [field, subject, outcome, ...(severity === 'breaking' ? [head.name ?? ''] : [])]
      const group = groups.get(JSON.stringify(key))
      if (group) group.others.push(path)
      else groups.set(JSON.stringify(key), { finding: { key, severity, path, line, message, advice }, others: [] })
    }
  }
  return Array.from(groups.values(), ({ finding, others }) =>
    others.length > 0 ? { ...finding, advice: `${finding.advice} The same goes for ${codeList(others, 3)}.` } : finding,
  )
}

/** A package that moved and changed too much to be listed as renamed is known by its name. */
function followMoves(packages: readonly Versions<Package>[]): Versions<Package>[] {
  const identity = (path: string, { name }: Package): string => `${path.split('.').at(-1)} ${name}`
  const removed = new Map(
    packages.flatMap(({ path, base, head }) => (base?.name && !head ? [[identity(path, base), base]] : [])),
  )
  return packages.map(({ path, base, head }) => ({
    path,
    head,
    base: base ?? (head && removed.get(identity(path, head))),
  }))
}

const ANNOUNCE = 'say so in the release notes and wherever the project documents what it supports'

function shiftOf(
  old: Requirement | undefined,
  current: Requirement,
  oldest: number | undefined,
): FloorChange | undefined {
  const [from, to] = [old ? old.floor : NO_FLOOR, current.floor]
  if (!from || old?.text === current.text) return undefined
  if (!to) return old && unreadable(current)

  const [field, subject] = [code(current.field), code(current.subject)]
  const outcome = to.join('.')
  const hasRisen = compareFloors(to, from) > 0
  if (hasRisen && compareFloors(from, NO_FLOOR) === 0) {
    const message = `${field} now asks for ${subject} ${version(to)} or later, and set no minimum before. Users of an older one may be turned away.`
    return {
      severity: 'notice',
      outcome,
      message,
      advice: `Check that this is the oldest that works, and ${ANNOUNCE}.`,
    }
  }
  if (current.field === 'peerDependencies') return old && peerShift(old, current)
  if (!hasRisen) return undefined

  const rise = `${field} raises the minimum ${subject} from ${version(from)} to ${version(to)}.`
  const advice = `Keep ${version(from)} if it still works, or ${ANNOUNCE}.`
  if (current.field === 'go' || current.field === 'rust-version') {
    return {
      severity: 'notice',
      outcome,
      message: `${rise} Those who build or import this need a newer toolchain.`,
      advice,
    }
  }
  if (current.field === 'kubeVersion' && oldest !== undefined && compareFloors(to, [1, oldest]) <= 0) {
    const message = `${rise} Helm will refuse older clusters, though the oldest that is supported is ${version([1, oldest])}.`
    return { severity: 'notice', outcome, message, advice: 'Say so in the release notes.' }
  }
  return {
    severity: 'breaking',
    outcome,
    message: `${rise} Users of an older one may no longer be able to install or upgrade.`,
    advice,
  }
}

function peerShift(old: Requirement, current: Requirement): FloorChange | undefined {
  const major = droppedMajor(old.text, current.text)
  if (major === undefined) return earlyPeerShift(old, current)
  return {
    severity: 'breaking',
    outcome: `without ${major}, from ${current.floor?.[0]}`,
    message: `The peer dependency ${code(current.subject)} goes from ${code(old.text)} to ${code(current.text)}, which drops major ${major}. Projects on that major get a conflict when they install this.`,
    advice: `Keep that major in the range if it still works, or release this as a new major and ${ANNOUNCE}.`,
  }
}

/** Below 1.0, each minor is a major of its own. */
function earlyPeerShift({ text, floor: from }: Requirement, current: Requirement): FloorChange | undefined {
  const to = current.floor
  if (from?.[0] !== 0 || !to || compareFloors(to, from) <= 0) return undefined
  return {
    severity: 'breaking',
    outcome: `from ${to.join('.')}`,
    message: `The peer dependency ${code(current.subject)} goes from ${code(text)} to ${code(current.text)}, which drops ${version(from)}. Projects on that version get a conflict when they install this.`,
    advice: `Keep it in the range if it still works, or release this as a new major and ${ANNOUNCE}.`,
  }
}

function unreadable({ field, subject, text }: Requirement): FloorChange | undefined {
  // Such as `workspace:^`, which the package manager fills in when it publishes.
  if (/^[a-z+]+:/.test(text)) return undefined
  return {
    severity: 'notice',
    outcome: 'unreadable',
    message: `What ${code(field)} asks of ${code(subject)} is no longer a range that can be read. Users may be turned away, and a rise would go unseen.`,
    advice: 'Correct it, unless the build fills it in.',
  }
}

function version(floor: Floor): string {
  return code(floor.join('.'))
}
