import { UsageError } from '../../core/errors.js'
import { anyOf, code } from '../../core/text.js'
import { API_SERVER, KUBERNETES_COMPONENTS, KUBERNETES_WINDOWS } from '../data/skew-windows.js'
import { conflictsIn, explain } from './conflicts.js'
import { type ComponentVersion, distinct, type Instance, instanceOf } from './instance.js'
import { type UpgradeStep, upgradeSteps, upgradeTarget } from './upgrade.js'
import type { SkewWindow } from './window.js'

export interface SkewOptions {
  /** The project's own components, beside those of Kubernetes. */
  readonly components?: readonly SkewWindow[]
  /** Also finds a safe order of steps to this version. */
  readonly upgradeTo?: string
}

/** Each `message` is one line, with names in Markdown code spans, and is safe to show as it is. */
export interface SkewVerdict {
  readonly supported: boolean
  readonly violations: { readonly component: string; readonly message: string }[]
  /** Only with `upgradeTo`. Empty for a mix that is unsupported, or there already. */
  readonly steps?: UpgradeStep[]
}

const MAX_VERSIONS = 50

/** Says whether these versions are supported together. Throws an error named `UsageError` if there can be no answer. */
export function checkSkew(versions: readonly ComponentVersion[], options: SkewOptions = {}): SkewVerdict {
  const own = (options.components ?? []).map(({ name, against, older, newer }) => ({
    name: name.toLowerCase(),
    against: against.toLowerCase(),
    older,
    newer,
  }))
  const windows = [...KUBERNETES_WINDOWS, ...own]
  const names = [...new Set([...KUBERNETES_COMPONENTS, ...own.flatMap(({ name, against }) => [against, name])])]

  const given = versions.map((version) => instanceOf(version, names))
  const mix = distinct(given)
  if (mix.length === 0) throw new UsageError('Name some versions, such as `kube-apiserver=1.30 kubelet=1.27`.')
  if (mix.length > MAX_VERSIONS) {
    throw new UsageError(`That is ${mix.length} different versions, over the limit of ${MAX_VERSIONS}.`)
  }
  const target = options.upgradeTo === undefined ? undefined : upgradeTarget(options.upgradeTo, mix, windows)
  // The way up for one component is an answer, even with nothing to compare.
  if (!target || mix.length > 1) for (const instance of mix) requireCounterpart(instance, given, windows)

  const violations = conflictsIn(mix, windows).map((conflict) => ({
    component: conflict.instance.name,
    message: explain(conflict),
  }))
  const supported = violations.length === 0
  if (!target) return { supported, violations }
  return { supported, violations, steps: supported ? upgradeSteps(mix, target, windows, names) : [] }
}

/** "Supported" must never mean that a version was not looked at. */
function requireCounterpart({ name }: Instance, given: readonly Instance[], windows: readonly SkewWindow[]): void {
  const against = windows.filter((window) => window.name === name).map((window) => window.against)
  const measured = windows.filter((window) => window.against === name).map((window) => window.name)
  const counterparts = new Set([...against, ...measured])
  const itself = given.findIndex((instance) => instance.name === name)
  if (given.some((other, index) => index !== itself && counterparts.has(other.name))) return

  const wanted = name !== API_SERVER && counterparts.has(API_SERVER) ? [API_SERVER] : [...counterparts].slice(0, 10)
  const choices = wanted.map((other) => (other === name ? `another ${code(other)}` : code(other)))
  throw new UsageError(`There is nothing to compare ${code(name)} with. Add the version of ${anyOf(choices)}.`)
}
