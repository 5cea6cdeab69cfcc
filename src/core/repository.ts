import type { Role } from './actor.js'
import type { CheckRun, PastCheck } from './check.js'
import type { CherryPickEffect, CherryPickReader, PickOutcome } from './cherry-pick.js'
import type {
  Comment,
  Item,
  LabelEvent,
  Milestone,
  MilestoneDetails,
  Pull,
  Repo,
  TimelineEvent,
  Writing,
} from './item.js'
import type { LabelDefinition } from './labels.js'
import type { MergeEffect, MergeOutcome, MergeReader } from './merge.js'
import type { MilestoneItems } from './milestone-items.js'
import type { OpenItem } from './open-item.js'
import type { Roster, RosterEvent } from './people.js'
import type { CloseReason } from './plan.js'
import type { PublishedReader } from './published.js'
import type { Contributors, PullState } from './pull-state.js'
import type { HostedRanges, LoggedCommit } from './range.js'
import type { ChangedFile, ChangeSource, FileContent } from './source.js'

export interface ConfigText {
  /** For messages: the path, after the repository's name when the file is another repository's. */
  readonly name: string
  readonly bytes: number
  /** Undefined when GitHub does not take the file for text. */
  readonly text: string | undefined
}

/** What `_extends` names. Without a path, it is the repository's own config. */
export interface ParentName {
  readonly repo: Repo
  readonly path?: string
}

export interface ConfigChain {
  /** A config, then its parent, and so on. */
  readonly files: readonly ConfigText[]
  /** Why the last file's `_extends` cannot be followed, in words that follow the key's name. */
  readonly broken?: string
}

export interface ConfigFile extends ConfigChain {
  /** That of the first file. */
  readonly name: string
  /** It changes when any of the files does, or who can see one. */
  readonly version: string
  /** The parents that GitHub was asked for, found or not. */
  readonly parents: readonly ParentName[]
  /** The name of the owner's shared config, where there is one that this config leaves out. */
  readonly hides?: string
  /** Whether it is the owner's shared config, and some who can see this repository cannot see that one. */
  readonly isConfidential: boolean
}

export interface PullChanges extends ChangeSource {
  readonly files: readonly (ChangedFile & { readonly changedLines: number; readonly blob: string | undefined })[]
  readonly mergeBase: string
  /** Up to 250, and none unless one of them may announce a breaking change. */
  readonly commits: readonly LoggedCommit[]
  /** Of the diff without its line numbers or file modes. */
  readonly digest: string
}

export interface FileAt {
  readonly commit: string
  readonly path: string
}

export interface TreeEntry {
  readonly mode: number
  readonly oid: string
}

/** Says whether a cached list holds what the caller is after. If not, it is fetched afresh, once a run. */
export type Suffices<Entry> = (cached: readonly Entry[]) => boolean

