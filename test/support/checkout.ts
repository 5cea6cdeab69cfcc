import { configText } from '../../src/init/config-text.js'
import { survey } from '../../src/init/survey.js'
import { validConfig } from './config.js'

/** What `init` makes of these files. Throws unless the config is valid. */
export function initOn(files: Record<string, string>) {
  const found = survey({ paths: Object.keys(files), read: (path) => files[path] ?? '' })
  const text = configText(found)
  return { text, config: validConfig(text), notes: found.notes.map((note) => note.text) }
}

/** A scheduled workflow with one actions/stale step for each set of inputs, given as flow YAML. */
export function staleWorkflow(...steps: string[]) {
  const lines = steps.map((inputs) => `      - uses: actions/stale@v9\n        with: { ${inputs} }\n`)
  return `on:\n  schedule: [{ cron: "0 0 * * *" }]\njobs:\n  stale:\n    steps:\n${lines.join('')}`
}
