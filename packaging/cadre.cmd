@echo off
rem The command line, on the app's own Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Cadre.exe" "%~dp0..\app.asar\dist\cli.js" %*
