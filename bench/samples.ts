import type { Files } from '../sandbox/git.js'

const repeat = (times: number, text: (index: number) => string): string =>
  Array.from({ length: times }, (_, index) => text(index)).join('')

/** About 180 bytes a field. */
export function crd(name: string, fields: number): string {
  const field = (index: number): string => `          field${index}:
            description: How much of the cargo goes into hold number ${index}, in tonnes.
            type: integer
            format: int32
            minimum: 0
`
  return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ${name}s.example.com
spec:
  group: example.com
  names: { kind: ${name}, plural: ${name}s }
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
${repeat(fields, field)}`
}

export function goMod(name: string, minor: number): string {
  return `module example.com/${name}\n\nrequire k8s.io/apiserver v0.${minor}.0\n`
}

/** Sets of five files. From before to after, four of each set lose something that users rely on. */
export function mixedFiles(sets: number, side: 'before' | 'after'): Files {
  const size = side === 'before' ? 20 : 19
  const set = (_: unknown, id: number): [string, string][] => [
    [`crds/${id}.yaml`, crd(`kind${id}`, size)],
    [
      `api/${id}.proto`,
      `syntax = "proto3";\npackage p${id};\nmessage M {\n${repeat(size, (n) => `  string f${n} = ${n + 1};\n`)}}\n`,
    ],
    [
      `cmd/${id}/main.go`,
      `package main\n\nimport "flag"\n\nfunc main() {\n${repeat(size, (n) => `\tflag.String("opt-${id}-${n}", "", "An option.")\n`)}}\n`,
    ],
    [
      `pkg/${id}/config/types.go`,
      `package config\n\ntype Hold${id}Config struct {\n${repeat(size, (n) => `\tF${n} string \`json:"key${id}x${n}"\`\n`)}}\n`,
    ],
    [`docs/${id}.md`, `There are ${size}.\n`],
  ]
  return Object.fromEntries(Array.from({ length: sets }, set).flat())
}
