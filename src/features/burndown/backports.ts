import type { Config } from '../../config/schema.js'
import { type Actor, sameLogin } from '../../core/actor.js'
import type { BranchPull, Divergence, FixedItem, FixingPull } from '../../core/backports.js'
import type { PullPost } from '../../core/cherry-pick.js'
import { ifNotFound, ifRefused } from '../../core/errors.js'
import { uniqueByNumber } from '../../core/item.js'
import { markerOf } from '../../core/marker.js'
import type { LinkedItem } from '../../core/milestone-items.js'
import type { Reader } from '../../core/repository.js'
import { permissionFor } from '../../framework/commands/permission.js'
import { isAllowed } from '../../framework/permissions.js'
import { cherryPick } from '../cherry-pick/command.js'
import { targetOfLabel } from '../cherry-pick/label.js'
import { alreadyThere } from '../cherry-pick/messages.js'
import { isRevert, issuesFixedBy, originalsOf, revertedBy, squashedIn, withoutTags } from '../cherry-pick/originals.js'
import { PICK_COMMAND, targetsIn } from '../cherry-pick/requests.js'

/** The posts of this many pull requests are one request, which is cheaper than finding out which to leave unread. */
const FIXES_PER_READ = 100

/** A blocker's fix that has yet to reach a branch of the release. */
export interface PendingBackport {
  readonly blocker: Pick<FixedItem, 'number' | 'isPull'>
  readonly branch: string
  readonly state: 'open' | 'failed' | 'promised'
  readonly pull: LinkedItem | undefined
}

interface BackportContext {
  /** `OWNER/REPO`. */
  readonly repository: string
  readonly config: Config
  readonly reader: Reader
}

type Pending = Pick<PendingBackport, 'state' | 'pull'>
type BranchContext = BackportContext & { readonly branch: string }

/** A pull request into the branch, with what it says of itself. */
interface BackportCandidate extends BranchPull {
  readonly originals: readonly number[]
  readonly issues: readonly number[]
  readonly isReverted: boolean
}

export async function pendingBackports(
  blockers: readonly FixedItem[],
  branch: string,
  context: BackportContext,
): Promise<PendingBackport[]> {
  if (blockers.length === 0) return []
  const target = { ...context, branch }
  const { backports } = context.reader.milestoneItems
  const candidates = candidatesAmong(await backports.pullsInto(branch), context.repository)

  const pending: PendingBackport[] = []
  const undecided: { blocker: FixedItem; fix: FixingPull; tried: BackportCandidate[] }[] = []
  for (const blocker of blockers) {
    const direct = candidates.filter(({ issues, originals }) =>
      [...issues, ...(blocker.isPull ? [] : originals)].includes(blocker.number),
    )
    const fixes = blocker.fixes.filter(({ state, baseRef }) => state !== 'closed' && baseRef !== branch)
    const tries = fixes.map((fix) => ({
      fix,
      tried: [...direct, ...candidates.filter((pull) => isBackportOf(pull, fix))],
    }))
    const open = new Set([...direct, ...tries.flatMap(({ tried }) => tried)].filter(({ state }) => state === 'open'))
    for (const pull of open) pending.push({ blocker, branch, state: 'open', pull })
    for (const { fix, tried } of tries) {
      if (tried.every(({ state, isReverted }) => state === 'closed' || isReverted)) {
        undecided.push({ blocker, fix, tried })
      }
    }
  }

  const askable = await recentAmong(uniqueByNumber(undecided.map(({ fix }) => fix)), target)
  const posts = await backports.postsOn(askable.map(({ number }) => number))
  for (const { blocker, fix, tried } of undecided) {
    const found = await withoutPull(fix, tried, posts.get(fix.number) ?? [], target)
    if (found) pending.push({ blocker, branch, ...found })
  }
  return pending
}

function candidatesAmong(pulls: readonly BranchPull[], repository: string): BackportCandidate[] {
  // Newest first, since a revert can be reverted.
  const reverted = new Set<number>()
  for (const pull of pulls.toSorted((a, b) => b.number - a.number)) {
    if (pull.state !== 'merged' || reverted.has(pull.number)) continue
    for (const number of revertedBy(pull, repository)) reverted.add(number)
  }
  return pulls
    .filter((pull) => !isRevert(pull))
    .map((pull) => ({
      ...pull,
      originals: [...originalsOf(pull, repository), ...squashedIn(pull.title)],
      issues: issuesFixedBy(pull, repository),
      isReverted: reverted.has(pull.number),
    }))
}

