import { z } from 'zod'
import { extendsIn, followExtends, type PlacedConfig } from '../../config/extends.js'
import { configText } from '../../config/parse.js'
import { CONFIG_PATHS } from '../../config/paths.js'
import { GitHubError } from '../../core/errors.js'
import { fullName, type Repo } from '../../core/item.js'
import type { ConfigChain, ParentName } from '../../core/repository.js'
import type { FileContent } from '../../core/source.js'
import type { Connection } from '../client/connection.js'
import { inRepository, type RepoConnection } from '../client/repo-connection.js'
import { BLOB_FIELDS, blob } from '../client/shapes.js'

/** From the fewest readers to the most. */
const VISIBILITIES = ['PRIVATE', 'INTERNAL', 'PUBLIC'] as const
export type Visibility = (typeof VISIBILITIES)[number]

const file = blob.extend({ oid: z.string() }).nullish()
/** What `configFields` selects of a repository. */
export const configHolder = z.object({ visibility: z.enum(VISIBILITIES), yml: file, yaml: file })
export type ConfigHolder = z.output<typeof configHolder>

/** A path that `_extends` accepts needs no escaping. */
export function configFields(path: string | undefined, withText: boolean): string {
  const object = (at: string): string => `object(expression: "HEAD:${at}") { oid ${withText ? BLOB_FIELDS : ''} }`
  const [yml, yaml] = CONFIG_PATHS
  return `visibility yml: ${object(path ?? yml)} ${path ? '' : `yaml: ${object(yaml)}`}`
}

export function configIn(holder: ConfigHolder | null, { repo, path }: ParentName): PlacedConfig | undefined {
  const found = holder?.yml ?? holder?.yaml
  if (!found) return undefined
  const at = path ?? CONFIG_PATHS[holder?.yml ? 0 : 1]
  const text = found.isTruncated ? undefined : (found.text ?? undefined)
  return { name: `${fullName(repo)}:${at}`, repo, path: at, bytes: found.byteSize ?? 0, text }
}

export function isHiddenFrom(parent: Visibility, child: Visibility): boolean {
  return VISIBILITIES.indexOf(parent) < VISIBILITIES.indexOf(child)
}

export function fetchHolder(connection: Connection, { repo, path }: ParentName): Promise<ConfigHolder | null> {
  const answer = z.object({ repository: configHolder.nullable() }).transform(({ repository }) => repository)
  return connection.query(inRepository('ParentConfig', '', configFields(path, true)), { ...repo }, answer)
}

const UNUSABLE = "which has no config there, or which Plimsoll's token cannot read"
const RULES: Readonly<Record<Visibility, string>> = {
  PUBLIC: '. A public repository can extend only a public one',
  INTERNAL: '. An internal repository cannot extend a private one',
  PRIVATE: '',
}

/**
 * A config's values show in labels, comments and checks, so a parent must be visible to all who see the child. One
 * that is not is refused in the words for a missing one, which keep its existence secret too. An outage rejects.
 */
export async function readParent(
  holder: Promise<ConfigHolder | null>,
  parent: ParentName,
  child: Visibility,
): Promise<PlacedConfig | string> {
  const found = await holder.catch((error: unknown) => {
    if (error instanceof GitHubError && !error.isTransient && error.status !== 401) return null
    throw error
  })
  const config = found && !isHiddenFrom(found.visibility, child) ? configIn(found, parent) : undefined
  return config ?? UNUSABLE + RULES[child]
}

function fetchVisibility(connection: RepoConnection): Promise<Visibility> {
  const answer = configHolder.transform(({ visibility }) => visibility)
  return connection.queryRepository(inRepository('Visibility', '', 'visibility'), {}, answer)
}

export function isSameRepo(a: Repo, b: Repo): boolean {
  return fullName(a).toLowerCase() === fullName(b).toLowerCase()
}

/** For a config that is not on the default branch. `others` are the repository's files that change along with it. */
export async function fetchProposedChain(
  connection: RepoConnection,
  first: Omit<PlacedConfig, 'repo'>,
  others: ReadonlyMap<string, FileContent> = new Map(),
): Promise<ConfigChain> {
  if (!extendsIn(first)) return { files: [first] }
  const { repo } = connection
  const visibility = await fetchVisibility(connection)
  return followExtends({ ...first, repo }, async (parent) => {
    const path = parent.path ?? CONFIG_PATHS.find((own) => own === first.path)
    const isProposed = path !== undefined && isSameRepo(parent.repo, repo) && (path === first.path || others.has(path))
    if (!isProposed) return readParent(fetchHolder(connection, parent), parent, visibility)
    if (path === first.path) return { ...first, repo }
    const content = others.get(path)
    return typeof content === 'string' ? { ...configText(path, content), repo, path } : UNUSABLE
  })
}
