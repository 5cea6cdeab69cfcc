import type { ChangeSource, FileContent, FileRequest } from '../../../core/source.js'
import type { Inspection } from '../../../policy/report.js'
import type { Settings } from '../../../policy/settings.js'

export interface InspectionRequest extends Pick<ChangeSource, 'files' | 'unlisted' | 'messages'> {
  readonly settings: Settings
  readonly canList: boolean
}

/** What the rules ask of the change's source, which stays on the main thread. */
export type Question = { readonly kind: 'read'; readonly requests: readonly FileRequest[] } | { readonly kind: 'list' }

export type ToThread =
  | { readonly kind: 'start'; readonly request: InspectionRequest }
  /** An answer comes in parts, so that no one message takes long to copy. */
  | { readonly kind: 'answer'; readonly id: number; readonly part: readonly FileContent[]; readonly isLast: boolean }

export type FromThread =
  | (Question & { readonly id: number })
  | { readonly kind: 'ready' }
  | { readonly kind: 'done'; readonly inspection: Inspection }
