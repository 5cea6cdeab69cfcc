import { isListed } from '../../../core/actor.js'
import type { Author } from '../../../core/range.js'
import type { ChangelogChange } from './change.js'
import { type Bump, bumpIn, readTitle, type Title } from './title.js'

export type Category = 'breaking' | 'feature' | 'fix' | 'chore' | 'dependency' | 'other'

export interface ClassifiedChange extends ChangelogChange, Title {
  readonly author: (Author & { readonly isBot: boolean }) | undefined
  /** From what its author declared. Only a chore may be inferred, from its files. */
  readonly category: Category
  /** Whether it concerns only tests, docs or tooling, whatever its category. */
  readonly isAside: boolean
  /** Whether it updates a dependency that is part of what users install. */
  readonly isShipped?: boolean
  /** Set for an update of dependencies, whatever its category. Its name is the summary, if that names none. */
  readonly bump: (Bump & { readonly isNamed: boolean }) | undefined
}

const BY_KIND: readonly (readonly [Category, RegExp])[] = [
  ['feature', /^(?:feature|api-change|deprecation)$/],
  ['fix', /^(?:bug|regression)$/],
  ['chore', /^(?:cleanup|flake|failing-test|documentation|design)$/],
]
const BY_TYPE: readonly (readonly [Category, RegExp])[] = [
  ['feature', /^feat/],
  ['fix', /^(?:fix|bug|hotfix|perf|revert)/],
  ['chore', /./],
]
/** Gitmoji's, and Kubebuilder's warning sign. */
const BY_EMOJI: readonly (readonly [Category, RegExp])[] = [
  ['breaking', /^(?:💥|⚠|:boom:|:warning:)/u],
  ['feature', /^(?:✨|:sparkles:)/u],
]

/** Many projects' bots are ordinary accounts. */
const BOT = /\[bot\]$|[-_ ](?:ro)?bot$|^(?:dependabot|renovate|copilot|github[- ]actions)\b/i
const UPDATER = /^(?:dependabot|renovate|pre-commit-ci)/i
const FOR_DEVELOPMENT = /^(?:deps-dev|dev-deps)$/i
const ASIDE_SCOPE = /^(?:ci|tests?|e2e)$/i
const RELEASING =
  /^(?:(?:prepare|start|release|publish|bump|update main)(?: (?:for|the|release|version|to|with|latest))* v?\d+\.\d+\S*|v?\d+\.\d+\.\d+)$/i
/** What it brings is listed by itself. */
export const BRANCH_MERGE =
  /^merge (?:(?:remote-tracking )?branch '|tag '|\S+ (?:back )?(?:in)?to [`']?(?:main|master|stable|develop|next|release\S*|v?\d\S*)\b)/i
/** What users never run: tests, docs, examples, tooling and the repository's own settings. */
const ASIDE = [
  /(?:^|\/)(?:tests?|__tests__|testdata|fixtures|e2e|testing[\w-]*|benches|benchmarks?|\.[^/]+)\//,
  /^(?:docs?|site|website|keps|examples?|hack|requirements)\//,
  /(?:^|\/)(?:\.[^/]+|OWNERS(?:_ALIASES)?|CODEOWNERS|Makefile[^/]*|tox\.ini|netlify\.toml|cloudbuild[^/]*\.ya?ml|uv\.lock|test_[^/]+\.py)$/,
  /(?:\.(?:md|mdx|rst)|_test\.\w+|\.(?:test|spec)\.\w+)$/,
]
/** What fixes the versions that a chart, an image or an Action runs. */
const PINS = /(?:^|\/)(?:Chart\.(?:yaml|lock)|values\.yaml|(?:Docker|Container)file|action\.ya?ml)$/

function isBot({ login, name }: Author, robots: readonly string[]): boolean {
  return BOT.test(login ?? name ?? '') || isListed({ login: login ?? name ?? '', isBot: false }, robots)
}

export function classified(change: ChangelogChange, robots: readonly string[]): ClassifiedChange {
  const title = readTitle(change.title)
  const author = change.author && { ...change.author, isBot: isBot(change.author, robots) }
  const isExpected =
    title.type === 'deps' || /\bdeps\b/i.test(title.scope ?? '') || UPDATER.test(author?.login ?? author?.name ?? '')
  const named = bumpIn(title.summary, isExpected)
  const bump =
    named || isExpected
      ? { name: title.summary, ...named, ...(!named?.to && change.versions), isNamed: named !== undefined }
      : undefined
  // A squash of a bot's backport names whoever wrote the original as its co-author.
  const { coAuthor } = change
  const behind = author?.isBot && !bump && coAuthor && !isBot(coAuthor, robots) ? { ...coAuthor, isBot: false } : author
  const category = categoryOf(change, title, bump !== undefined)
  const isAside = change.note.kind === 'missing' && category !== 'breaking' && ASIDE_SCOPE.test(title.scope ?? '')
  return { ...change, ...title, author: behind, bump, category, isAside }
}

function categoryOf({ note, kinds, breaks = [] }: ChangelogChange, title: Title, isBump: boolean): Category {
  if (breaks.length > 0 || (note.kind === 'note' && note.actionRequired)) return 'breaking'
  if (note.kind === 'none') return 'chore'
  const { type = '', scope = '', emoji = '', summary } = title
  const drawn = BY_EMOJI.find(([, pattern]) => pattern.test(emoji))?.[0]
  if (drawn === 'breaking') return drawn
  const declared =
    BY_KIND.find(([, pattern]) => kinds.some((kind) => pattern.test(kind)))?.[0] ??
    BY_TYPE.find(([, pattern]) => pattern.test(type))?.[0] ??
    (isBump ? undefined : drawn)
  if (declared === 'feature' || declared === 'fix') return declared
  if (isBump) return note.kind === 'missing' && (type === 'ci' || FOR_DEVELOPMENT.test(scope)) ? 'chore' : 'dependency'
  // Whoever writes a note has something to tell users.
  if (note.kind === 'note') return 'other'
  return declared ?? (RELEASING.test(summary) || BRANCH_MERGE.test(summary) ? 'chore' : 'other')
}

/** Whether its files could show that it is nothing to users. */
function mayBeChore({ category, note }: ClassifiedChange): boolean {
  return note.kind === 'missing' && category !== 'chore' && category !== 'breaking'
}

/** As in `chore(app): Update dependency app to v2.1.0`, whoever wrote it. */
function updateIn({ category, note, summary, bump }: ClassifiedChange): ClassifiedChange['bump'] {
  if (note.kind !== 'missing' || (category !== 'dependency' && category !== 'chore')) return undefined
  if (bump) return category === 'dependency' ? bump : undefined
  const named = bumpIn(summary, true)
  return named?.to ? { ...named, isNamed: true } : undefined
}

/** Whether its files may tell more of it than its author did. */
export function needsPaths(change: ClassifiedChange): boolean {
  return mayBeChore(change) || updateIn(change) !== undefined
}

/** What is declared a feature or a fix stays one. */
export function withPaths(change: ClassifiedChange, paths: readonly string[] = []): ClassifiedChange {
  const shipped = paths.filter((path) => !ASIDE.some((pattern) => pattern.test(path)))
  const bump = shipped.some((path) => PINS.test(path)) ? updateIn(change) : undefined
  if (bump) return { ...change, category: 'dependency', bump, isShipped: true }
  const isAside = paths.length > 0 && shipped.length === 0
  if (!isAside || !mayBeChore(change)) return change
  return change.category === 'feature' || change.category === 'fix'
    ? { ...change, isAside }
    : { ...change, category: 'chore' }
}
