import { existsSync } from 'node:fs'
import { CONFIG_PATHS } from '../../../config/paths.js'
import { formatProblem } from '../../../config/problems.js'
import { UsageError } from '../../../core/errors.js'
import { oneLine } from '../../../core/text.js'
import { readConfigFile } from '../config-file.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

export async function run({ stdout }: Terminal, given: string | undefined): Promise<ExitCode> {
  const file = given ?? CONFIG_PATHS.find((path) => existsSync(path))
  if (file === undefined) throw new UsageError(`there is no ${CONFIG_PATHS[0]} here: name the file to check`)
  const result = await readConfigFile(file)
  const lines = result.isValid ? [`${oneLine(file)} is valid.`] : result.problems.map(formatProblem)
  stdout.write(`${lines.join('\n')}\n`)
  return result.isValid ? EXIT.ok : EXIT.no
}
