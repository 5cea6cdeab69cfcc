/** A file is not valid in its format, or is past a bound. */
export class FormatError extends Error {
  override readonly name = 'FormatError'

  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message)
  }
}
