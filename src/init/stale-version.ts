import { scalarAt } from '../policy/formats/yaml.js'
import type { WorkflowStep } from './steps.js'

/** The commits and annotated tags of actions/stale's releases 1.0.0 to 3.0.19. */
const BEFORE_VERSION_4 = `
  0649bd8 12a070b 1849651 19f4e99 1e5e734 3250717 39d106a 3b3c3f0 44f9eae 5ce6b77 71d46bf 8656146 87c2b79 96a48c5
  96b682d 98ed4cb 996798e 9d6f465 a23bda3 af40726 b6f9559 c201d45 cc7f350 ccf6390 d746811 db0a205 e169e4e e611bf9
  e976731 f6b1c03`
  .trim()
  .split(/\s+/)

/** As in `@v3`, `@releases/v1`, `# v3.0.19`, `# tag=v3.0.19`, `# pin@v3` and `# 3.0.19`. */
const MAJOR = /(?:^|[\s@=/#(])(?:v(\d+)\b|(\d+)\.\d)/i

/** Undefined for a hash that is no old release's, and has no comment to give its version. */
export function isBeforeVersion4({ node, lines }: WorkflowStep): boolean | undefined {
  const uses = scalarAt(node, 'uses')
  const ref = uses?.text.trim().split('@')[1]?.toLowerCase() ?? ''
  const isHash = /^[\da-f]{7,40}$/.test(ref)
  if (isHash && BEFORE_VERSION_4.includes(ref.slice(0, 7))) return true
  const comment = /\s(#.*)/.exec(lines[(uses?.line ?? 0) - 1] ?? '')?.[1] ?? ''
  const [, tagged, bare] = MAJOR.exec(isHash ? comment : ref) ?? []
  const major = tagged ?? bare
  if (major === undefined) return isHash ? undefined : false
  return Number(major) < 4
}
