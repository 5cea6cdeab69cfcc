import { globMatcher } from '../../../core/glob.js'
import { code, count } from '../../../core/text.js'
import { Budget } from '../../formats/schema/budget.js'
import { child, type Located, type Place, textOf } from '../../formats/schema/located.js'
import { type Api, isKnown, type Operation, readApi } from '../../formats/schema/openapi.js'
import type { Change, RuleFinding } from '../../rule.js'
import { codeList } from '../../wording.js'
import { unlessMalformed } from '../copies.js'
import type { Kind } from './differences.js'
import { findingsOf, type ScopedDifference } from './findings.js'
import { changedDocuments, type Document, type Loaded, untouchedDocuments } from './openapi-documents.js'
import { newComparisons, operationChanges } from './operation-changes.js'
import { UnreadFiles, withinBudget } from './schema-files.js'

export const title = 'An OpenAPI description changed'
export const page = 'schemas'

interface ApiVersions {
  readonly path: string
  readonly base: Api | undefined
  readonly head: Api | undefined
}

/** Operations that go, requests that accept less, and responses that promise less. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const { documents, unread } = await changedDocuments(change)
  const revisions = documents.flatMap(({ path, base, head }): ApiVersions[] => {
    const budget = new Budget()
    const read = (side: Loaded | undefined): Api | undefined => side && apiOf(side, budget)
    return withinBudget(change, path, () => [{ path, base: read(base), head: read(head) }]) ?? []
  })
  const unreadFiles = new UnreadFiles(unread)
  const operations = new OperationIndex(revisions, unreadFiles)
  await findCopies(change, revisions, operations)
  const compared = revisions.flatMap((revision) => {
    return withinBudget(change, revision.path, () => compare(revision, operations)) ?? []
  })
  await unreadFiles.listNeeded(change)
  const isIgnored = globMatcher(change.settings.ignore ?? [])
  const added = revisions.flatMap((revision) => additions(revision, operations))
  return [...compared, ...added, ...danglingReferences(documents)].filter(({ path }) => !isIgnored(path))
}

function apiOf({ root, references }: Loaded, budget: Budget): Api {
  return readApi(root, { budget, follow: (reference) => references.follow(reference) })
}

/** Looks among the untouched files for the operations of each deleted document. */
async function findCopies(
  change: Change,
  revisions: readonly ApiVersions[],
  operations: OperationIndex,
): Promise<void> {
  const isOrphaned = ({ base, head }: ApiVersions): boolean =>
    !head && [...(base?.operations.values() ?? [])].some((operation) => !operations.survives(operation))
  const deleted = revisions.filter(isOrphaned)
  if (deleted.length === 0) return
  const [paths, titles] = [deleted.map(({ path }) => path), new Set(deleted.map(({ base }) => base?.title ?? ''))]
  for await (const document of untouchedDocuments(change, paths, titles)) {
    const api = unlessMalformed(() => apiOf(document, new Budget()))
    if (api) operations.addSurvivors(api)
    if (!deleted.some(isOrphaned)) return
  }
}

/** References that the change leaves leading nowhere. One that never led anywhere is not its doing. */
function danglingReferences(documents: readonly Document[]): RuleFinding[] {
  const inherited = new Set(documents.flatMap(({ base }) => base?.dangling.map(textOf) ?? []))
  return documents.flatMap(({ base, head }) => {
    const title = textOf(child(child(head?.root, 'info'), 'title')) ?? ''
    const fresh = head?.dangling.filter((reference) => !inherited.has(textOf(reference))) ?? []
    const hadTarget = (reference: Located): boolean => base?.references.follow(reference) !== undefined
    const differences = fresh.map((reference) =>
      outline(hadTarget(reference) ? 'target-removed' : 'unresolved', textOf(reference) ?? '', reference),
    )
    return report({ title }, differences)
  })
}

/** Follows operations across the change: a document may be split, joined, or rewritten in another format. */
class OperationIndex {
  readonly matched = new Set<Operation>()
  readonly #arrivals = new Map<string, Operation>()
  readonly #survivors = new Set<string>()

  constructor(
    revisions: readonly ApiVersions[],
    private readonly unreadFiles: UnreadFiles,
  ) {
    for (const { base, head } of revisions) {
      if (head) this.addSurvivors(head)
      for (const [slot, operation] of head?.operations ?? []) {
        if (base?.operations.has(slot)) continue
        this.#arrivals.set(`full ${operation.fullRoute}`, operation).set(`own ${operation.route}`, operation)
      }
    }
  }

  addSurvivors({ title, operations }: Api): void {
    for (const { route } of operations.values()) this.#survivors.add(`${title} ${route}`)
  }

  /** Whether an operation of a deleted document has moved, or has a copy. */
  survives({ api, route, fullRoute }: Operation): boolean {
    const hasMoved = this.#arrivals.has(`full ${fullRoute}`) || this.#arrivals.has(`own ${route}`)
    return hasMoved || this.#survivors.has(`${api.title} ${route}`)
  }

