export type {
  ChangedFile,
  ChangeMessage,
  ChangeSource,
  FileContent,
  FileRequest,
  ReleaseHistory,
  TagPosition,
} from '../core/source.js'
export { checkCompatibility } from './check.js'
export type { Protocol } from './data/protocols.js'
export type { Examined, Finding, Report, Severity, Skipped } from './report.js'
export type { ApiDocs, Area, ClusterRange, Pair, PairValue, Settings } from './settings.js'
export { checkSkew, type SkewOptions, type SkewVerdict } from './skew/check.js'
export type { ComponentVersion } from './skew/instance.js'
export type { SkewWindow } from './skew/window.js'
