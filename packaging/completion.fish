# warpwatch lists what fits the words so far, and fish adds file names.
function __warpwatch_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    $words[1] complete -- $words[2..] "$current" 2>/dev/null
end
complete -c warpwatch -a '(__warpwatch_complete)'
