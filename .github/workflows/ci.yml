name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Test on Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - run: npm test
      - run: npm run test:long

  # The integration and window tests lean on bubblewrap, /proc, util-linux's `script` and X11. These need none of them.
  portable:
    name: Test on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - run: npm run build
      - run: npm run check:types
      # Those left out on Windows make symbolic links, or give the policy POSIX paths.
      - run: >-
          npx vitest run test/unit
          ${{ runner.os == 'Windows' && '--exclude "**/{agent-files,browser,imports,policy,spelling}.test.ts"' || '' }}

  package:
    name: Package on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      # Signed ad hoc on macOS, and not at all on Windows.
      - run: npm run package
      - uses: actions/upload-artifact@v7
        with:
          name: cadre-${{ runner.os }}-${{ runner.arch }}
          path: |
            release/*.AppImage
            release/*.deb
            release/*.dmg
            release/*.exe
          if-no-files-found: error
          compression-level: 0
      # The job in the window skips itself off Linux, where it would move the real mouse.
      - run: npm run test:installs
      - if: runner.os == 'Linux'
        name: The deb puts cadre on the path
        run: sudo apt-get install -y ./release/*.deb && cadre --version
