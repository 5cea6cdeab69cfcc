import { isUtf8 } from 'node:buffer'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { NOT_TEXT } from '../../../config/parse.js'
import { messageOf, UsageError } from '../../../core/errors.js'
import { MAX_FILE_BYTES, TOO_LARGE } from '../../../core/source.js'
import { Git } from '../../../git/git.js'
import { gitRanges } from '../../../git/ranges.js'
import type { Checkout } from '../../../init/checkout.js'
import { FormatError } from '../../../policy/formats/format-error.js'

/** Others' code, build output and tools' own directories. */
const PASSED_OVER = /^(\.(?!github$).*|_output|node_modules|vendor)$/

/** The regular files under a directory. Links are not followed. */
export function openCheckout(root: string): Checkout {
  const list = (prefix: string): string[] =>
    readdirSync(join(root, prefix), { withFileTypes: true }).flatMap((entry) => {
      if (entry.isFile()) return prefix + entry.name
      return entry.isDirectory() && !PASSED_OVER.test(entry.name) ? list(`${prefix}${entry.name}/`) : []
    })
  try {
    return { paths: list('').sort(), read: (path) => readText(join(root, path)) }
  } catch (error) {
    throw new UsageError(`cannot read a repository at ${root}: ${messageOf(error)}`)
  }
}

/** None where git cannot read them: the rest of the config is worth having. */
export async function tagsIn(root: string): Promise<string[]> {
  if (!existsSync(join(root, '.git'))) return []
  return Git.open(root)
    .then((git) => gitRanges(git).tags())
    .catch(() => [])
}

function readText(file: string): string {
  try {
    if (statSync(file).size > MAX_FILE_BYTES) throw new Error(TOO_LARGE)
    const bytes = readFileSync(file)
    if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(NOT_TEXT)
    return new TextDecoder().decode(bytes)
  } catch (error) {
    throw new FormatError(messageOf(error), 1)
  }
}
