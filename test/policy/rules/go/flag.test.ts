import fc from 'fast-check'
import { expect, test } from 'vitest'
import { reportOn } from '../../../support/change.js'
import { define, findingsOf, program } from '../../../support/go.js'

const edit = (before: string, after: string, imports?: string) =>
  findingsOf({ 'main.go': program(before, imports) }, { 'main.go': program(after, imports) })
const library = (body: string) => program(body).replace('func main', 'func add')
const [URFAVE, KINGPIN] = ['"github.com/urfave/cli/v2"', '"gopkg.in/alecthomas/kingpin.v2"']
const [BOTH, KEPT] = [define('old', 'kept'), define('kept')]

test.each<[string, string?]>([
  ['flag.String("old", "", "Help.")'],
  ['x := *goflag.Int("old", 0, "Help.")', 'goflag "flag"'],
  ['flag.BoolFunc("old", "Help.", set)'],
  ['flag.TextVar(&ip, "old", none, "Help.")'],
  ['set.Var(&value, "old", "Help.")'],
  ['anything.DurationVar(&wait, "old", 0, "Help.")', '"time"'],
  ['pflag.CountP("old", "o", "Help.")', '"github.com/spf13/pflag"'],
  ['f := cmd.Flags()\nf.StringToString("old", nil, "Help.")', '"github.com/spf13/cobra"'],
  ['cmd.PersistentFlags().StringSliceVarP(\n&o.A, // why\n`old`,\n"o", nil, "Help.",\n)'],
  ['QuotedVar(cmd.Flags(), &o.A, "old", nil, "Help.")'],
  ['const name = "o" + "ld"\nflag.Bool(name, false, "Help.")'],
  ['flag.Bool(names.Old, false, "Help.")', '"flag"; "example.org/names"'],
  ['quiet := false\nflag.Bool("old", true, "Help.")'],
  ['for range x {\nflag.Bool("old", false, "Help.")\n}'],
  ['app.Flags = []cli.Flag{&cli.StringFlag{Name: "old", Aliases: []string{"o"}}}', URFAVE],
  ['app.Flags = []cli.Flag{cli.BoolFlag{Name: "old, o"}}', '"github.com/urfave/cli"'],
  ['kingpin.Flag("old", "Help.").Default("1").Int()', KINGPIN],
  ['app.Command("run", "Run.").Flag("old", "Help.").Bool()', KINGPIN],
])('%s defines a flag', async (...[call, imports]) => {
  expect(await edit(call, '', imports)).toEqual(['breaking main.go:1'])
})

test.each<[string, string?]>([
  ['log.Info("started", zap.String("old", value), slog.Int("count", 1))'],
  ['viper.GetString("old")'],
  ['c.String("old")', URFAVE],
  ['cmd.Flag("old")', KINGPIN],
  ['stats.Int64("old", "A measure.", "ms")', '"flag"; "go.opencensus.io/stats"'],
  ['env.StringVar(&home, "old", "", "Help.")', '"flag"; "example.org/env"'],
  ['if n != strings.Count("old", "o") {\n}', '"flag"; "strings"'],
  ['section.String("old", "", "Help.")', '"fmt"'],
  ['// flag.String("old", "", "Help.")'],
  ['x := `flag.String("old", "", "Help.")`'],
  ['flag.Bool("help", false, "Help.")'],
])('losing %s is nothing', async (...[call, imports]) => {
  expect(await edit(call, '', imports)).toEqual([])
})

