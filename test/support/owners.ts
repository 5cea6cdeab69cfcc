import { loadOwnership } from '../../src/features/review/owners/ownership.js'

/** A reader of the given files, which records each call. */
export function readerOf(files) {
  const calls = []
  const read = async (paths) => {
    calls.push(paths)
    return paths.map((path) => files[path] ?? null)
  }
  return { read, calls }
}

export async function ownersOf(files, path) {
  return (await loadOwnership([path], readerOf(files).read)).of(path)
}
