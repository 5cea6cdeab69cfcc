import { allOf, code } from '../../../../core/text.js'
import type { ApiDifference } from '../model.js'
import { both, isFeature, SOME_PLATFORMS, UNKNOWN, withImplied } from './cfg.js'
import type { Availability } from './symbol.js'

/** What users who had an item must now turn on. What its owner needs too is told of at the owner. */
export function newlyNeeded(base: Availability, head: Availability): ApiDifference | undefined {
  // Another crate's features go by other names.
  if (base.crate.manifest.name !== head.crate.manifest.name) return undefined
  const { features } = head.crate.manifest
  const defaults = withImplied(['feature=default'], features)
  const lacking = both(base.cfg, base.ownerCfg).flatMap((options) => {
    // A feature that is gone is the `package` family's to report.
    const isGone = (option: string): boolean => isFeature(option) && !features.has(option.slice(8))
    if (options.includes(UNKNOWN) || options.some(isGone)) return []
    const had = withImplied([UNKNOWN, SOME_PLATFORMS, ...options, ...head.ownerCfg.flat()], features)
    const ways = head.cfg.map((needed) => needed.filter((option) => !had.has(option)))

    const isMild = (way: readonly string[]): boolean =>
      way.every((option) => defaults.has(option) || !isFeature(option))
    // Two ways to name a platform cannot be compared.
    const isPlatform = (option: string): boolean => !isFeature(option)
    if (options.some(isPlatform) && ways.some((way) => way.every(isPlatform))) return []
    const [closest = []] = ways.toSorted((a, b) => a.length - b.length)
    return closest.length > 0 ? [{ closest, isNotice: ways.some(isMild) }] : []
  })
  const worst = lacking.find(({ isNotice }) => !isNotice) ?? lacking[0]
  if (!worst) return undefined
  const needs = worst.closest.map((option) =>
    isFeature(option)
      ? `the ${defaults.has(option) ? 'default ' : ''}feature ${code(option.slice(8))}`
      : code(`cfg(${option.replace(/=(.*)/, ' = "$1"')})`),
  )
  return { key: 'cfg', text: `now needs ${allOf(needs)}`, isNotice: worst.isNotice }
}

/** Whether the head's item is compiled only with a feature that is new, and that no older one turns on. */
export function needsNewFeature({ cfg, crate }: Availability, base: Availability): boolean {
  if (base.crate.manifest.name !== crate.manifest.name) return false
  const { features } = crate.manifest
  const older = ['default', ...base.crate.manifest.features.keys()].map((name) => `feature=${name}`)
  const had = withImplied(older, features)
  const isNew = (option: string): boolean => isFeature(option) && features.has(option.slice(8)) && !had.has(option)
  return cfg.every((options) => options.some(isNew))
}