test.each<[string, string, string, string[]]>([
  ['a removal sits where the flag was', define('a', 'old', 'b'), define('a', 'b'), ['breaking main.go:5']],
  [
    'a rename sits on the new name',
    BOTH,
    `${KEPT}\n${define('old').replace('"old"', '"new"')}`,
    ['breaking main.go:5'],
  ],
  ['it was deprecated', `${BOTH}\nfs.MarkDeprecated("old", "No.")`, KEPT, ['breaking main.go:4']],
  ['it is only marked', BOTH, `${KEPT}\nfs.MarkDeprecated("old", "No.")`, ['breaking main.go:4']],
  ['it is only read', BOTH, `${KEPT}\nviper.GetString("old")\nzap.String("old", x)`, ['breaking main.go:4']],
  ['its name is only compared', BOTH, `${KEPT}\nok := level == "old"`, ['breaking main.go:4']],
  ['many go', define('a', 'b', 'c', 'd', 'kept'), KEPT, ['breaking main.go:4']],
  ['an unrelated constant arrives', BOTH, `${KEPT}\nfs.Bool(flagOther, false, "Other.")`, ['breaking main.go:4']],
  ['it is newly deprecated', BOTH, `${BOTH}\n_ = fs.MarkDeprecated("old", "No.")`, ['notice main.go:6']],
  ['it stays deprecated', `${BOTH}\nfs.MarkDeprecated("old", "A.")`, `${BOTH}\nfs.MarkDeprecated("old", "B.")`, []],
  ['a library may define it', BOTH, `${KEPT}\nstandard.RegisterCommonFlags(x)`, ['notice main.go:5']],
  ['a library is handed the flag set', BOTH, `${KEPT}\no.Logs.AddTo(fs)`, ['notice main.go:5']],
  [
    'the library was called before',
    `${BOTH}\no.Logs.AddFlags(fs)`,
    `${KEPT}\ns.Logs.AddFlags(fs)`,
    ['breaking main.go:4'],
  ],
  ['the new call only reads flags', BOTH, `${KEPT}\nStringsFromFlag(fs, "kept")`, ['breaking main.go:4']],
  ['one is added', KEPT, BOTH, []],
  ['its help and defining call change', BOTH, `${KEPT}\nfs.VarP(v, "old", "o", "New.")`, []],
  ['it moves into a constant', BOTH, `const a = "old"\n${KEPT}\nfs.Bool(a, false, "New.")`, []],
  ['it moves into an unseen constant', BOTH, `${KEPT}\nfs.Bool(flagOld, false, "New.")`, []],
  ['an unseen constant names its variable', BOTH, `${KEPT}\nfs.StringVar(&s.old, first, "", "New.")`, []],
  ["it moves into a helper's argument", BOTH, `${KEPT}\nsecret(fs, "old")`, []],
  ['it moves into a table', BOTH, `${KEPT}\nfor _, n := range []string{"old"} {\nfs.Bool(n, false, "")\n}`, []],
  ['it is computed', define('db-url'), 'fs.String(fmt.Sprintf("%s-url", kind), "", "New.")', []],
  ['it becomes an alias', BOTH, `${KEPT}\nfs.SetNormalizeFunc(func(n string) {\nswitch n {\ncase "old":\n}\n})`, []],
])('%s', async (_, before, after, expected) => {
  expect(await edit(before, after)).toEqual(expected)
})

test('an alias of urfave/cli is a name', async () => {
  const named = (fields: string) => `x := &cli.StringFlag{${fields}}`
  const renamed = named('Name: "new", Aliases: []string{"old"}')
  expect(await edit(named('Name: "old"'), renamed, URFAVE)).toEqual([])
  expect(await edit(renamed, named('Name: "new"'), URFAVE)).toEqual(['breaking main.go:4'])
})

test("a new call of the file's own function does not downgrade a removed flag", async () => {
  const head = `${program('addFlags(fs)')}func addFlags(fs *flag.FlagSet) {\n${KEPT}\n}\n`
  expect(await findingsOf({ 'main.go': program(BOTH) }, { 'main.go': head })).toEqual(['breaking main.go:7'])
})

