version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gochecksumtype
    - intrange
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    # Which folder may import which. A learner has no path to a target.
    depguard:
      rules:
        concepts:
          files: ["${base-path}/concepts/**", "!$test"]
          deny:
            - pkg: github.com/fallible/fallible/learners
            - pkg: github.com/fallible/fallible/proto
            - pkg: github.com/fallible/fallible/client
            - pkg: github.com/fallible/fallible/server
            - pkg: github.com/fallible/fallible/cmd
        learners:
          files: ["${base-path}/learners/**", "!$test"]
          deny:
            - pkg: github.com/fallible/fallible/proto
            - pkg: github.com/fallible/fallible/client
            - pkg: github.com/fallible/fallible/server
            - pkg: github.com/fallible/fallible/cmd
        proto:
          files: ["${base-path}/proto/**", "!$test"]
          deny:
            - pkg: github.com/fallible/fallible/learners
            - pkg: github.com/fallible/fallible/client
            - pkg: github.com/fallible/fallible/server
            - pkg: github.com/fallible/fallible/cmd
        client:
          files: ["${base-path}/client/**", "!$test"]
          deny:
            - pkg: github.com/fallible/fallible/server
            - pkg: github.com/fallible/fallible/cmd
        server:
          files: ["${base-path}/server/**", "!$test"]
          deny:
            - pkg: github.com/fallible/fallible/learners
            - pkg: github.com/fallible/fallible/client
            - pkg: github.com/fallible/fallible/cmd
        pure: # no network, storage, clock or global randomness
          files: ["${base-path}/concepts/**", "${base-path}/learners/**", "${base-path}/server/teacher/**", "${base-path}/server/adversary/**", "${base-path}/server/switches/**", "${base-path}/server/systems/**", "!$test"]
          deny:
            - pkg: crypto/rand
            - pkg: database
            - pkg: google.golang.org/grpc
            - pkg: math/rand$
            - pkg: net$
            - pkg: net/http
            - pkg: os
            - pkg: time
        direct: # only tests may go round the protocol
          files: ["$all", "!$test", "!${base-path}/cmd/fallible/suite/**"]
          deny:
            - pkg: github.com/fallible/fallible/cmd/fallible/direct
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^rand\.(N|(Int|Uint|Float|Perm|Shuffle|Norm|Exp)[A-Za-z0-9]*)$
          pkg: ^math/rand/v2$
          msg: draw from a seeded stream, such as concepts.Rand
    misspell:
      ignore-rules: [spelt]
  exclusions:
    generated: strict
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