/** All that a feature may ask of GitHub. A refusal or an outage rejects with a `GitHubError`. */
export interface Reader {
  readonly cherryPicks: CherryPickReader
  readonly merges: MergeReader
  readonly ranges: HostedRanges
  readonly published: PublishedReader
  readonly milestoneItems: MilestoneItems
  /** The default branch's, or else that of the owner's `.github` repository. */
  configFile(): Promise<ConfigFile | undefined>
  /** Follows `_extends` from a config that a pull request proposes, and which comes with those other files. */
  configChain(path: string, text: string, others: ReadonlyMap<string, FileContent>): Promise<ConfigChain>
  roleOf(login: string): Promise<Role>
  /** Whether they have been granted access, in any way. Anyone's role in a public repository is at least `read`. */
  isCollaborator(login: string): Promise<boolean>
  isMember(login: string): Promise<boolean>
  isInTeam(slug: string, login: string): Promise<boolean>
  /** Of `ORG/SLUG`, with those of its child teams. Undefined if the repository's owner shows no such team. */
  teamMembers(team: string): Promise<readonly string[] | undefined>
  /** The account to which GitHub credits that address's commits here. */
  loginOf(email: string): Promise<string | undefined>
  /** How many open pull requests wait for each person's review, by login in lower case. */
  openReviewRequests(): Promise<Map<string, number>>
  labels(suffices: Suffices<string>): Promise<readonly string[]>
  openMilestones(suffices: Suffices<Milestone>): Promise<readonly Milestone[]>
  /** Open and closed, read afresh. */
  milestones(): Promise<MilestoneDetails[]>
  item(number: number): Promise<Item>
  /** The id that a duplicate is linked by, which only an issue has. Undefined when the item is not in this repository. */
  originalOf(number: number): Promise<{ readonly issueId?: number } | undefined>
  pull(number: number): Promise<Pull>
  /** With its whole history. Undefined when it is closed or gone. */
  openItem(number: number): Promise<OpenItem | undefined>
  /** What the head changes since its merge base with the base. Without a pull request, only 300 files can be listed. */
  changes(range: Pick<Pull, 'baseSha' | 'headSha'>, pull: Pull | undefined): Promise<PullChanges>
  /** Small files at one commit, in the order asked. A symbolic link is followed. */
  filesAt(commit: string, paths: readonly string[]): Promise<FileContent[]>
  /** In the order asked, as are `treeEntries`. */
  files(files: readonly FileAt[]): Promise<FileContent[]>
  treeEntries(files: readonly FileAt[]): Promise<(TreeEntry | undefined)[]>
  /** Oldest first; with a name, only the runs of that check. */
  pastChecks(sha: string, name?: string): Promise<PastCheck[]>
  /** It also notices a config that has changed unannounced, so that `configFile` is current afterwards. */
  pullState(number: number): Promise<PullState>
  /** Those of the pull requests that are open and have that head. */
  openWithHead(numbers: readonly number[], headSha: string): Promise<number[]>
  contributors(number: number): Promise<Contributors>
  /** The ids of the comments that came with reviews which have been dismissed. */
  dismissedReviewComments(number: number): Promise<number[]>
  /** The commits of its step in a merge queue, once GitHub has made them. */
  queuedRange(number: number): Promise<Pick<Pull, 'baseSha' | 'headSha'> | undefined>
  comments(number: number): Promise<Comment[]>
  /** A pull request's reviews and review comments. */
  reviewPosts(number: number): Promise<Writing[]>
  /** Oldest first. */
  timelineSince(number: number, since: number): Promise<TimelineEvent[]>
  /** Oldest first. */
  labelEvents(number: number): Promise<LabelEvent[]>
  rosterEvents(number: number): Promise<RosterEvent[]>
}

/** Only the executor holds one. Calls that return an item or its labels return them as GitHub now has them. */
export interface Writer {
  createLabel(label: LabelDefinition): Promise<void>
  addLabels(number: number, labels: readonly string[]): Promise<readonly string[]>
  /** Undefined when the item did not have the label. */
  removeLabel(number: number, label: string): Promise<readonly string[] | undefined>
  setMilestone(number: number, milestone: Milestone | null): Promise<Item>
  setTitle(number: number, title: string): Promise<Item>
  setBody(number: number, body: string): Promise<void>
  /** Resolves with its number. After a failure, it tries again only if `findLanded` finds none. */
  openIssue(title: string, body: string, findLanded: () => Promise<number | undefined>): Promise<number>
  /** Resolves with the logins that are then on the roster. */
  changePeople(
    number: number,
    roster: Roster,
    change: 'add' | 'remove',
    names: readonly string[],
  ): Promise<readonly string[]>
  close(item: ItemRef, reason: CloseReason, originalId?: number): Promise<Item>
  reopen(item: ItemRef): Promise<Item>
  comment(number: number, body: string): Promise<void>
  editComment(id: number, body: string): Promise<void>
  cherryPick(pick: CherryPickEffect): Promise<PickOutcome>
  /** Rejects with an `OutdatedError` where a fresh verdict may fare better. */
  merge(number: number, effect: MergeEffect): Promise<MergeOutcome>
  dequeue(number: number, id: string): Promise<void>
  publishCheck(run: CheckRun): Promise<void>
  /** The same verdict as a commit status. */
  publishStatus(name: string, run: CheckRun): Promise<void>
}

export type ItemRef = Pick<Item, 'number' | 'isPull'>

export interface Repository {
  readonly repo: Repo
  readonly reader: Reader
  readonly writer: Writer
}
