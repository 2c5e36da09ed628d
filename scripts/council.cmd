@echo off
rem Runs the council helper from cmd or PowerShell: COUNCIL_BIN, or the helper that came in
rem this archive, or else the one that the sh launcher finds, downloads or builds.
setlocal DisableDelayedExpansion
set "COUNCIL_LAUNCHER=%~f0"
rem A project must not be able to supply a program that is named here.
set "NoDefaultCurrentDirectoryInExePath=1"
set "council_scripts=%~dp0"

set "council_helper=%COUNCIL_BIN%"
if not defined council_helper goto bundled
if exist "%council_helper%" goto run
>&2 echo error: NO_HELPER: COUNCIL_BIN names a file that does not exist
>&2 echo help: point it at a built helper, or unset it
goto failed

:bundled
set "council_helper=%council_scripts%..\libexec\council_windows_arm64.exe"
if /i "%PROCESSOR_ARCHITECTURE%"=="ARM64" if exist "%council_helper%" goto run
set "council_helper=%council_scripts%..\libexec\council_windows_amd64.exe"
if exist "%council_helper%" goto run

rem Git for Windows has sh in bin, one or two directories above the git on PATH.
set "council_git="
for %%G in (git.exe) do set "council_git=%%~$PATH:G"
if not defined council_git goto no_shell
for %%G in ("%council_git%") do set "council_git=%%~dpG"
set "council_sh=%council_git%..\bin\sh.exe"
if not exist "%council_sh%" set "council_sh=%council_git%..\..\bin\sh.exe"
if not exist "%council_sh%" goto no_shell
set "council_script=%council_scripts:\=/%council"
if "%~1"=="hook" goto hook

set "council_helper="
for /f "delims=" %%H in ('call "%council_sh%" "%council_script%" --helper-path') do set "council_helper=%%H"
if not defined council_helper goto failed

:run
"%council_helper%" %*
exit /b %ERRORLEVEL%

:hook
"%council_sh%" "%council_script%" %*
exit /b %ERRORLEVEL%

:no_shell
>&2 echo error: NO_HELPER: this copy of the plugin has no helper for this machine, and getting one needs Git for Windows on PATH
>&2 echo help: install the plugin's archive for Windows, or install Git for Windows

:failed
if "%~1"=="hook" exit /b 0
exit /b 1
