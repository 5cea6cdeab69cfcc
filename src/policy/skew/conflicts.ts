import { code, count } from '../../core/text.js'
import { API_SERVER } from '../data/skew-windows.js'
import { type Instance, instanceText, releaseText } from './instance.js'
import type { Window } from './window.js'

/** Two instances that the policy does not allow together. */
export interface Conflict {
  readonly instance: Instance
  readonly other: Instance
  /** The policy's rows for these two components in this cluster. */
  readonly rows: readonly Window[]
}

export function conflictsIn(mix: readonly Instance[], windows: readonly Window[]): Conflict[] {
  const named = (wanted: string): Instance[] => mix.filter(({ name }) => name === wanted)
  const servers = named(API_SERVER).map(({ minor }) => minor)
  const cluster = servers.length > 0 ? Math.max(...servers) : Infinity
  const inForce = windows.filter(({ sinceCluster = 0 }) => cluster >= sinceCluster)

  return mix.flatMap((instance) => {
    const own = inForce.filter(({ name }) => name === instance.name)
    return mix.flatMap((other) => {
      const rows = own.filter(({ against }) => against === other.name)
      // Instances of one component are compared once, the older against the newer.
      const isMirrored =
        instance.name === other.name && (instance.major - other.major || instance.minor - other.minor) > 0
      if (isMirrored || fits(instance, other, rows)) return []

      const mayBeApart =
        rows.some(({ isPerNode }) => isPerNode) &&
        named(other.name).some((partner) => fits(instance, partner, rows)) &&
        named(instance.name).some((partner) => fits(partner, other, rows))
      return mayBeApart ? [] : [{ instance, other, rows }]
    })
  })
}

function fits({ major, minor }: Instance, other: Instance, rows: readonly Window[]): boolean {
  const row = rows.findLast(({ sinceOwn = 0 }) => minor >= sinceOwn)
  if (!row) return true
  return major === other.major && minor >= other.minor - (row.older ?? 0) && minor <= other.minor + (row.newer ?? 0)
}

/** What is wrong, and which versions would do. */
export function explain({ instance, other, rows }: Conflict): string {
  const { name } = instance
  const gap = instance.minor - other.minor
  const distance =
    instance.major === other.major
      ? `${count(Math.abs(gap), 'minor')} ${gap < 0 ? 'older' : 'newer'} than`
      : 'of another major version than'

  const edge = (step: number): string => {
    let minor = other.minor
    while (minor + step >= 0 && fits({ ...other, name, minor: minor + step }, other, rows)) minor += step
    return releaseText({ ...other, minor })
  }
  const [oldest, newest] = [edge(-1), name === other.name ? releaseText(other) : edge(1)]
  const range = oldest === newest ? `only ${code(name)} ${oldest}` : `${code(name)} ${oldest} to ${newest}`
  return `${instanceText(instance)} is ${distance} ${instanceText(other)}, which supports ${range}.`
}