  /** Its counterpart at the head; `elsewhere` if it has none but cannot be called gone. */
  find(slot: string, operation: Operation, head: Api | undefined): Operation | 'elsewhere' | undefined {
    const { name, route, fullRoute } = operation
    const match =
      head?.operations.get(name) ??
      head?.operations.get(slot) ??
      this.#arrivals.get(`full ${fullRoute}`) ??
      this.#arrivals.get(`own ${route}`)
    if (match) {
      this.matched.add(match)
      return match
    }
    // Deleting one copy of a document leaves the API as it was.
    if (head ? !isKnown(head, operation) : this.survives(operation)) return 'elsewhere'
    return this.unreadFiles.mayHold(pathOf(name)) ? 'elsewhere' : undefined
  }
}

function compare({ path, base, head }: ApiVersions, operations: OperationIndex): RuleFinding[] {
  if (!base) return []
  const comparisons = newComparisons()
  const gone: Operation[] = []
  const changes = [...base.operations].flatMap(([slot, operation]) => {
    const match = operations.find(slot, operation, head)
    if (!match) gone.push(operation)
    return typeof match === 'object' ? operationChanges(operation, match, comparisons) : []
  })
  if (!head) return [...report(base, changes), ...removal(base, path, gone)]

  const pathItems = new Map(Array.from(head.operations.values(), ({ name, pathItem }) => [pathOf(name), pathItem]))
  const removals = gone.map(({ name, isWebhook }) => {
    const place = pathItems.get(pathOf(name)) ?? child(head.root, isWebhook ? 'webhooks' : 'paths') ?? head.root
    return outline('withdrawn', name, place)
  })
  return report(base, [...changes, ...removals])
}

function additions({ base, head }: ApiVersions, { matched }: OperationIndex): RuleFinding[] {
  if (!head) return []
  const added = [...head.operations]
    .filter(([slot, operation]) => !matched.has(operation) && !base?.operations.has(slot))
    .filter(([, operation]) => !base || isKnown(base, operation))
  const differences = added.map(([, { name, entry }]) => outline('added', name, entry))
  return report(base ?? head, differences)
}

function pathOf(operationName: string): string {
  return operationName.slice(operationName.indexOf(' ') + 1)
}

function outline(kind: Kind, name: string, { path, line }: Place): ScopedDifference {
  return { kind, name, place: { path, line }, role: 'request', scope: '', where: '' }
}

function subjectOf({ title }: Pick<Api, 'title'>): string {
  return title ? `The API ${code(title, 60)}` : 'The API'
}

function report(api: Pick<Api, 'title'>, differences: readonly ScopedDifference[]): RuleFinding[] {
  return findingsOf(differences, { owner: api.title, subject: subjectOf(api), explain })
}

/** A deleted document is one decision, however many operations it had. */
function removal(api: Api, path: string, gone: readonly Operation[]): RuleFinding[] {
  if (gone.length === 0) return []
  const names = gone.map(({ name }) => name).sort()
  return [
    {
      key: [api.title, 'gone', ...names],
      severity: 'breaking',
      path,
      line: 1,
      message: `${subjectOf(api)} loses its document, and with it ${count(names.length, 'operation')}: ${codeList(names, 5)}. Clients that depend on them stop working.`,
      advice: 'Keep the operations, marked `deprecated`, until clients have moved.',
    },
  ]
}

function explain({ kind, role, scope }: ScopedDifference, isBreaking: boolean): readonly [string, string] {
  if (kind === 'withdrawn') {
    return ['Clients that depend on it stop working.', 'Keep it, as deprecated, until clients have moved.']
  }
  if (kind === 'target-removed') {
    return ['Tools that generate clients or validate requests from it fail.', 'Restore it, or mend the reference.']
  }
  if (kind === 'unresolved') {
    return ['What it stands for is not compared.', 'Mend the reference, or check by hand what it points at.']
  }
  // Only in a webhook do the two differ.
  if (isBreaking && role !== scope) {
    return [
      'Receivers of the webhook that work today may fail.',
      'Keep sending and accepting what was valid, or make this change in a new version of the API.',
    ]
  }
  if (isBreaking && role === 'request') {
    return [
      'Requests that succeed today may be rejected.',
      'Keep accepting what was valid, or make this change in a new version of the API.',
    ]
  }
  if (isBreaking) {
    return [
      'Clients that rely on the old response may fail to read the new one.',
      'Keep the response as it was and add to it, or make this change in a new version of the API.',
    ]
  }
  if (kind === 'added') {
    return ['Clients that come to use the addition fail against an older server.', 'Say which release first has it.']
  }
  return [
    'Clients and servers of different versions may disagree about it.',
    'Check that a client of the previous release still works, and say what changed in the release notes.',
  ]
}
