/** The standard library's types that are most often embedded or passed, and its aliases, by import path. */
export const STANDARD_LIBRARY: ReadonlyMap<string, string> = new Map(
  Object.entries({
    builtin: `type any = interface{}
      type byte = uint8
      type rune = int32
      type error interface{ Error() string }`,
    context: `import "time"
      type Context interface {
        Deadline() (time.Time, bool); Done() <-chan struct{}; Err() error; Value(key any) any
      }`,
    errors: 'func New(text string) error',
    fmt: `type Stringer interface{ String() string }
      func Errorf(format string, a ...any) error`,
    io: `type Reader interface{ Read(p []byte) (int, error) }
      type Writer interface{ Write(p []byte) (int, error) }
      type Closer interface{ Close() error }
      type Seeker interface{ Seek(offset int64, whence int) (int64, error) }
      type ReadCloser interface{ Reader; Closer }
      type WriteCloser interface{ Writer; Closer }
      type ReadWriter interface{ Reader; Writer }
      type ReadSeeker interface{ Reader; Seeker }
      type ReadWriteCloser interface{ Reader; Writer; Closer }`,
    'net/http': `type Handler interface{ ServeHTTP(w ResponseWriter, r *Request) }
      type RoundTripper interface{ RoundTrip(r *Request) (*Response, error) }`,
    os: `import "io/fs"
      type DirEntry = fs.DirEntry
      type FileInfo = fs.FileInfo
      type FileMode = fs.FileMode
      type PathError = fs.PathError`,
    'golang.org/x/net/context': `import "context"
      type Context = context.Context`,
  }),
)

export const BASIC = /^(u?int(8|16|32|64|ptr)?|float(32|64)|complex(64|128)|string|bool)$/

/** A defined type may grow along one of these without losing a value, on any platform. */
export const WIDENINGS: readonly (readonly string[])[] = [
  ['int8', 'int16', 'int32', 'int', 'int64'],
  ['uint8', 'uint16', 'uint32', 'uint', 'uint64'],
  ['float32', 'float64'],
  ['complex64', 'complex128'],
]
