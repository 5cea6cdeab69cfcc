/** The part of a structured logger that the inner layers use. Users' text goes in `fields`, never in `message`. */
export interface Log {
  info(fields: object, message: string): void
  warn(fields: object, message: string): void
  error(fields: object, message: string): void
}
