export { checkCompatibility } from './check.js'
export type { Examined, Finding, Report, Severity, Skipped } from './report.js'
export type { Area, ClusterRange, Settings } from './settings.js'
export type { ChangedFile, ChangeSource, FileContent, FileRequest } from './source.js'
