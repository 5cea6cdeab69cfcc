/** Ids are made from these names, so they must not change. */
export type BreakingKind =
  | 'package renamed'
  | 'removed'
  | 'renumbered'
  | 'number reused'
  | 'number taken'
  | 'reservation dropped'
  | 'type changed'
  | 'label changed'
  | 'required added'
  | 'required removed'
  | 'default changed'
  | 'oneof joined'
  | 'oneof left'
  | 'call removed'
  | 'call changed'

export type NoticeKind = 'added' | 'deprecated' | 'retired' | 'deleted' | 'renamed' | 'retyped' | 'oneof added'

/** One way in which the head differs from the base. All of its text is raw. */
export interface ProtoDifference {
  readonly kind: BreakingKind | NoticeKind
  /** A full name. */
  readonly subject: string
  readonly line: number
  readonly from?: string | number
  readonly to?: string | number
}
