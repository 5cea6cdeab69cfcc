/** The part of a structured logger that the inner layers use. Users' text goes in `fields`, never in `message`. */
export interface Log {
  info(fields: object, message: string): void
  warn(fields: object, message: string): void
  error(fields: object, message: string): void
}

/** For work whose report names every failure, which a log would only say twice. */
export const SILENT: Log = { info() {}, warn() {}, error() {} }
