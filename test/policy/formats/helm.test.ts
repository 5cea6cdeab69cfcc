import fc from 'fast-check'
import { load } from 'js-yaml'
import { expect, test } from 'vitest'
import { isTemplated, maskTemplate } from '../../../src/policy/formats/helm.js'
import { parseYaml, scalarAt } from '../../../src/policy/formats/yaml.js'

/** The masked template as data, with `?` for each templated text. */
function read(template: string) {
  const json = JSON.stringify(load(maskTemplate(template)))
  return JSON.parse(json.replace(/"[^"]*"/g, (text) => (isTemplated(text) ? '"?"' : text)))
}

test.each([
  ['a value', 'a: {{ .Values.a | quote }}\nb: 1', { a: '?', b: 1 }],
  ['part of a quoted value', 'a: "{{ include "name" . }}-x"', { a: '?' }],
  ['a key', '{{ $key }}: 1', { '?': 1 }],
  ['a choice within a line', 'a: {{ if .x }}one{{ else }}two{{ end }}', { a: '?' }],
  ['a guard', '{{- if .x }}\na: 1\n{{- end }}\nb: 2', { a: 1, b: 2 }],
  ['a guard that ends on a value', '{{- if .x }}\na: 1{{ end }}', { a: 1 }],
  ['the first of several arms', 'a:\n{{ if .x }}\n  b: 1\n{{ else if .y }}\n  - 2\n{{ end }}', { a: { b: 1 } }],
  ['a definition', '{{ define "x" }}\n{{ if .y }}\n]\n{{ end }}\n]\n{{ end }}\na: 1', { a: 1 }],
  ['comments and variables', '{{- /* "}}\n*/ -}}\n{{ $a := "}}" }}\na: 1 {{/* why */}}', { a: 1 }],
  ['a whole mapping', 'a:\n  {{- toYaml .a | nindent 2 }}\nb: 1', { a: '?', b: 1 }],
  ['further entries', 'a:\n  b: 1\n{{ toYaml .a | indent 2 }}\nc: 1', { a: { b: 1, '?': '?' }, c: 1 }],
  ['further items', 'a:\n  {{- toYaml .a | nindent 2 }}\n  - 1', { a: ['?', 1] }],
  ['entries that start beside their key', 'a: {{ toYaml .a | nindent 2 }}\n  b: 1', { a: { b: 1 } }],
  ['CRLF', '{{ if .x }}\r\na: {{ .a }}\r\n{{ end }}\r\n', { a: '?' }],
  ['an action that is never closed', 'a: write {{ to begin\nb: 1', { a: 'write {{ to begin', b: 1 }],
])('reads %s', (_, template, expected) => {
  expect(read(template)).toEqual(expected)
})

test('keeps every line where it was', () => {
  const pieces = ['{{ if .a }}', '{{ end }}', '{{ .b\n}}', '{{/*\n*/}}', '{{ $c := `\n}}` }}', '\n']
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces)), (before) => {
      const template = `${before.join('')}\n---\nkind: Job\n`
      const documents = parseYaml(maskTemplate(template))
      expect(scalarAt(documents.at(-1), 'kind')?.line).toBe(template.split('\n').length - 1)
    }),
  )
})
