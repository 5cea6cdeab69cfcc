import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { printSettings } from '../../../config/merge.js'
import { settingsOf } from '../../../config/parse.js'
import { CONFIG_PATHS } from '../../../config/paths.js'
import { formatProblem } from '../../../config/problems.js'
import { UsageError } from '../../../core/errors.js'
import { allOf, oneLine } from '../../../core/text.js'
import { parseChain } from '../../../engine/config.js'
import { readConfigChain } from '../config-file.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

export async function run(
  { env, stdout }: Terminal,
  given: string | undefined,
  flags: { readonly print?: true },
): Promise<ExitCode> {
  const file = given ?? CONFIG_PATHS.find((path) => existsSync(path))
  if (file === undefined) throw new UsageError(`there is no ${CONFIG_PATHS[0]} here: name the file to check`)
  const chain = await readConfigChain(file, { env, clone: dirname(file) })
  const result = parseChain(chain)
  const parents = chain.files.slice(1).map(({ name }) => name)
  const verdict = oneLine(`${file} is valid.${parents.length > 0 ? ` It extends ${allOf(parents)}.` : ''}`)
  const valid = flags.print ? [`# ${verdict}`, ...printSettings(settingsOf(chain))] : [verdict]
  const lines = result.isValid ? valid : result.problems.map(formatProblem)
  stdout.write(`${lines.join('\n')}\n`)
  return result.isValid ? EXIT.ok : EXIT.no
}
