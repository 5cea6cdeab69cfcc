import type { Config } from './schema.js'

type Compatibility = Exclude<Config['compatibility'], false>
type Worded = Pick<Compatibility, 'jobs' | 'areas' | 'pairs' | 'protocols'>

/**
 * For a repository whose readers cannot all see its config. The rules hold, or a gate would lapse, but Plimsoll's own
 * wording takes the place of all that comments and checks would quote.
 */
export function withoutWording(config: Config): Config {
  const { lifecycle, compatibility } = config
  const { issues, pulls } = lifecycle
  return {
    ...config,
    isConfidential: true,
    lifecycle: {
      ...lifecycle,
      messages: {},
      issues: issues && { ...issues, messages: {} },
      pulls: pulls && { ...pulls, messages: {} },
    },
    compatibility: compatibility && {
      ...unworded(compatibility),
      branches: Object.fromEntries(
        Object.entries(compatibility.branches).map(([branch, own]) => [branch, own && unworded(own)]),
      ),
    },
  }
}

/** A key that a branch leaves out must stay out. */
function unworded<Settings extends Worded>(settings: Settings): Settings {
  const { jobs, areas, pairs, protocols } = settings
  return {
    ...settings,
    ...(jobs && { jobs: [] }),
    ...(areas && { areas: areas.map(({ paths }, at) => ({ name: `Area ${at + 1}`, paths })) }),
    ...(pairs && { pairs: pairs.map(({ values }, at) => ({ name: `Pair ${at + 1}`, values })) }),
    ...(protocols && { protocols: protocols.map((protocol) => ({ ...protocol, name: protocol.module })) }),
  }
}
