name: fix-and-review
description: Fixes a fault, runs the tests, and has the change reviewed, until both pass.
inputs:
  test: { type: command, default: npm test, description: The command that runs the tests. }
steps:
  - id: fix
    agent: general
    prompt: |
      {{input}}

      First show the fault with a test that fails, then mend its cause. The tests are run with: {{inputs.test}}
  - id: tests
    run: '{{inputs.test}}'
    needs: [fix]
    onFail: { goto: fix, max: 3 }
  - id: review
    agent: code-review
    gate: true
    needs: [tests]
    prompt: 'Review the change to these files: {{steps.fix.files}}'
    onFail: { goto: fix, max: 2 }
