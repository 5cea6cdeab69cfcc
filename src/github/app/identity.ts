import { z } from 'zod'
import type { Connection } from '../client/connection.js'

/** The login under which the App writes. The connection must be authenticated as the App itself. */
export async function fetchAppLogin(connection: Connection): Promise<string> {
  const { slug } = await connection.read('GET /app', {}, z.object({ slug: z.string() }))
  return `${slug}[bot]`
}
