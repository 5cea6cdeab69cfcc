import { sameLogin } from '../../core/actor.js'
import type { BulkRepository } from '../../core/backlog.js'
import type { DraftFields, HostedRelease } from '../../core/drafts.js'
import { OutdatedError, UsageError } from '../../core/errors.js'
import { releasesHash } from '../../core/last-release.js'
import { parseTag } from '../../core/tags.js'
import { type DraftText, draftBody, parseDraft } from './draft-text.js'

/** There is one draft for each. `package` is empty for the whole repository. */
export interface DraftKey {
  readonly branch: string
  readonly package: string
}

export interface WantedDraft extends DraftKey {
  readonly commit: string
  readonly notes: string
  /** Undefined when there is nothing to release: a draft that is there is corrected, but none is made. */
  readonly tag: string | undefined
  /** Whether a person asked for that tag, so that later updates may keep it. */
  readonly isAsked?: boolean
  /** Whether to keep a tag that a person has given the draft. Without it, none is kept. */
  readonly mayKeep?: (tag: string) => boolean
  /** The repository's tags, as the version was chosen. */
  readonly tags: readonly string[]
  /** A hash of what the notes rest on, besides the commit. */
  readonly inputs?: string
}

export type MarkedDraft = HostedRelease & DraftKey & { readonly text: DraftText }

export interface SavedDraft {
  readonly outcome: 'created' | 'updated' | 'unchanged'
  readonly tag: string
  readonly url: string
  /** Whether the notes were too long for GitHub. */
  readonly isCut: boolean
}

/**
 * Those that Plimsoll made, under any login, oldest first. A marker that was pasted into a draft names another author.
 * One whose tag has been pushed only waits for Publish, so it is finished, unless another took its place.
 */
export function markedDrafts(releases: readonly HostedRelease[], tags: readonly string[], self: string): MarkedDraft[] {
  const isFinished = ({ tag }: HostedRelease): boolean =>
    tags.includes(tag) && !releases.some((other) => !other.isDraft && other.tag === tag)
  const drafts = releases.flatMap((release) => {
    const text = release.isDraft && !isFinished(release) ? parseDraft(release.body) : undefined
    if (!text || ![self, text.fields.by ?? ''].some((login) => sameLogin(login, release.author))) return []
    return [{ ...release, text, branch: text.fields.branch ?? '', package: text.fields.package ?? '' }]
  })
  return drafts.sort((a, b) => a.id - b.id)
}

export const isFor = (key: DraftKey) => (draft: DraftKey) =>
  draft.branch === key.branch && draft.package === key.package

/** Rejects with an `OutdatedError` if a person was quicker, and with a `UsageError` if only a person can help. */
export async function saveDraft(
  wanted: WantedDraft,
  repository: BulkRepository,
  self: string,
): Promise<SavedDraft | undefined> {
  const { drafts, reader } = repository
  const ownAmong = (releases: readonly HostedRelease[]): MarkedDraft | undefined =>
    markedDrafts(releases, wanted.tags, self).find(isFor(wanted))

  await repository.reserveWrites(1)
  const found = await drafts.list()
  // After the listing: a draft that it misses because it was published has left a tag.
  if (releasesHash(await reader.ranges.tags()) !== releasesHash(wanted.tags)) {
    throw new OutdatedError('a release was tagged in the meantime')
  }
  const own = ownAmong(found)
  if (own) return update(own.id, wanted, repository)
  if (wanted.tag === undefined) return undefined
  // Beside one that a person has rewritten, a second is there to be published by mistake.
  const rewritten = found.find(
    ({ isDraft, tag, author, body }) => isDraft && tag === wanted.tag && sameLogin(author, self) && !parseDraft(body),
  )
  if (rewritten) {
    throw new UsageError(`the draft of ${wanted.tag} has no marked part to update: publish or delete ${rewritten.url}`)
  }

  const { isCut, ...fields } = fieldsFor(wanted, wanted.tag, self)
  const created = await drafts.create(fields)
  // GitHub has no lock, so runs that race each make one. All agree to keep the oldest.
  const oldest = ownAmong(await drafts.list(1))
  if (!oldest || oldest.id >= created.id) return { outcome: 'created', tag: created.tag, url: created.url, isCut }
  await repository.reserveWrites(2)
  if ((await drafts.get(created.id))?.isDraft) await drafts.delete(created.id)
  return update(oldest.id, wanted, repository)
}

async function update(id: number, wanted: WantedDraft, { drafts, reader }: BulkRepository): Promise<SavedDraft> {
  const head = await reader.ranges.resolve(`refs/heads/${wanted.branch}`)
  // The last read before the write, so that it rests on the person's latest words.
  const draft = await drafts.get(id)
  const text = draft?.isDraft ? parseDraft(draft.body) : undefined
  if (!draft || !text) throw new OutdatedError('the draft was published, deleted or taken over in the meantime')
  if (text.after === undefined) {
    throw new UsageError(`the draft ${draft.url} has lost its closing line: put back <!-- plimsoll:v1 release-end -->`)
  }

  const isChosen = draft.tag !== text.fields.tag && wanted.mayKeep?.(draft.tag) === true
  const { isCut, ...fields } = fieldsFor(wanted, isChosen ? draft.tag : (wanted.tag ?? draft.tag), draft.author, {
    draft,
    text,
  })
  const isOvertaken = wanted.inputs !== undefined && draft.target === head && wanted.commit !== head
  if (isOvertaken || isSame(fields, draft)) return { outcome: 'unchanged', tag: draft.tag, url: draft.url, isCut }

  const updated = await drafts.update(id, fields)
  if (updated.isDraft) return { outcome: 'updated', tag: updated.tag, url: updated.url, isCut }
  // GitHub has no conditional update, so a publish can fall between that read and the write.
  await drafts.update(id, draft)
  const stray = updated.tag === draft.tag ? '' : `, and that no tag ${updated.tag} was made`
  throw new UsageError(
    `${draft.tag} was published during an update, which has been undone: check ${updated.url}${stray}`,
  )
}

function fieldsFor(
  wanted: WantedDraft,
  tag: string,
  by: string,
  old?: { readonly draft: HostedRelease; readonly text: DraftText },
): DraftFields & { readonly isCut: boolean } {
  const { branch, commit, notes, inputs = '' } = wanted
  // The marker holds Plimsoll's own proposal. Any other tag on the draft is a person's choice.
  const proposed = wanted.isAsked ? '' : (wanted.tag ?? old?.text.fields.tag ?? tag)
  const fields = { branch, package: wanted.package, tag: proposed, inputs, by }
  const isNamed = old && ![old.draft.tag, old.text.fields.tag, ''].includes(old.draft.name)
  return {
    tag,
    target: commit,
    name: isNamed ? old.draft.name : tag,
    isPrerelease: old?.draft.tag === tag ? old.draft.isPrerelease : parseTag(tag)?.prerelease !== undefined,
    ...draftBody({ before: '', after: '', ...old?.text, fields }, notes),
  }
}

/** GitHub's editor saves with CRLF. */
function isSame(a: DraftFields, b: DraftFields): boolean {
  const plain = ({ body }: DraftFields): string => body.replaceAll('\r\n', '\n').trim()
  return a.tag === b.tag && a.target === b.target && a.name === b.name && plain(a) === plain(b)
}
