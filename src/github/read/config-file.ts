import { z } from 'zod'
import { CONFIG_PATHS } from '../../config/paths.js'
import { fullName, type Repo } from '../../core/item.js'
import type { ConfigFile } from '../../core/repository.js'
import { SHARED_REPO } from '../client/caches.js'
import { noSuchRepository } from '../client/failures.js'
import type { RepoConnection } from '../client/repo-connection.js'
import { BLOB_FIELDS, blob, labelNodes } from '../client/shapes.js'

const [YML, YAML] = CONFIG_PATHS

const QUERY = `query Config($owner: String!, $name: String!, $isCold: Boolean!) {
  viewer @include(if: $isCold) { login }
  own: repository(owner: $owner, name: $name) {
    ...files
    labels(first: 100) @include(if: $isCold) { nodes { name } }
  }
  shared: repository(owner: $owner, name: "${SHARED_REPO}") { ...files }
}
fragment files on Repository {
  yml: object(expression: "HEAD:${YML}") { oid ${BLOB_FIELDS} }
  yaml: object(expression: "HEAD:${YAML}") { oid ${BLOB_FIELDS} }
}`

const file = blob.extend({ oid: z.string() }).nullable()
const files = z.object({ yml: file, yaml: file })
const answer = z.object({
  viewer: z.object({ login: z.string() }).optional(),
  own: files.extend({ labels: labelNodes.optional() }).nullable(),
  shared: files.nullable(),
})

export async function fetchConfigFile(connection: RepoConnection): Promise<ConfigFile | undefined> {
  return configIn(await connection.query(QUERY, { ...connection.repo, isCold: false }, answer), connection.repo)
}

export interface ColdStart {
  readonly config: ConfigFile | undefined
  /** The first hundred. One that is not among them is looked up afresh, like any that a cache lacks. */
  readonly labels: readonly string[]
  readonly login: string
}

/** All that a process with empty caches needs before its first command, in the config's one request. */
export async function fetchColdStart(connection: RepoConnection): Promise<ColdStart> {
  const found = await connection.query(QUERY, { ...connection.repo, isCold: true }, answer)
  const { own, viewer } = found
  return { config: configIn(found, connection.repo), labels: own?.labels ?? [], login: viewer?.login ?? '' }
}

function configIn({ own, shared }: z.output<typeof answer>, repo: Repo): ConfigFile | undefined {
  if (!own) throw noSuchRepository(repo)

  const sharedName = fullName({ owner: repo.owner, name: SHARED_REPO })
  const places = {
    [YML]: own.yml,
    [YAML]: own.yaml,
    [`${sharedName}:${YML}`]: shared?.yml,
    [`${sharedName}:${YAML}`]: shared?.yaml,
  }
  const [name, found] = Object.entries(places).find(([, file]) => file) ?? []
  if (name === undefined || !found) return undefined
  return {
    name,
    oid: found.oid,
    bytes: found.byteSize ?? 0,
    text: found.isTruncated ? undefined : (found.text ?? undefined),
  }
}

const OIDS = CONFIG_PATHS.map((path, index) => `f${index}: object(expression: "HEAD:${path}") { oid }`).join(' ')
const oids = z.record(z.string(), z.object({ oid: z.string() }).nullable()).nullable()

/** For the top of another query with `$owner` and `$name`: which file is the config now, at no cost in requests. */
export const CONFIG_OID_FIELDS = `ownConfig: repository(owner: $owner, name: $name) { ${OIDS} }
  sharedConfig: repository(owner: $owner, name: "${SHARED_REPO}") { ${OIDS} }`

export const configOid = z.object({ ownConfig: oids, sharedConfig: oids }).transform(({ ownConfig, sharedConfig }) => ({
  configOid: [ownConfig, sharedConfig].flatMap((found) => Object.values(found ?? {})).find(Boolean)?.oid,
}))
