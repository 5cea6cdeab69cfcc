// Tests of a file's text that need no parser. Each passes every file in which its family can find anything.

const FRAGMENT =
  /\b(properties|responses|schema|allOf|oneOf|anyOf|enum|ref)["']?\s*:|\btype["']?\s*:\s*["']?(object|array|string|integer|number|boolean)\b/
const MANIFEST = /^(apiVersion|jobs):/m

/** A part of an OpenAPI description, which another file refers to. */
export function mayBeFragment(text: string): boolean {
  return FRAGMENT.test(text) && !MANIFEST.test(text)
}

export const mayBeCrd = (text: string): boolean => text.includes('CustomResourceDefinition')
export const mayBeOpenApi = (text: string): boolean => /openapi|swagger/.test(text) || mayBeFragment(text)
export const mayBeJsonSchema = (text: string): boolean =>
  /\$schema|properties|def(inition)?s|(one|any|all)Of/.test(text)
export const mayBeManifest = (text: string): boolean => text.includes('apiVersion')
export const mayBeCallable = (text: string, path: string): boolean =>
  !path.startsWith('.github/workflows/') || /\/action\.ya?ml$/.test(path) || text.includes('workflow_call')
