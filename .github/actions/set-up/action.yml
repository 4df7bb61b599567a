name: Set up
description: Node, and on Linux what the tests drive

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: 26
        cache: npm
    - if: runner.os == 'Linux'
      uses: actions/setup-go@v7
      with:
        go-version: '1.27'
        cache: false
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        # Ubuntu's own gopls is too old for this Go.
        go install golang.org/x/tools/gopls@latest
        # Ubuntu denies user namespaces to programs without an AppArmor profile, and both sandboxes need them.
        sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
        sudo env "PATH=$PATH" node scripts/bootstrap.js system
