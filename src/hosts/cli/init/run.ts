import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { CONFIG_PATHS } from '../../../config/paths.js'
import { formatProblem } from '../../../config/problems.js'
import { messageOf, UsageError } from '../../../core/errors.js'
import { allOf, oneLine } from '../../../core/text.js'
import { parseConfig } from '../../../engine/config.js'
import { configText } from '../../../init/config-text.js'
import { reportLines, workflowLines } from '../../../init/report.js'
import { survey } from '../../../init/survey.js'
import { actionReference, WORKFLOW_PATHS, workflowText } from '../../../init/workflow.js'
import { readPackage } from '../package.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'
import { openCheckout, tagsIn } from './checkout.js'

interface InitOptions {
  readonly C: string
  readonly force?: boolean
}

export async function run(terminal: Terminal, { C: root, force = false }: InitOptions): Promise<ExitCode> {
  const found = survey({ ...openCheckout(root), tags: await tagsIn(root) })
  const config = configText(found)
  const checked = parseConfig(CONFIG_PATHS[0], config)
  if (!checked.isValid) {
    const problems = checked.problems.map(formatProblem).join('; ')
    throw new UsageError(`nothing was written, since this repository's config would be invalid: ${problems}`)
  }
  const action = actionReference(readPackage())

  const print = (...lines: readonly string[]): void => {
    for (const line of lines) terminal.stdout.write(`${oneLine(line)}\n`)
  }
  const write = (spellings: readonly [string, string], text: string): string | undefined => {
    const existing = spellings.find((path) => existsSync(join(root, path)))
    if (existing && !force) {
      print(`Kept ${existing}, which is there already. --force overwrites it.`)
      return undefined
    }
    const path = existing ?? spellings[0]
    writeText(join(root, path), text, force)
    print(`Wrote ${path}`)
    return path
  }

  const workflow = workflowText(action)
  const wroteConfig = write(CONFIG_PATHS, config) !== undefined
  const workflowPath = write(WORKFLOW_PATHS, workflow)
  if (!existsSync(join(root, '.git'))) {
    print('This is not the top of a git repository, where GitHub looks for them. Name the top with -C.')
  }
  if (wroteConfig) print(...reportLines(found))
  else if (found.stale) {
    const workflows = allOf(found.stale.paths)
    print(`Nothing was carried over from actions/stale in ${workflows}. Do not let both bots sweep.`)
  }
  if (workflowPath) {
    print(...workflowLines(workflowPath, workflow))
    print('', `Plimsoll is not yet published at ${action}. Until it is, point "uses:" at a release in your own fork.`)
  }
  return wroteConfig && workflowPath ? EXIT.ok : EXIT.no
}

function writeText(file: string, text: string, mayOverwrite: boolean): void {
  try {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text, { flag: mayOverwrite ? 'w' : 'wx' })
  } catch (error) {
    throw new UsageError(`cannot write ${file}: ${messageOf(error)}`)
  }
}
