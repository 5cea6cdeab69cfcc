const MAX_SEPARATE = 3

export type Group<Item> = [Item, ...Item[]]

export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Group<Item>> {
  const groups = new Map<string, Group<Item>>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return groups
}

/** A few removals get a finding each, on its own line; more than that read better as one. */
export function fewOrOne<Item>(group: Group<Item>): Group<Item>[] {
  return group.length > MAX_SEPARATE ? [group] : group.map((item) => [item])
}
