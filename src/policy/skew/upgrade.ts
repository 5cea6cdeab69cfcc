import { UsageError } from '../../core/errors.js'
import { allOf, code } from '../../core/text.js'
import { API_SERVER, KUBERNETES_COMPONENTS } from '../data/skew-windows.js'
import { conflictsIn } from './conflicts.js'
import { type Instance, instanceText, type Release, releaseOf, releaseText } from './instance.js'
import type { Window } from './window.js'

/** Takes every instance of these components that is at `from` to `to`, the next minor. */
export interface UpgradeStep {
  /** Several only where none may go before the others. */
  readonly components: string[]
  readonly from: string
  readonly to: string
  readonly message: string
}

const MAX_MINORS = 30

/** Throws unless one version can be the goal of the whole mix. */
export function upgradeTarget(version: string, mix: readonly Instance[], windows: readonly Window[]): Release {
  const target = releaseOf(version)
  if (!target) throw new UsageError(`${code(String(version), 60)} is not a version to upgrade to, such as 1.30.`)

  const names = mix.map(({ name }) => name)
  if (names.some((name) => KUBERNETES_COMPONENTS.includes(name)) && !names.includes(API_SERVER)) {
    throw new UsageError(`An upgrade is ordered around ${code(API_SERVER)}, so give its version too.`)
  }
  const related = relatives(names.slice(0, 1), windows)
  for (const instance of mix) {
    const refuse = (reason: string): never => {
      throw new UsageError(`${instanceText(instance)} cannot be upgraded to ${releaseText(target)}: ${reason}.`)
    }
    if (!related.has(instance.name))
      refuse(`it is numbered apart from ${code(names[0] ?? '')}, so ask about each alone`)
    if (instance.major !== target.major) refuse('that is another major version')
    if (target.minor - instance.minor > MAX_MINORS) refuse(`that is over the limit of ${MAX_MINORS} minors`)
    // A tool that nothing is measured against, such as kubectl, may stay ahead.
    if (instance.minor > target.minor && windows.some(({ against }) => against === instance.name)) refuse('it is newer')
  }
  return target
}

function relatives(names: readonly string[], windows: readonly Window[]): Set<string> {
  const found = new Set(names)
  for (const member of found) {
    for (const { name, against } of windows) if (name === member || against === member) found.add(name).add(against)
  }
  return found
}

/** From a supported mix, with the oldest catching up first. `order` decides where the policy leaves a choice. */
export function upgradeSteps(
  start: readonly Instance[],
  target: Release,
  windows: readonly Window[],
  order: readonly string[],
): UpgradeStep[] {
  const steps: UpgradeStep[] = []
  let mix = start
  for (;;) {
    const minor = Math.min(...mix.map((instance) => instance.minor))
    const waiting = order.filter((name) => mix.some((instance) => instance.name === name && instance.minor === minor))
    const [first] = waiting
    if (first === undefined || minor >= target.minor) return steps

    const moving = nextToMove(first, (name) => withBlockers(name, mix, minor, windows))
    const components = waiting.filter((name) => moving.has(name))
    const [from, to] = [releaseText({ ...target, minor }), releaseText({ ...target, minor: minor + 1 })]
    steps.push({ components, from, to, message: instruction(components, from, to) })
    mix = raised(mix, moving, minor)
  }
}

function raised(mix: readonly Instance[], names: ReadonlySet<string>, minor: number): Instance[] {
  return mix.map((one) => (names.has(one.name) && one.minor === minor ? { ...one, minor: minor + 1 } : one))
}

/** The component, and all that it may not leave behind at `minor`. */
function withBlockers(name: string, mix: readonly Instance[], minor: number, windows: readonly Window[]): Set<string> {
  const group = new Set([name])
  for (let size = 0; size < group.size; ) {
    size = group.size
    for (const { instance, other } of conflictsIn(raised(mix, group, minor), windows)) {
      group.add(instance.name).add(other.name)
    }
  }
  return group
}

/** A blocker that needs less company goes first, which leaves only those that block each other. */
function nextToMove(name: string, groupOf: (name: string) => Set<string>): Set<string> {
  const group = groupOf(name)
  const freer = [...group].find((member) => member !== name && groupOf(member).size < group.size)
  return freer === undefined ? group : nextToMove(freer, groupOf)
}

function instruction(components: readonly string[], from: string, to: string): string {
  const what = `${allOf(components.map((name) => code(name)))}${components.length > 1 ? ' together' : ''}`
  return `Upgrade ${what} from ${from} to ${to}${components.includes('kubelet') ? ', draining each node first' : ''}.`
}
