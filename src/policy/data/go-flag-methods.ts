// The methods of FlagSet in Go's flag package and in github.com/spf13/pflag.
const TYPED =
  /^(Bool|Bytes(Hex|Base64)|Count|Duration|Float(32|64)|(Int|Uint)(8|16|32|64)?|IP(Mask|Net)?|String(Array|To(Int|Int64|String))?|Text|Time|(Bool)?Func)?(Slice)?(?<variable>Var)?(?<shorthand>PF?)?$/

/**
 * The position of the flag's name, if a method of this name and arity defines one. The arity is what tells
 * `flag.String(name, value, usage)` from `zap.String(key, value)`.
 */
export function nameArgument(method: string, arity: number): number | undefined {
  const match = TYPED.exec(method)
  const [type, variable, shorthand] = [match?.[1], match?.groups?.variable, match?.groups?.shorthand]
  if (!type && !variable) return undefined
  const besidesNameAndUsage = type === undefined || type === 'Count' ? 0 : type === 'Time' ? 2 : 1
  const position = variable ? 1 : 0
  return arity === position + 2 + besidesNameAndUsage + (shorthand ? 1 : 0) ? position : undefined
}
