import { UsageError } from '../../core/errors.js'
import { nearest } from '../../core/nearest.js'
import { anyOf, code } from '../../core/text.js'
import { KUBERNETES_COMPONENTS } from '../data/skew-windows.js'

/** One member of a mix. A name may come several times, as for highly available API servers. */
export interface ComponentVersion {
  readonly name: string
  /** Such as `1.30` or `v1.30.2-eks-1552ad0`. Only the major and the minor matter. */
  readonly version: string
}

export interface Release {
  readonly major: number
  readonly minor: number
}

export interface Instance extends Release {
  readonly name: string
}

const VERSION = /^v?(\d{1,4})\.(\d{1,4})(?:\.(?:\d+|x))?(?:[-+][\w.+-]*)?$/i
const MAX_NAMES_SHOWN = 25

export function releaseOf(version: string): Release | undefined {
  // A number is refused, since 1.30 has become 1.3 by the time that it gets here.
  const match = typeof version === 'string' ? VERSION.exec(version.trim()) : null
  return match ? { major: Number(match[1]), minor: Number(match[2]) } : undefined
}

export function releaseText({ major, minor }: Release): string {
  return `${major}.${minor}`
}

export function instanceText(instance: Instance): string {
  return `${code(instance.name)} ${releaseText(instance)}`
}

export function instanceOf(given: ComponentVersion, names: readonly string[]): Instance {
  const name = given.name.toLowerCase()
  if (!names.includes(name)) throw new UsageError(`There is no component ${code(given.name, 60)}. ${hint(name, names)}`)

  const release = releaseOf(given.version)
  const isKubernetes = KUBERNETES_COMPONENTS.includes(name)
  if (release && (release.major === 1 || !isKubernetes)) return { name, ...release }
  const wanted = isKubernetes ? 'a Kubernetes version, such as 1.30 or v1.30.2' : 'a version, such as 2.4 or v2.4.1'
  throw new UsageError(`${code(`${name}=${given.version}`, 80)} needs ${wanted}.`)
}

function hint(typed: string, names: readonly string[]): string {
  const likely = nearest(typed.slice(0, 100), names) ?? nearest(`kube-${typed.slice(0, 100)}`, names)
  if (likely) return `Did you mean ${code(likely)}?`
  const more = names.length > MAX_NAMES_SHOWN ? [`one of ${names.length - MAX_NAMES_SHOWN} more`] : []
  return `Use ${anyOf([...names.slice(0, MAX_NAMES_SHOWN).map((name) => code(name)), ...more])}.`
}

export function distinct(mix: readonly Instance[]): Instance[] {
  return [...new Map(mix.map((instance) => [`${instance.name}=${releaseText(instance)}`, instance])).values()]
}
