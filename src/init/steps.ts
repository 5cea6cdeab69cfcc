import { itemsAt, scalarAt, type YamlNode } from '../policy/formats/yaml.js'
import { type Checkout, entriesAt, type InitNote, oneDocument, parseFile } from './checkout.js'

export interface WorkflowStep {
  readonly path: string
  /** The workflow's text, for the comments that YAML drops. */
  readonly lines: readonly string[]
  readonly workflow: YamlNode | undefined
  readonly job: YamlNode
  readonly node: YamlNode
}

/** The steps of the repository's workflows that use an action, given as `owner/name` in lower case. */
export function stepsUsing(action: string, checkout: Checkout, notes: InitNote[]): WorkflowStep[] {
  const usesAction = (step: YamlNode): boolean =>
    scalarAt(step, 'uses')?.text.trim().toLowerCase().startsWith(`${action}@`) ?? false
  return checkout.paths
    .filter((path) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path))
    .flatMap((path) => {
      const { workflow, lines = [] } =
        parseFile(checkout, path, notes, (text) =>
          text.toLowerCase().includes(action) ? { workflow: oneDocument(text), lines: text.split(/\r\n?|\n/) } : {},
        ) ?? {}
      return entriesAt(workflow, 'jobs').flatMap(([, job]) =>
        itemsAt(job, 'steps')
          .filter(usesAction)
          .map((node) => ({ path, lines, workflow, job, node })),
      )
    })
}
