appId: app.cadre.desktop
directories:
  output: release
files:
  - dist/**
  - resources/**
  - '!**/*.map'
# Native modules and programs cannot be loaded or started from inside the archive.
asarUnpack:
  - '**/*.node'
  - node_modules/@napi-rs/canvas-*/**
  - node_modules/@nut-tree-fork/libnut-*/**
  - node_modules/@vscode/ripgrep*/**
  - node_modules/@typescript/**
# Every native module ships prebuilt for Node-API, which Electron also speaks.
npmRebuild: false
icon: resources/icons/icon.png
# runAsNode stays on, because the desktop driver is a Node child process.
electronFuses:
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  resetAdHocDarwinSignature: true
linux:
  target: [AppImage, tar.gz]
  category: Development
  # `cadre` is the command line.
  executableName: cadre-app
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
