# warpwatch lists what fits the words so far. Where it lists nothing, the shell offers file names.
_warpwatch() {
    mapfile -t COMPREPLY < <("${COMP_WORDS[0]/#\~/$HOME}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _warpwatch warpwatch
