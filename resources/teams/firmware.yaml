name: firmware
description: Specifies, codes, builds and tests a change to embedded firmware, in an emulator or on a board.
inputs:
  toolchain: { default: arm-none-eabi-, description: The prefix of the compiler's name. }
  board: { default: lm3s6965evb, description: The board that the Makefile builds for. }
  serialPort: { default: '', description: "A real board's port, such as /dev/ttyUSB0. Empty means the emulator." }
  manual: { default: '', description: The address of a datasheet or protocol to fetch first. }
env:
  TOOLCHAIN: '{{inputs.toolchain}}'
  BOARD: '{{inputs.board}}'
  SERIAL_PORT: '{{inputs.serialPort}}'
agents:
  docs-fetcher:
    description: Fetches a manual and keeps what the job needs of it.
    tools: [webfetch, websearch, codesearch, browser, write]
    browser: observe
    instructions: You take notes from manuals, web or PDF. Read them with webfetch, and with the browser only if they need scripts. Keep numbers, register names and formats exact, and give the address and section of each.
  spec-writer:
    description: Specifies a change to firmware.
    tools: [read, list, glob, grep, write, edit]
    instructions: >-
      You specify changes to firmware, for a coder and a tester who work side by side and see only your file. Read the
      code and docs/ first. Fix every byte that goes in or comes out, and the edge cases, with worked examples.
  firmware-coder:
    description: Writes embedded C.
    tools: [read, list, glob, grep, write, edit, bash]
    instructions: >-
      You write embedded C in the project's style, with no heap, and bounds on every buffer. Check that it compiles with
      "${TOOLCHAIN}gcc" -fsyntax-only; a later step builds and tests it. Never flash a board.
  firmware-tester:
    description: Writes tests that drive firmware through its serial port.
    tools: [read, list, glob, grep, write, edit, bash]
    instructions: >-
      You write tests that feed firmware over its serial port and assert on its log, in the manner of those in tests/.
      Take what is expected from the specification, never from the code, and compute checksums with a command. The code
      is being written beside you, so a later step runs your tests.
steps:
  - id: docs
    agent: docs-fetcher
    if: inputs.manual
    writes: [docs/**]
    maxTurns: 12
    prompt: Read {{inputs.manual}}, and write what the job needs of it to a file in docs/.
  - id: spec
    agent: spec-writer
    needs: [docs]
    writes: [spec/**]
    maxTurns: 12
    prompt: 'Specify this in a file in spec/: {{input}}'
  - id: code
    agent: firmware-coder
    needs: [spec]
    writes: [src/**]
    maxTurns: 25
    prompt: Make the change in src/, as {{steps.spec.files}} says.
  - id: tests
    agent: firmware-tester
    needs: [spec]
    writes: [tests/**]
    maxTurns: 15
    prompt: Add tests to tests/ for what {{steps.spec.files}} says, with bad input too.
  - id: build
    run: make
    needs: [code]
    writes: [build/**]
    timeout: 600
    onFail: { goto: code, max: 3 }
  - id: flash
    run: make flash
    if: inputs.serialPort
    needs: [build]
    writes: [build/**]
    devices: ['{{inputs.serialPort}}']
    repeatable: false
  - id: test
    run: make test
    needs: [flash, tests]
    writes: [build/**]
    devices: ['{{inputs.serialPort}}']
    timeout: 300
    onFail: { goto: code, max: 2 }