test('constants are followed into other changed files', async () => {
  const main = (help: string) => program(`flag.Bool(names.First, false, "${help}")`, '"flag"; "example.org/pkg/names"')
  const files = (help: string, name: string) => ({
    'main.go': main(help),
    'pkg/names/names.go': `package names\nconst First = "${name}"\n`,
  })
  expect(await findingsOf({ 'main.go': program(define('old')) }, files('A.', 'old'))).toEqual([])
  expect(await findingsOf(files('A.', 'old'), files('B.', 'new'))).toEqual(['breaking main.go:4'])
})

test('a deleted program is one notice, and a deleted subcommand one breaking finding', async () => {
  const parts = {
    'cmd/agent/app/a.go': library(define('a')),
    'pkg/agent/b.go': library(define('b')),
    'run/c.go': library(define('c', 'd')),
  }
  const main = { 'cmd/agent/main.go': program('', '\n\t"example.org/run"') }
  expect(await findingsOf({ ...parts, ...main }, {})).toEqual(['notice cmd/agent/app/a.go:1'])
  expect(await findingsOf({ 'run/c.go': parts['run/c.go'], ...main }, main)).toEqual(['breaking run/c.go:1'])
})

test('a deleted package may be replaced by a library', async () => {
  const main = (path: string) => ({ 'main.go': program('logs.AddFlags(fs)', `"${path}"`) })
  const base = { ...main('example.org/pkg/logs'), 'pkg/logs/flags.go': library(BOTH) }
  expect(await findingsOf(base, main('k8s.io/component-base/logs'))).toEqual(['notice pkg/logs/flags.go:1'])
})

test('what may be in a skipped file is not called removed', async () => {
  const head = { 'main.go': program(KEPT), 'more.go': { unreadable: 'absent' } }
  expect(await findingsOf({ 'main.go': program(BOTH) }, head)).toEqual(['notice main.go:4', 'skipped more.go'])
})

test('however flags are spread over files, exactly the missing ones are reported, under the same ids', async () => {
  const place = fc.constantFrom('a.go', 'b/b.go', 'c/c.go')
  const spread = (places: (string | null)[]) => {
    const names = (path: string) => places.flatMap((each, index) => (each === path ? [`f${index}`] : []))
    return Object.fromEntries(['a.go', 'b/b.go', 'c/c.go'].map((path) => [path, library(define(...names(path)))]))
  }
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(place, fc.option(place)), { maxLength: 3 }), async (moves) => {
      const { findings } = await reportOn(spread(moves.map(([from]) => from)), spread(moves.map(([, to]) => to)))
      const plain = await reportOn(spread(moves.map(([, to]) => (to ? null : 'a.go'))), spread([]))
      expect(findings).toHaveLength(moves.filter(([, to]) => to === null).length)
      expect(new Set(findings.map(({ id }) => id))).toEqual(new Set(plain.findings.map(({ id }) => id)))
    }),
    { numRuns: 40 },
  )
})

test('the messages', async () => {
  const marked = (name: string) => `\nfs.MarkDeprecated("${name}", "No.")`
  const { findings } = await reportOn(
    {
      'a.go': program(define('old', 'stale', 'kept') + marked('stale')),
      'b.go': library(define('kubeconfig')),
      'cp/main.go': program(define('src')),
    },
    { 'a.go': program(BOTH.replace('"old"', '"new"') + marked('kept')), 'b.go': library('standard.AddFlags(fs)') },
  )
  expect(
    findings.map(({ severity, message, advice }) => `${severity}: ${message} ${advice}`).join('\n'),
  ).toMatchSnapshot()
})

test.each([
  ['flag.Bool(flagQuiet, false, "Help.")', ['breaking main.go:4']],
  ['flag.Bool("loud", false, "Help.")', []],
])("a name's constant gets a new value, and an untouched file has %s", async (body, expected) => {
  const side = (name: string) => ({
    'main.go': program(body),
    'names.go': `package main\nconst flagQuiet = "${name}"\n`,
  })
  expect(await findingsOf(side('quiet'), side('silent'))).toEqual(expected)
})
