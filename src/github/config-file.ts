import { z } from 'zod'
import { CONFIG_PATHS } from '../config/paths.js'
import { GitHubError } from '../core/errors.js'
import { fullName, type Repo } from '../core/item.js'
import type { ConfigFile } from '../core/repository.js'
import { SHARED_REPO } from './caches.js'
import type { Connection } from './connection.js'
import { BLOB_FIELDS, blob } from './shapes.js'

const [YML, YAML] = CONFIG_PATHS

const QUERY = `query Config($owner: String!, $name: String!) {
  own: repository(owner: $owner, name: $name) { ...files }
  shared: repository(owner: $owner, name: "${SHARED_REPO}") { ...files }
}
fragment files on Repository {
  yml: object(expression: "HEAD:${YML}") { ${BLOB_FIELDS} }
  yaml: object(expression: "HEAD:${YAML}") { ${BLOB_FIELDS} }
}`

const files = z.object({ yml: blob.nullable(), yaml: blob.nullable() }).nullable()
const answer = z.object({ own: files, shared: files })

/** Looks in all four places with one request. */
export async function fetchConfigFile(connection: Connection, repo: Repo): Promise<ConfigFile | undefined> {
  const { own, shared } = await connection.query(QUERY, { owner: repo.owner, name: repo.name }, answer)
  if (!own) throw new GitHubError(`there is no repository ${fullName(repo)}, or this token cannot see it`, 404)

  const sharedName = fullName({ owner: repo.owner, name: SHARED_REPO })
  const [name, found] =
    (
      [
        [YML, own.yml],
        [YAML, own.yaml],
        [`${sharedName}:${YML}`, shared?.yml],
        [`${sharedName}:${YAML}`, shared?.yaml],
      ] as const
    ).find(([, file]) => file) ?? []
  if (name === undefined || !found) return undefined
  return { name, bytes: found.byteSize ?? 0, text: found.isTruncated ? undefined : (found.text ?? undefined) }
}
