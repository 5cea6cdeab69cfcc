// The rules are at pkg.go.dev/cmd/go#hdr-Build_constraints.

const UNIX = 'linux darwin aix android dragonfly freebsd hurd illumos ios netbsd openbsd solaris'.split(' ')
const SYSTEMS = [...UNIX, ...'windows js plan9 wasip1 zos'.split(' ')]
const PROCESSORS = 'amd64 arm64 386 arm loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm'.split(' ')
const SUFFIX = new RegExp(`(?:_(${SYSTEMS.join('|')}))?(?:_(${PROCESSORS.join('|')}))?\\.go$`)
const MAX_TOKENS = 200

/** The systems on which today's Go builds a file with no `-tags`. `header` is what precedes the package clause. */
export function systemsOf(path: string, header: string): readonly string[] {
  const [, system, processor] = SUFFIX.exec(path) ?? []
  const tokens = (constraintOf(header).match(/[\w.]+|&&|\|\||[!()]/g) ?? []).slice(0, MAX_TOKENS)
  const systems = system ? [system] : SYSTEMS
  if (tokens.length === 0) return systems
  return systems.filter((each) =>
    (processor ? [processor] : PROCESSORS).some((cpu) =>
      holds(tokens, (tag) => (tag === 'unix' ? UNIX.includes(each) : [each, cpu].includes(tag) || isAlwaysSet(tag))),
    ),
  )
}

const isAlwaysSet = (tag: string): boolean => /^(go1\.\d+|gc|cgo)$/.test(tag)

function constraintOf(header: string): string {
  const older = Array.from(header.matchAll(/^\/\/ ?\+build (.*)/gm), ([, line = '']) => {
    return `(${line.trim().replace(/\s+/g, '||').replaceAll(',', '&&')})`
  })
  return /^\/\/go:build (.*)/m.exec(header)?.[1] ?? older.join('&&')
}

function holds(tokens: readonly string[], isSet: (tag: string) => boolean): boolean {
  let at = 0
  const operands = (operator: string, operand: () => boolean): boolean[] => {
    const values = [operand()]
    while (tokens[at] === operator) {
      at++
      values.push(operand())
    }
    return values
  }
  const either = (): boolean => operands('||', () => operands('&&', single).every(Boolean)).some(Boolean)
  const single = (): boolean => {
    const token = tokens[at++] ?? ''
    if (token === '!') return !single()
    if (token !== '(') return isSet(token)
    const value = either()
    at++
    return value
  }
  return either()
}
