import { type CheckSubject, CONCLUSIONS } from '../core/check.js'

const PULL = /^v1 pull (\d+)(?: (\w+))?(?: own=(\w+))?$/
const MERGE_GROUP = /^v1 merge-group (\d*) (\w+) (\S+)$/

/** A check run's `external_id`. It is stored on GitHub, so it has a version. */
export function externalIdOf(subject: CheckSubject): string {
  if (subject.kind === 'pull') {
    return [`v1 pull ${subject.pull}`, subject.inputsHash, subject.own && `own=${subject.own}`]
      .filter(Boolean)
      .join(' ')
  }
  return `v1 merge-group ${subject.pull ?? ''} ${subject.baseSha} ${subject.baseRef}`
}

/** Undefined for a check run that is not Plimsoll's. */
export function subjectOf(name: string, externalId: string | null): CheckSubject | undefined {
  if (!name.startsWith('plimsoll/') || !externalId) return undefined
  const [, number, inputsHash, own] = PULL.exec(externalId) ?? []
  if (number) return { kind: 'pull', pull: Number(number), inputsHash, own: CONCLUSIONS.find((name) => name === own) }
  const [, pull, baseSha, baseRef] = MERGE_GROUP.exec(externalId) ?? []
  return baseSha && baseRef
    ? { kind: 'merge-group', pull: pull ? Number(pull) : undefined, baseSha, baseRef }
    : undefined
}
