import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { CONFIG_PATHS } from '../../config/paths.js'
import { formatProblem } from '../../config/problems.js'
import { messageOf, UsageError } from '../../core/errors.js'
import { allOf, inertInLogs, oneLine } from '../../core/text.js'
import { parseConfig } from '../../features/parse-config.js'
import { configText } from '../../init/config-text.js'
import { reportLines } from '../../init/report.js'
import { survey } from '../../init/survey.js'
import { actionReference, WORKFLOW_PATHS, workflowText } from '../../init/workflow.js'
import { openCheckout } from './init-checkout.js'
import { EXIT, type ExitCode, type Terminal } from './terminal.js'

export interface InitOptions {
  readonly C: string
  readonly force?: boolean
}

const manifest = z.object({ version: z.string(), repository: z.object({ url: z.string() }) })

export function runInit({ C: root, force = false }: InitOptions, terminal: Terminal): ExitCode {
  const found = survey(openCheckout(root))
  const config = configText(found)
  const checked = parseConfig(CONFIG_PATHS[0], config)
  if (!checked.isValid) {
    const problems = checked.problems.map(formatProblem).join('; ')
    throw new UsageError(`nothing was written, since this repository's config would be invalid: ${problems}`)
  }
  const ownPackage = readFileSync(new URL('../../../package.json', import.meta.url), 'utf8')
  const action = actionReference(manifest.parse(JSON.parse(ownPackage)))

  const print = (...lines: readonly string[]): void => {
    for (const line of lines) terminal.stdout.write(`${inertInLogs(oneLine(line))}\n`)
  }
  const write = (spellings: readonly [string, string], text: string): boolean => {
    const existing = spellings.find((path) => existsSync(join(root, path)))
    if (existing && !force) {
      print(`Kept ${existing}, which is there already. --force overwrites it.`)
      return false
    }
    const path = existing ?? spellings[0]
    writeText(join(root, path), text, force)
    print(`Wrote ${path}`)
    return true
  }

  const wroteConfig = write(CONFIG_PATHS, config)
  const wroteWorkflow = write(WORKFLOW_PATHS, workflowText(action))
  if (!existsSync(join(root, '.git'))) {
    print('This is not the top of a git repository, where GitHub looks for them. Name the top with -C.')
  }
  if (wroteConfig) print(...reportLines(found))
  else if (found.stale) {
    const workflows = allOf(found.stale.paths)
    print(`Nothing was carried over from actions/stale in ${workflows}. Do not let both bots sweep.`)
  }
  if (wroteWorkflow) {
    print('', `Plimsoll is not yet published at ${action}. Until it is, point "uses:" at a release in your own fork.`)
  }
  return wroteConfig && wroteWorkflow ? EXIT.ok : EXIT.no
}

function writeText(file: string, text: string, mayOverwrite: boolean): void {
  try {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text, { flag: mayOverwrite ? 'w' : 'wx' })
  } catch (error) {
    throw new UsageError(`cannot write ${file}: ${messageOf(error)}`)
  }
}
