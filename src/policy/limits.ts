import type { FileContent } from '../core/source.js'

export const PAST_ALLOWANCE = "the change's files are over the limit of 64 MB in all"
export const PAST_LIMITS = 'the change needs more time or memory than a check may use'

/** Such a file could have been read in a smaller change, so its name is no sign that the rules do not need it. */
export function isCrowdedOut(content: FileContent): content is { readonly unreadable: string } {
  return typeof content === 'object' && [PAST_ALLOWANCE, PAST_LIMITS].includes(content?.unreadable ?? '')
}
