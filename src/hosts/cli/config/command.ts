import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { CONFIG_PATHS } from '../../../config/paths.js'
import { UsageError } from '../../../core/errors.js'
import { oneLine } from '../../../core/text.js'
import { type CliContext, EXIT } from '../terminal.js'

export function addConfigCommand(program: Command, { terminal, setExitCode }: CliContext): void {
  program
    .command('config')
    .description('work with the config file')
    .command('check')
    .description('validate a config')
    .argument('[file]', 'the file to validate (default: .github/plimsoll.yml or .yaml)')
    .addHelpText('after', '\nExamples:\n  plimsoll config check\n  plimsoll config check ../other/.github/plimsoll.yml')
    .action(async (given: string | undefined) => {
      const { formatProblem } = await import('../../../config/problems.js')
      const { readConfigFile } = await import('../config-file.js')
      const file = given ?? CONFIG_PATHS.find((path) => existsSync(path))
      if (file === undefined) throw new UsageError(`there is no ${CONFIG_PATHS[0]} here: name the file to check`)

      const result = await readConfigFile(file)
      const lines = result.isValid ? [`${oneLine(file)} is valid.`] : result.problems.map(formatProblem)
      terminal.stdout.write(`${lines.join('\n')}\n`)
      setExitCode(result.isValid ? EXIT.ok : EXIT.no)
    })
}
