import type { RuleEntry } from '../rule.js'

/** The families. A rule's module, and the parsers that it imports, load only when a path that it wants has changed. */
export const RULES = {
  channel: { paths: /(^|\/)channels\/[^./]+$/, load: () => import('./channel.js') },
  dependency: { paths: /(^|\/)go\.mod$/, load: () => import('./dependency.js') },
  protocol: { paths: /(^|\/)(go\.mod|Gopkg\.(lock|toml))$/, load: () => import('./protocol.js') },
  area: { paths: ({ areas = [] }) => areas.map(({ paths }) => paths), load: () => import('./area.js') },
} satisfies Record<string, RuleEntry>
