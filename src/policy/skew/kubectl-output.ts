import type { ComponentVersion } from './instance.js'

/** What one run of `kubectl version` printed. The versions hold nothing but letters, digits and `._+-`. */
export interface KubectlOutput {
  readonly client: string
  readonly server: string
}

// Every repetition here is bounded, so the time is linear in the text's length. The patterns are strict about
// case, the "v" and `Major:`, since Docker, virtctl and others print much the same words about themselves.
const VERSION = String.raw`(v\d{1,4}\.\d{1,3}\.\d{1,4}(?:[-+][\w.+-]{0,60})?)`
const AS_TEXT = String.raw`(Client|Server)\sVersion:\s{0,20}(?:version\.Info\{\s{0,20}Major:[^}]{0,80}?GitVersion:\s?["“])?`
const AS_DATA = String.raw`(client|server)Version"?:(?:(?!(?:client|server)Version)[^}]){0,600}?gitVersion"?:\s{0,20}["']?`
const PROMPT = String.raw`[$%❯] ([\w./ -]{1,60}?) version\b`
const PART = new RegExp(`(?:${AS_TEXT}|${AS_DATA})${VERSION}|${PROMPT}`, 'g')

/** kubectl, its usual aliases, and the wrappers that end in its name or in `kubectl --`. */
const KUBECTL = /(?:^|[ ./])(?:kubectl(?:[-.]?v?[\d.]+|\.exe)?|k|kc|oc)(?: -.*)?$/
/** In characters: parts that lie further apart are not from one run. */
const REACH = 1000

/** The outputs of `kubectl version` in a text, in any of its forms, that name both a client and a server. */
export function kubectlOutputsIn(text: string): KubectlOutput[] {
  const outputs: KubectlOutput[] = []
  let client: string | undefined
  let isOtherProgram = false
  let previousEnd = 0

  for (const { 0: whole, 1: textSide, 2: dataSide, 3: version, 4: program, index } of text.matchAll(PART)) {
    const isNear = index - previousEnd <= REACH
    const side = (textSide ?? dataSide)?.toLowerCase()
    const usable = version?.startsWith('v1.') && !(isOtherProgram && isNear) ? version : undefined
    if (side === 'server' && usable && client && isNear) outputs.push({ client, server: usable })

    client = side === 'client' ? usable : undefined
    // A prompt speaks only for the output that comes straight after it.
    isOtherProgram = program !== undefined && !KUBECTL.test(program) && startsWithPart(text, index + whole.length)
    previousEnd = index + whole.length
  }
  return outputs
}

function startsWithPart(text: string, from: number): boolean {
  return /^.*[\s{"]+client ?Version/i.test(text.slice(from, from + 80))
}

export function versionsOf({ client, server }: KubectlOutput): ComponentVersion[] {
  return [
    { name: 'kubectl', version: client },
    { name: 'kube-apiserver', version: server },
  ]
}
