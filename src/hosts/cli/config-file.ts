import { createReadStream } from 'node:fs'
import { text } from 'node:stream/consumers'
import { type ConfigResult, MAX_CONFIG_BYTES } from '../../config/parse.js'
import { messageOf, UsageError } from '../../core/errors.js'
import { parseConfig } from '../../engine/config.js'

export async function readConfigFile(file: string): Promise<ConfigResult> {
  // A little past the limit is enough to refuse a file, however large it is.
  const content = await text(createReadStream(file, { end: 2 * MAX_CONFIG_BYTES })).catch((error: unknown) => {
    throw new UsageError(`cannot read ${file}: ${messageOf(error)}`)
  })
  return parseConfig(file, content)
}
