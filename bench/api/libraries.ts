// Made-up libraries of any size, in each language that the `api` rule reads.
import type { Files } from '../../sandbox/git.js'

const METHODS = [1, 2, 3, 4]
const FILES_IN_A_GO_PACKAGE = 20

interface Library {
  /** Its manifest, and whatever exports the files with these numbers. */
  readonly frame: (numbers: readonly number[]) => Files
  readonly path: (number: number) => string
  readonly header?: string
  readonly typesInFile: number
  /** Text, and what replaces it, to change a declaration without breaking anyone. */
  readonly harmless: readonly [string, string]
  readonly type: (name: string) => string
}

export const LIBRARIES: Readonly<Record<'Go' | 'Python' | 'Rust' | 'TypeScript', Library>> = {
  Go: {
    harmless: ['Area int', 'Area int\n\tMast int'],
    typesInFile: 4,
    frame: () => ({ 'go.mod': 'module example.com/ship\n\ngo 1.22\n' }),
    path: (number) => `deck${Math.floor(number / FILES_IN_A_GO_PACKAGE)}/m${number}.go`,
    header: 'package deck\n\n',
    type: (name) =>
      `// ${name} is a sail.\ntype ${name} struct {\n\tArea int\n}\n${METHODS.map(
        (m) => `\nfunc (s *${name}) Hoist${m}(x int, y string) int {\n\treturn s.Area + x*2\n}\n`,
      ).join('')}`,
  },
  Python: {
    harmless: ['y=None', 'y=None, z=None'],
    typesInFile: 12,
    frame: (numbers) => ({
      'pyproject.toml': '[project]\nname = "ship"\n',
      'ship/__init__.py': numbers.map((number) => `from .m${number} import *\n`).join(''),
    }),
    path: (number) => `ship/m${number}.py`,
    type: (name) =>
      `class ${name}:\n    """A sail."""\n    def __init__(self, area, mast=1):\n        self.area = area\n${METHODS.map(
        (m) => `    def hoist${m}(self, x: int, *, y=None) -> int:\n        return self.area + x * 2\n`,
      ).join('')}`,
  },
  Rust: {
    harmless: ['pub fn', 'pub const fn'],
    typesInFile: 4,
    frame: (numbers) => ({
      'Cargo.toml': '[package]\nname = "ship"\nversion = "1.0.0"\nedition = "2021"\n',
      'src/lib.rs': numbers.map((number) => `pub mod m${number};\n`).join(''),
    }),
    path: (number) => `src/m${number}.rs`,
    type: (name) =>
      `/// A sail.\npub struct ${name} {\n    pub area: u32,\n}\n\nimpl ${name} {\n${METHODS.map(
        (m) => `    pub fn hoist${m}(&self, x: u32, y: &str) -> u32 {\n        self.area + x * 2\n    }\n`,
      ).join('')}}\n`,
  },
  TypeScript: {
    harmless: ['y?: string', 'y?: string, z?: string'],
    typesInFile: 4,
    frame: (numbers) => ({
      'package.json': '{ "name": "ship", "version": "1.0.0", "exports": "./src/index.ts" }\n',
      'src/index.ts': numbers.map((number) => `export * from './m${number}.js'\n`).join(''),
    }),
    path: (number) => `src/m${number}.ts`,
    type: (name) =>
      `/** A sail. */\nexport class ${name} {\n  area: number = 1\n${METHODS.map(
        (m) => `  hoist${m}(x: number, y?: string): number {\n    return this.area + x * 2\n  }\n`,
      ).join('')}}\n`,
  },
}

/** A library's source files. `lost` is how many types each has lost. */
export function sources(
  { path, header = '', typesInFile, type }: Library,
  amount: number,
  lost = 0,
): Record<string, string> {
  const file = (number: number): string =>
    header + Array.from({ length: typesInFile - lost }, (_, at) => type(`Sail${number}x${at}`)).join('\n')
  return Object.fromEntries(Array.from({ length: amount }, (_, number) => [path(number), file(number)]))
}

export function whole(library: Library, amount: number): Files {
  return { ...library.frame(Array.from({ length: amount }, (_, number) => number)), ...sources(library, amount) }
}
