import { nodeAt } from '../policy/formats/yaml.js'
import { entriesAt, oneDocument, textsAt } from './checkout.js'

/** Public repositories block it, unless an Actions policy allows it. */
export const BLOCKED_EVENT = 'pull_request_target'

/** The events that start a workflow. Throws a `FormatError` for a file that is not YAML. */
export function triggersOf(workflow: string): string[] {
  const on = nodeAt(oneDocument(workflow), 'on')
  const names = on?.kind === 'map' ? entriesAt(on).map(([name]) => name) : textsAt(on)
  // Anything else is no event, and must not reach a shell.
  return names.filter((name) => /^[a-z_]+$/.test(name))
}

/** A policy blocks every event that it leaves out, in every workflow unless it names some. `gh` fills in the braces. */
export function allowCommand(path: string, triggers: readonly string[], repository = '{owner}/{repo}'): string {
  const policy = {
    name: 'Plimsoll',
    enforcement: 'active',
    conditions: { workflow_path: { include: [path], exclude: [] } },
    rules: [{ type: 'restrict_action_events', parameters: { allowed_events: triggers } }],
  }
  return `echo '${JSON.stringify(policy)}' | gh api -X POST 'repos/${repository}/actions/policies' --input -`
}
