const MARKER_VERSION = 1
const MARKER = /^<!-- plimsoll:v(\d+) ([a-z-]+)((?: [a-z]+=\S*)*) -->(?:\r?\n|$)/

/** What a comment of ours is for. It proves nothing: check who wrote the comment before trusting it. */
export interface Marker {
  readonly kind: string
  readonly fields: Readonly<Record<string, string>>
}

/** A comment's body, with its hidden marker on the first line. Field names are lower-case letters. */
export function marked(kind: string, fields: Marker['fields'], text: string): string {
  const pairs = Object.entries(fields).map(([name, value]) => ` ${name}=${encodeURIComponent(value)}`)
  return `<!-- plimsoll:v${MARKER_VERSION} ${kind}${pairs.join('')} -->\n${text}`
}

export function markerOf(body: string): Marker | undefined {
  const [, version, kind, pairs] = MARKER.exec(body) ?? []
  if (Number(version) !== MARKER_VERSION || kind === undefined || pairs === undefined) return undefined
  return { kind, fields: Object.fromEntries(new URLSearchParams(pairs.trim().replaceAll(' ', '&'))) }
}
