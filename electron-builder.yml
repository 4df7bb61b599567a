# `npm run package` builds for the system that it runs on, whose native modules are the ones that npm installed.
appId: app.cadre.desktop
directories:
  output: release
  buildResources: packaging
publish: null
icon: resources/icons/icon.svg
electronLanguages: [en-US, zh-CN]
# Every native module ships prebuilt for Node-API, which Electron also speaks.
npmRebuild: false
afterExtract: scripts/after-extract.ts

# One list for all systems: a system's own list of exclusions would bring in the whole checkout.
files:
  - dist/**
  - resources/**
  - schemas/**
  - LICENSE
  # The texts are bundled into dist/.
  - '!{dist/.built,resources/locales,resources/icons/icon.svg}'
  # Sources, maps and what compiles them.
  - '!**/node_modules/**/*.{map,ts,mts,cts,c,cpp,h,hh,gyp,gypi}'
  - '!**/node_modules/**/{README,readme,CHANGELOG,changelog,HISTORY,History}*'
  - '!**/node_modules/{node-addon-api,node-api-headers,cmake-js}/**'
  - '!**/node_modules/{@jimp/*,@parcel/watcher,better-sqlite3,image-q}/{src,deps,es,test}/**'
  - '!**/node_modules/{jimp/{browser,es,fonts},@jimp/plugin-print/fonts,pako/dist,x11/{autogen,browser,docs,website}}/**'
  - '!**/node_modules/pngjs/browser.js'
  - '!**/node_modules/@nut-tree-fork/libnut-*/build/{*ninja*,.ninja*}'
  # Of TypeScript only the native server runs, and of Playwright only the library.
  - '!**/node_modules/typescript/{bin,dist,enums,lib,schemas,vendor}/**'
  - '!**/node_modules/{playwright/lib,playwright-core/lib/vite,playwright-core/bin}/**'
  # Local models run on prebuilt CPU, Vulkan or Metal code. CUDA's would add 600 MB.
  - '!**/node_modules/node-llama-cpp/{templates/**,llama/{addon,cmake,toolchains,patches}/**,llama/gitRelease.bundle}'
  - '!**/node_modules/@node-llama-cpp/*-cuda*/**'
  # Other systems' binaries.
  - '!**/node_modules/@node-llama-cpp/!(${os}-${arch}*)/**'
  - '!**/node_modules/@nut-tree-fork/libnut-!(${platform})/**'
  - '!**/node_modules/clipboardy/fallbacks/!(${os}*)/**'
  - '!**/node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'

# Other programs cannot see into the archive: the system's loader, the sandbox, and the user's editor.
asar:
  smartUnpack: false
asarUnpack:
  - '**/*.node'
  - resources/**
  - schemas/**
  - '**/node_modules/{@napi-rs/canvas-*,@nut-tree-fork/libnut-*,@vscode/ripgrep-*,@typescript/*,@node-llama-cpp/*}/**'
  - '**/node_modules/clipboardy/fallbacks/**'

extraResources:
  # electron-builder drops every .d.ts of a dependency, and these are the server's standard library.
  - from: node_modules/@typescript/typescript-${platform}-${arch}/lib
    to: app.asar.unpacked/node_modules/@typescript/typescript-${platform}-${arch}/lib
    filter: '*.d.ts'

electronFuses:
  # The command line and the child processes are the app's own Node.
  runAsNode: true
  # Off, it would also ignore NODE_EXTRA_CA_CERTS, which company proxies need.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

# This runtime needs no libfuse2, and its desktop entry leaves Chromium's sandbox on.
toolsets:
  appimage: 1.0.3

linux:
  target: [AppImage, deb]
  category: Development
  maintainer: The Cadre authors
  # `cadre` is the command line.
  executableName: cadre-app
  syncDesktopName: true
  extraResources: &shellLauncher
    from: packaging/cadre
    to: bin/cadre
deb:
  recommends: [bubblewrap, socat, git, xvfb]
  # fpm takes its options first, and then files to add.
  fpm: ['--depends=libasound2t64 | libasound2', --depends=libgbm1, packaging/deb/cadre=/usr/bin/cadre]

mac:
  target: dmg
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: packaging/entitlements.plist
  entitlementsInherit: packaging/entitlements.plist
  extendInfo:
    NSAccessibilityUsageDescription: Cadre moves the pointer and types when you let an agent control the desktop.
    NSScreenCaptureUsageDescription: Cadre takes screenshots when you let an agent control the desktop.
    NSLocalNetworkUsageDescription: Cadre reaches the model servers and sites on your network that you point it to.
  extraResources: *shellLauncher

win:
  target: nsis
  extraResources:
    from: packaging/cadre.cmd
    to: bin/cadre.cmd
