import { z } from 'zod'
import type { Repo } from '../core/item.js'
import { type FileContent, MAX_FILE_BYTES } from '../policy/source.js'
import type { Connection } from './connection.js'
import { BLOB_FIELDS, blob } from './shapes.js'

const FILES_PER_QUERY = 50

export interface FileAt {
  readonly commit: string
  readonly path: string
}

const answer = z.object({ repository: z.record(z.string(), blob.extend({ oid: z.string() }).nullable()) })

/** Reads files in batches, and answers in the order asked. */
export async function readFiles(connection: Connection, repo: Repo, files: readonly FileAt[]): Promise<FileContent[]> {
  const contents: FileContent[] = []
  for (let start = 0; start < files.length; start += FILES_PER_QUERY) {
    const batch = files.slice(start, start + FILES_PER_QUERY)
    // Paths travel as variables, so that no file name can alter the query.
    const expressions = Object.fromEntries(batch.map(({ commit, path }, index) => [`f${index}`, `${commit}:${path}`]))
    const aliases = Object.keys(expressions)
    const { repository } = await connection.query(queryFor(aliases), { ...expressions, ...repo }, answer)
    for (const alias of aliases) contents.push(await contentOf(connection, repository[alias] ?? null))
  }
  return contents
}

function queryFor(aliases: readonly string[]): string {
  return `query Files($owner: String!, $name: String!, ${aliases.map((alias) => `$${alias}: String!`).join(', ')}) {
    repository(owner: $owner, name: $name) {
      ${aliases.map((alias) => `${alias}: object(expression: $${alias}) { oid ${BLOB_FIELDS} }`).join('\n')}
    }
  }`
}

async function contentOf(
  connection: Connection,
  file: z.output<typeof answer>['repository'][string],
): Promise<FileContent> {
  if (file?.byteSize === undefined) return null
  if (file.byteSize > MAX_FILE_BYTES) return { unreadable: 'it is over the limit of 5 MB' }
  if (typeof file.text !== 'string') return { unreadable: 'it is not UTF-8 text' }
  if (!file.isTruncated) return file.text
  // GraphQL cuts a long file short, and its tail would look deleted.
  const { content } = await connection.read(
    'GET /repos/{owner}/{repo}/git/blobs/{sha}',
    { sha: file.oid },
    z.object({ content: z.string() }),
  )
  return Buffer.from(content, 'base64').toString()
}
