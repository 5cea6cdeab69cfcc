import { maskTemplate } from './helm.js'
import { boundedRange } from './version-range.js'
import { parseYaml, scalarAt, type YamlScalar } from './yaml.js'

/** Some projects keep only a template, from which their build writes `Chart.yaml`. */
export const CHART_FILES = ['Chart.yaml', 'Chart.template.yaml'] as const

export interface Chart {
  readonly name: string | undefined
  readonly kubeVersion: YamlScalar | undefined
}

export function parseChart(text: string): Chart {
  const [root] = text.includes('kubeVersion') ? parseYaml(maskTemplate(text)) : []
  const kubeVersion = scalarAt(root, 'kubeVersion')
  return { name: scalarAt(root, 'name')?.text, kubeVersion: kubeVersion && boundedRange(kubeVersion) }
}