/** One that names no original may still copy its title, after the branch's tag. */
function isBackportOf({ originals, title, createdAt }: BackportCandidate, fix: FixingPull): boolean {
  if (originals.length > 0) return originals.includes(fix.number)
  return createdAt >= fix.createdAt && title.startsWith('[') && withoutTags(title) === withoutTags(fix.title)
}

/** Nobody can have asked for a branch before it was cut. */
async function recentAmong(
  fixes: readonly FixingPull[],
  { branch, reader }: BranchContext,
): Promise<readonly FixingPull[]> {
  const latest = fixes.toSorted((a, b) => a.createdAt - b.createdAt).findLast(({ mergeSha }) => mergeSha)?.mergeSha
  if (fixes.length <= FIXES_PER_READ || latest === undefined) return fixes
  // GitHub answers 404 for two commits with no history in common.
  const cutAt = await reader.milestoneItems.backports.divergedAt(latest, branch).catch(ifNotFound(-Infinity))
  return fixes.filter(({ updatedAt }) => updatedAt >= cutAt)
}

/** How a fix stands that has no backport open or merged. */
async function withoutPull(
  fix: FixingPull,
  tried: readonly BackportCandidate[],
  posts: readonly PullPost[],
  target: BranchContext,
): Promise<Pending | undefined> {
  const { branch, config, reader } = target
  const reverted = tried.findLast(({ isReverted }) => isReverted)
  if (reverted) return { state: 'failed', pull: reverted }

  // A stranger must not be able to hold a release up with a comment, or with a pull request that was turned down.
  const pull = await findAsync(tried.toReversed(), async (each) => !each.isFromFork || mayPick(each.author, target))
  const requests = posts.filter((post) => targetsIn(post, { commands: [cherryPick], config }).includes(branch))
  // A label takes triage access, so it is no stranger's.
  const isLabelled = fix.labels.some((label) => targetOfLabel(label, config) === branch)
  if (!pull && !isLabelled && !(await findAsync(requests, ({ author }) => mayPick(author, target)))) return undefined
  if (fix.mergeSha === undefined) return { state: 'promised', pull: undefined }

  const answers = posts.filter((post) => saysAlreadyThere(post, branch))
  if (await findAsync(answers, async ({ author }) => author.isBot || mayPick(author, target, false))) return undefined
  const divergence = await reader.milestoneItems.backports.divergence(fix.mergeSha, branch).catch(ifNotFound(undefined))
  return divergence && hasLanded(fix, divergence) ? undefined : { state: 'failed', pull }
}

/** Only a pick can tell that a branch has the same change in other commits, and only its reply records that. */
function saysAlreadyThere({ body, author, lastWriter }: PullPost, branch: string): boolean {
  if (!markerOf(body) || !sameLogin(author.login, lastWriter.login)) return false
  return body
    .split(/\r?\n/)
    .some((line) => line.replace(/^(?:-|@[\w-]+|`[\w-]+\[bot\]`) /, '') === alreadyThere(branch))
}

/** Whether the branch was cut or merged after the fix, or someone pushed a pick of it. */
function hasLanded(fix: FixingPull, { mergeBase, messages }: Divergence): boolean {
  const isPick = (message: string): boolean => {
    const [subject = ''] = message.split('\n')
    if (isRevert({ title: subject, body: '' })) return false
    const sources = [...message.matchAll(/cherry picked from commit ([\da-f]{7,})/g)].map(([, sha = '']) => sha)
    return (
      squashedIn(subject).includes(fix.number) ||
      sources.some((sha) => fix.mergeSha?.startsWith(sha) || fix.headSha.startsWith(sha))
    )
  }
  return [fix.mergeSha, fix.headSha].includes(mergeBase) || messages.some(isPick)
}

/** A token that can only read is not told anyone's role, and then the answer that holds the release is the safe one. */
function mayPick(actor: Actor, { config, reader }: BackportContext, ifUnknown = true): Promise<boolean> {
  return isAllowed(actor, permissionFor(PICK_COMMAND, config).audience, { config, reader }).catch(ifRefused(ifUnknown))
}

async function findAsync<Entry>(
  entries: readonly Entry[],
  test: (entry: Entry) => Promise<boolean>,
): Promise<Entry | undefined> {
  for (const entry of entries) if (await test(entry)) return entry
  return undefined
}
