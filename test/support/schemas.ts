import { dump, load } from 'js-yaml'
import type { FileContent, Settings } from '../../src/policy/index.js'
import { reportOn } from './change.js'

/** A CRD whose one version has `spec` on line 16, written in flow style. */
export function crdFile(spec: string, name = 'Widget') {
  return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ${name.toLowerCase()}s.example.org
spec:
  names: { kind: ${name}, plural: ${name.toLowerCase()}s }
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { ${spec} }
`
}

export function apiFile(paths: object, rest: object = {}) {
  const version = 'swagger' in rest ? {} : { openapi: '3.1.0' }
  return dump(load(JSON.stringify({ ...version, info: { title: 'Pets' }, paths, ...rest })))
}

type Files = Record<string, FileContent>

/** Each finding as its severity and the clause that says what changed, then each skipped path. */
export async function outcomeOf(base: Files, head: Files, settings?: Settings) {
  const { findings, skipped } = await reportOn(base, head, settings)
  const clause = (message: string) => message.split(/\. (?=[A-Z])/)[0]?.replace(/^The (CRD|API) `[^`]*` |`/g, '')
  return [
    ...findings.map(({ severity, message }) => `${severity}: ${clause(message)}`),
    ...skipped.map(({ path }) => `skipped: ${path}`),
  ]
}
