import { z } from 'zod'
import { followExtends } from '../../config/extends.js'
import type { ConfigFile, ParentName } from '../../core/repository.js'
import { type Caches, SHARED_REPO } from '../client/caches.js'
import { noSuchRepository } from '../client/failures.js'
import type { RepoConnection } from '../client/repo-connection.js'
import { labelNodes } from '../client/shapes.js'
import {
  type ConfigHolder,
  configFields,
  configHolder,
  configIn,
  fetchHolder,
  isHiddenFrom,
  isSameRepo,
  readParent,
} from './config-parents.js'

const QUERY = `query Config($owner: String!, $name: String!, $isCold: Boolean!) {
  viewer @include(if: $isCold) { login }
  own: repository(owner: $owner, name: $name) {
    ...files
    labels(first: 100) @include(if: $isCold) { nodes { name } }
  }
  shared: repository(owner: $owner, name: "${SHARED_REPO}") { ...files }
}
fragment files on Repository { ${configFields(undefined, true)} }`

const answer = z.object({
  viewer: z.object({ login: z.string() }).optional(),
  own: configHolder.extend({ labels: labelNodes.optional() }).nullable(),
  shared: configHolder.nullable(),
})

export async function fetchConfigFile(connection: RepoConnection, caches: Caches): Promise<ConfigFile | undefined> {
  return chainFrom(await connection.query(QUERY, { ...connection.repo, isCold: false }, answer), connection, caches)
}

export interface ColdStart {
  readonly config: ConfigFile | undefined
  /** The first hundred. One that is not among them is looked up afresh, like any that a cache lacks. */
  readonly labels: readonly string[]
  readonly login: string
}

/** All that a process with empty caches needs before its first command, in the config's one request. */
export async function fetchColdStart(connection: RepoConnection, caches: Caches): Promise<ColdStart> {
  const found = await connection.query(QUERY, { ...connection.repo, isCold: true }, answer)
  const { own, viewer } = found
  return { config: await chainFrom(found, connection, caches), labels: own?.labels ?? [], login: viewer?.login ?? '' }
}

/** The owner's shared config came with the repository's own. Any other parent takes a request. */
async function chainFrom(
  { own, shared }: z.output<typeof answer>,
  connection: RepoConnection,
  caches: Caches,
): Promise<ConfigFile | undefined> {
  const { repo } = connection
  if (!own) throw noSuchRepository(repo)
  const sharedRepo = { owner: repo.owner, name: SHARED_REPO }
  const [ownFile, sharedFile] = [configIn(own, { repo }), configIn(shared, { repo: sharedRepo })]
  const first = ownFile ? { ...ownFile, name: ownFile.path } : sharedFile
  if (!first) return undefined

  const parents: ParentName[] = []
  const holders: (ConfigHolder | null)[] = []
  const chain = await followExtends(first, (parent) => {
    // Before the request, so that a push which overtakes it is not lost.
    caches.noteChild(parent.repo, repo)
    const isShared = isSameRepo(parent.repo, sharedRepo) && parent.path === undefined
    // One that GitHub refuses is left out, or it would fail each query that asks for the config's version.
    const holder = (isShared ? Promise.resolve(shared) : fetchHolder(connection, parent)).then((found) => {
      parents.push(parent)
      holders.push(found)
      return found
    })
    return readParent(holder, parent, own.visibility)
  })
  const isSharedUsed =
    isSameRepo(repo, sharedRepo) ||
    chain.files.some(({ name }) => name.toLowerCase() === sharedFile?.name.toLowerCase())
  return {
    ...chain,
    name: first.name,
    version: versionOf(own, shared, holders) ?? '',
    parents,
    hides: ownFile && !isSharedUsed ? sharedFile?.name : undefined,
    isConfidential: !ownFile && shared !== null && isHiddenFrom(shared.visibility, own.visibility),
  }
}

type Holder = ConfigHolder | null | undefined

function versionOf(own: Holder, shared: Holder, parents: readonly Holder[]): string | undefined {
  const oidOf = (holder: Holder): string | undefined => (holder?.yml ?? holder?.yaml)?.oid
  const first = [own, shared].find(oidOf)
  return first ? [own, first, ...parents].map((each) => `${each?.visibility}:${oidOf(each)}`).join(' ') : undefined
}

/** For the top of another query with `$owner` and `$name`: the config's version now, at no cost in requests. */
export function configVersionFields(parents: readonly ParentName[]): string {
  const fields = (path?: string): string => `{ ${configFields(path, false)} }`
  const ofParents = parents.map(
    ({ repo, path }, at) =>
      `parentConfig${at}: repository(owner: "${repo.owner}", name: "${repo.name}") ${fields(path)}`,
  )
  return `ownConfig: repository(owner: $owner, name: $name) ${fields()}
    sharedConfig: repository(owner: $owner, name: "${SHARED_REPO}") ${fields()} ${ofParents.join(' ')}`
}

export const configVersion = z.record(z.string(), z.unknown()).transform((found) => {
  const holder = (alias: string): Holder => configHolder.safeParse(found[alias]).data
  const parents = Object.keys(found).filter((alias) => alias.startsWith('parentConfig'))
  return { configVersion: versionOf(holder('ownConfig'), holder('sharedConfig'), parents.sort().map(holder)) }
})
