import { formatProblem } from '../../../config/problems.js'
import { allOf, count, oneLine } from '../../../core/text.js'
import { loadConfig } from '../../../engine/config.js'
import { type LabelReport, syncLabels } from '../../../features/labels/sync.js'
import { commandsFor } from '../../../features/registry.js'
import { openRepository } from '../../shared/repository.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

export interface LabelsFlags {
  readonly apply?: true
  readonly format: 'text' | 'json'
}

export async function runLabelsSync(name: string, flags: LabelsFlags, terminal: Terminal): Promise<ExitCode> {
  const { env, stdout, stderr } = terminal
  const repository = openRepository(name, env)
  const loaded = await loadConfig(repository.reader)
  if (!loaded.isValid) {
    stderr.write(`${loaded.problems.map(formatProblem).join('\n')}\n`)
    return EXIT.no
  }

  const report = await syncLabels(repository, loaded.config, commandsFor(loaded.config), flags.apply ?? false)
  stdout.write(`${flags.format === 'json' ? JSON.stringify(report, null, 2) : asText(report)}\n`)
  const causes = new Set(report.missing.flatMap(({ error }) => error ?? []))
  for (const cause of causes) {
    const names = report.missing.filter(({ error }) => error === cause).map((label) => `"${label.name}"`)
    stderr.write(`${oneLine(`${names.length > 3 ? count(names.length, 'label') : allOf(names)} failed: ${cause}`)}\n`)
  }
  return causes.size > 0 ? EXIT.no : EXIT.ok
}

function asText({ applied, present, missing }: LabelReport): string {
  if (missing.length === 0) return `Nothing is missing: the config needs ${count(present, 'label')}.`
  const failed = missing.filter(({ error }) => error).length
  const rows = missing.map(({ name, error }) => `${error ? 'failed ' : applied ? 'created' : 'missing'}  ${name}`)
  const summary = applied
    ? `Created ${count(missing.length - failed, 'label')}${failed > 0 ? `; ${failed} failed` : ''}.`
    : `Would create ${count(missing.length, 'label')}. Nothing was changed: add --apply to do it.`
  return [...rows.map(oneLine), '', summary].join('\n')
}
