import { OLDEST_NODE } from "@hostpack/core";
import { HOMEBREW_PREFIXES, type NodeFolder, UNIX_NODE_FOLDERS, WINDOWS_NODE_FOLDERS } from "./node-folders";

// The two scripts do the same. A bundle exits with 0 or 2, and on too old a Node with 1 before it reads its input.

/** In place of a bundle's `.cjs`: the file that holds the host's answer for a machine without Node. */
export const NO_NODE_SUFFIX = ".no-node.txt";

/** The start of a hook's bundle. It leaves the input unread, for the scripts to give to a newer Node. */
export const REFUSE_OLD_NODE = `if(parseInt(process.versions.node)<${OLDEST_NODE})console.error("This hook needs Node ${OLDEST_NODE} or later."),process.exit(1);`;

/** Set for a hook whose Node was not the first on the PATH. */
export const FOUND_NODE_VARIABLE = "HOSTPACK_FOUND_NODE";

const CRASHED = "This guard stopped before it could answer, so the call is blocked.";

function shellPattern([variable, path]: NodeFolder): string {
  return `"\${${variable}:-/dev/null}"/${path.replaceAll(" ", "\\ ")}`;
}

/** The host's shell sources it, and it uses only built-in commands, so a machine with Node starts no other program. */
export const SHELL_SCRIPT = `# Made by hostpack. Starts a hook with Node ${OLDEST_NODE} or later, wherever that is installed.

is_recent_node() {
  node_version=$("$1" --version 2>/dev/null </dev/null) && node_version=\${node_version#v} &&
    [ "\${node_version%%.*}" -ge ${OLDEST_NODE} ] 2>/dev/null
}

# Puts first on the PATH the first of these folders that has a recent Node.
use_node_in() {
  for node_folder do
    if [ -x "$node_folder/node" ] && is_recent_node "$node_folder/node"; then
      export PATH="$(cd "$node_folder" && pwd):$PATH" ${FOUND_NODE_VARIABLE}=1
      return 0
    fi
  done
  return 1
}

find_node() {
  [ -z "\${ZSH_VERSION-}" ] || emulate -L sh
  later_folders=$PATH:
  while [ -n "$later_folders" ]; do
    case $later_folders in /*) use_node_in "\${later_folders%%:*}" && return ;; esac
    later_folders=\${later_folders#*:}
  done
  use_node_in \\
    ${[...UNIX_NODE_FOLDERS, ...WINDOWS_NODE_FOLDERS].map(shellPattern).join(" \\\n    ")} && return
  if [ -n "\${HOMEBREW_PREFIX-}" ]; then set -- "$HOMEBREW_PREFIX"; else set -- ${HOMEBREW_PREFIXES.join(" ")}; fi
  for brew_prefix do
    use_node_in "$brew_prefix/bin" "$brew_prefix"/opt/node@*/bin && return
  done
  return 1
}

# launch FILE [guard]
launch() {
  hook_status=127
  if command -v node >/dev/null; then
    node "$1"
    hook_status=$?
  fi
  case $hook_status in 0 | 2) return $hook_status ;; esac
  if ! is_recent_node node; then
    if ! find_node; then
      read -r hook_answer <"\${1%.cjs}${NO_NODE_SUFFIX}" && printf %s "$hook_answer"
      return
    fi
    node "$1"
    hook_status=$?
  fi
  case $hook_status,\${2-} in 0,* | 2,* | *,) return $hook_status ;; esac
  echo "${CRASHED}" >&2
  return 2
}
`;

/** It runs only after `node FILE` has failed. Its caller discards the pipeline, so it writes to the console itself. */
export const POWERSHELL_SCRIPT = `# Made by hostpack. Starts a hook with Node ${OLDEST_NODE} or later, when the first try has failed.
param($File, $Role)

function Test-RecentNode($Program) {
  try { "$(& $Program --version 2>$null)" -match '^v(\\d+)' -and [int]$Matches[1] -ge ${OLDEST_NODE} } catch { $false }
}

function Find-Node {
  $folders = @($env:PATH -split [IO.Path]::PathSeparator | Where-Object { $_ -match '^([a-z]:|[\\\\/])' })
  ${WINDOWS_NODE_FOLDERS.map(([variable, path]) => `if ($env:${variable}) { $folders += Convert-Path "$env:${variable}/${path}" -ErrorAction Ignore }`).join("\n  ")}
  foreach ($folder in $folders) {
    if ($folder -and [IO.File]::Exists("$folder/node.exe") -and (Test-RecentNode "$folder/node.exe")) { return $folder }
  }
}

$status = $LASTEXITCODE
if ($status -notin 0, 2 -and -not (Test-RecentNode node)) {
  $folder = Find-Node
  if (-not $folder) {
    [Console]::Out.Write([IO.File]::ReadAllText(($File -replace '\\.cjs$', '${NO_NODE_SUFFIX}')))
    exit 0
  }
  $env:PATH = $folder + [IO.Path]::PathSeparator + $env:PATH
  $env:${FOUND_NODE_VARIABLE} = 1
  $start = [Diagnostics.ProcessStartInfo]::new("$folder/node.exe", """$File""")
  $start.UseShellExecute = $false
  $process = [Diagnostics.Process]::Start($start)
  $process.WaitForExit()
  $status = $process.ExitCode
}
if ($status -in 0, 2 -or -not $Role) { exit $status }
[Console]::Error.WriteLine('${CRASHED}')
exit 2
`;
