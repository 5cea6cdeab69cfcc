import { z } from 'zod'
import { forBranch } from '../core/glob.js'
import { RULES } from '../policy/rules/registry.js'
import { type ClusterRange, kubernetesMinor, type Settings } from '../policy/settings.js'
import { pairs } from './pairs.js'
import { skewKeys } from './skew.js'
import { globs, listOf, someGlobs, text } from './values.js'

const version = text.refine((value) => kubernetesMinor(value) !== undefined, 'must be a Kubernetes minor, such as 1.30')

const area = z.strictObject({
  name: text.describe('What the notice calls this area.'),
  paths: someGlobs.describe(
    'Globs of the files in this area. Tests and vendored code match only if a glob names their directory.',
  ),
  advice: text.optional().describe('What the author should know, in a sentence or two.'),
  jobs: listOf(text).optional().describe('The CI jobs to run for a change here.'),
})

const apiDocs = z
  .strictObject({
    api: someGlobs.describe('Globs of the files that define the API.'),
    docs: someGlobs.describe('Globs of the files that document it.'),
  })
  .optional()
  .describe('A change to the API that leaves its docs alone gets a notice.')

const series = text.refine(
  (value) => /^v?\d{1,9}(\.\d{1,9})?$/.test(value),
  'must be a major version or a major and a minor, such as 2 or 0.3',
)

const protocol = z.strictObject({
  name: text.describe('What findings call this protocol.'),
  module: text
    .refine((path) => /^[\w.~-]+(\/[\w.~-]+)*$/.test(path), 'must be a Go module path, such as example.org/plugin-api')
    .describe('The Go module that defines it. Its major versions, such as `/v2`, are the same protocol.'),
  overlaps: z
    .array(z.array(series).min(2, 'needs at least two versions'))
    .optional()
    .describe('Groups of versions that one peer can speak together, such as `[[1, 2], [2, 3]]`.'),
})

const protocols = z
  .array(protocol)
  .optional()
  .describe('Wire protocols besides CSI. A move between two versions that do not overlap is breaking.')

const ceilings = Object.keys(RULES).map((family) => {
  const ceiling = z.enum(['off', 'notice']).optional()
  return [family, ceiling.describe(`\`off\` silences \`${family}\`; \`notice\` keeps it from being breaking.`)] as const
})

/** The keys that a branch can override. They have no defaults here, or a branch would reset those that it leaves out. */
const overridable = z.strictObject({
  kubernetes: z
    .strictObject({
      oldest: version.optional().describe('The oldest supported minor version, such as `1.28`.'),
      newest: version.optional().describe('The newest supported minor version. `1.30` needs no quotes.'),
    })
    .optional()
    .describe('The clusters that the project supports.'),
  servesApi: z
    .boolean()
    .optional()
    .describe(
      'Set this to `false` if the project runs no aggregated API server. Raising `k8s.io/apiserver` then gets only a notice.',
    ),
  enforce: z.boolean().optional().describe('`true` fails the check for a breaking finding or a skipped file.'),
  jobs: listOf(text).optional().describe('The CI jobs that every breaking finding tells the author to run.'),
  ignore: globs.optional().describe('Globs of the paths that every rule ignores.'),
  public: globs
    .optional()
    .describe("Globs of source whose exported names are promised to users, such as a Go program's `pkg/client/**`."),
  rules: z
    .strictObject(Object.fromEntries(ceilings))
    .optional()
    .describe('Maps the name of a rule to `notice`, so that it gives only notices, or to `off`.'),
  protocols,
  areas: z.array(area).optional().describe('Paths that are sensitive to version skew. A change there gets a notice.'),
  apiDocs,
  pairs,
})

type Overrides = z.output<typeof overridable>

const enabled = overridable
  .extend({
    servesApi: overridable.shape.servesApi.default(true).describe(overridable.shape.servesApi.description ?? ''),
    enforce: overridable.shape.enforce.default(false).describe(overridable.shape.enforce.description ?? ''),
    ...skewKeys,
    branches: z
      .record(z.string().min(1).max(1000), z.union([z.literal(false), overridable]))
      .default({})
      .describe(
        'Maps a base branch, or a glob, to keys that override those above, or to `false` for no warnings. An exact name wins over a glob, and a later glob over an earlier one.',
      ),
  })
  .superRefine(({ kubernetes, branches }, context) => {
    const checkOrder = (path: string[], { oldest, newest }: ClusterRange = {}): void => {
      if ((kubernetesMinor(oldest ?? '') ?? 0) <= (kubernetesMinor(newest ?? '') ?? Infinity)) return
      const message = `has an oldest of ${oldest}, later than its newest, ${newest}`
      context.addIssue({ code: 'custom', path, message })
    }
    checkOrder(['kubernetes'], kubernetes)
    for (const [name, branch] of Object.entries(branches)) {
      if (!branch || !branch.kubernetes) continue
      checkOrder(['branches', name, 'kubernetes'], overlay(kubernetes, branch.kubernetes))
    }
  })

export const compatibilitySection = z
  .union([z.literal(false), enabled])
  .prefault({})
  .describe('Compatibility warnings on pull requests. `false` turns them off.')

/** The settings for a change to `branch`, or false where the check is off. */
export function compatibilityFor(
  section: z.output<typeof compatibilitySection>,
  branch: string | undefined,
): (Settings & { enforce: boolean }) | false {
  if (!section) return false
  const { branches, ...general } = section
  const matching = branch === undefined ? [] : forBranch(branches, branch)
  if (matching.at(-1) === false) return false

  const settings = matching.filter((overrides) => overrides !== false).reduce(override, general)
  return { ...settings, enforce: settings.enforce ?? false }
}

function override(settings: Overrides, overrides: Overrides): Overrides {
  return {
    ...overlay(settings, overrides),
    kubernetes: overlay(settings.kubernetes, overrides.kubernetes),
    rules: overlay(settings.rules, overrides.rules),
  }
}

/** Like a spread, except that a key which was left empty in the file overrides nothing. */
function overlay<Keys extends object>(under: Keys | undefined, over: Keys | undefined): Partial<Keys> {
  const given = Object.entries(over ?? {}).filter(([, value]) => value !== undefined)
  return { ...under, ...Object.fromEntries(given) } as Partial<Keys>
}
