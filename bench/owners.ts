// Parses every OWNERS and OWNERS_ALIASES file at a clone's HEAD, then times the owners of every path.
import { Command } from 'commander'
import { followingLinks } from '../src/core/links.js'
import { IS_LINK } from '../src/core/source.js'
import { readAliases } from '../src/features/review/owners/aliases.js'
import { isOwnersFile, readOwnersFile } from '../src/features/review/owners/owners-file.js'
import { loadOwnership, type ReadFiles } from '../src/features/review/owners/ownership.js'
import { suggestApprovers } from '../src/features/review/owners/suggest.js'
import { Git } from '../src/git/git.js'
import { listTree, readEntries } from '../src/git/objects.js'

const program = new Command('npx tsx bench/owners.ts')
  .argument('<repository...>', 'git directories')
  .option('--list', 'print only the owners of each path, as lines of JSON')
  .parse()

for (const directory of program.args) {
  const git = await Git.open(directory)
  const tree = await listTree(git, 'HEAD')
  const paths = [...tree.keys()]
  const files = paths.filter((path) => /(^|\/)OWNERS(_ALIASES)?$/.test(path))
  const found = await followingLinks(files, async (wanted) => {
    const entries = wanted.map((path) => tree.get(path))
    // A link's blob is its target.
    const texts = await readEntries(
      git,
      entries.map((entry) => entry && { ...entry, mode: 0o100644 }),
    )
    return texts.map((text, index) =>
      entries[index]?.mode === 0o120000 && typeof text === 'string' ? { unreadable: IS_LINK, target: text } : text,
    )
  })
  const contents = new Map(found.map((content, index) => [files[index] ?? '', content]))
  const read: ReadFiles = async (wanted) => wanted.map((path) => contents.get(path) ?? null)

  const start = performance.now()
  const ownership = await loadOwnership(paths, read)
  const owners = paths.map((path) => ownership.of(path))
  const resolved = performance.now()
  const suggested = suggestApprovers(owners, { author: '', seed: 1 })
  const end = performance.now()
  if (program.opts<{ list?: boolean }>().list) {
    for (const path of paths) console.log(JSON.stringify({ path, ...ownership.of(path) }))
    continue
  }

  console.log(`\n${directory}`)
  let problems = 0
  // Vendored files have no say, but they are real samples of the format.
  for (const [path, content] of contents) {
    const { problem } = (path.endsWith('_ALIASES') ? readAliases(content) : await readOwnersFile(path, content)) ?? {}
    if (!problem) continue
    console.log(`${path}:${problem.line} ${problem.message}`)
    problems++
    process.exitCode = 1
  }
  const counting = files.filter((path) => path === 'OWNERS_ALIASES' || isOwnersFile(path)).length
  console.log(`${files.length} files, of which ${counting} count and ${problems} are broken`)
  console.log(`The owners of ${paths.length} paths in ${(resolved - start).toFixed(0)} ms`)
  console.log(`${suggested.length} approvers for them all in ${(end - resolved).toFixed(0)} ms`)
}
