# shellcheck shell=sh
# Shared by the launchers in this folder.

missing='ctxroute: the plugin needs the ctxroute program. Clone its repository and run scripts/install there.'

# Sets $program. An editor may start Claude Code without ~/.local/bin on the PATH.
find_program() {
    rest=${PATH:-}:${HOME:-}/.local/bin:
    while [ -n "$rest" ]; do
        program=${rest%%:*}/ctxroute
        rest=${rest#*:}
        # A relative entry would let the open repository supply the program.
        case $program in /*) [ -f "$program" ] && [ -x "$program" ] && return ;; esac
    done
    return 1
}
