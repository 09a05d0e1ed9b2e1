- id: burunner
  name: burunner check
  description: Checks burunner suites. Builds burunner with cargo on first use.
  language: rust
  entry: burunner check --only-suites
  types_or: [yaml, json]
  require_serial: true

- id: burunner-system
  name: burunner check
  description: Checks burunner suites with the burunner that is on PATH.
  language: system
  entry: burunner check --only-suites
  types_or: [yaml, json]
  require_serial: true
